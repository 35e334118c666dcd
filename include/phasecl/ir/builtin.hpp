#pragma once

#include <cstdint>

// OpenCL C's built-in functions, by signature. Each works lane by lane on vectors.
// clang-format off
#define PHASECL_FLOAT_UNARY(X)                                                                    \
  X(acos) X(acosh) X(acospi) X(asin) X(asinh) X(asinpi) X(atan) X(atanh) X(atanpi) X(cbrt)        \
  X(ceil) X(cos) X(cosh) X(cospi) X(degrees) X(erf) X(erfc) X(exp) X(exp2) X(exp10) X(expm1)      \
  X(fabs) X(floor) X(lgamma) X(log) X(log2) X(log10) X(log1p) X(logb) X(radians) X(rint) X(round) \
  X(rsqrt) X(sign) X(sin) X(sinh) X(sinpi) X(sqrt) X(tan) X(tanh) X(tanpi) X(tgamma) X(trunc)
#define PHASECL_FLOAT_BINARY(X)                                                                   \
  X(atan2) X(atan2pi) X(copysign) X(fdim) X(fmod) X(hypot) X(maxmag) X(minmag) X(nextafter)       \
  X(pow) X(powr) X(remainder) X(step)
#define PHASECL_FLOAT_TERNARY(X) X(fma) X(mad) X(mix) X(smoothstep)
#define PHASECL_NATIVE_UNARY(X)                                                                   \
  X(native_cos) X(native_exp) X(native_exp2) X(native_exp10) X(native_log) X(native_log2)         \
  X(native_log10) X(native_recip) X(native_rsqrt) X(native_sin) X(native_sqrt) X(native_tan)
#define PHASECL_NATIVE_BINARY(X) X(native_divide) X(native_powr)
#define PHASECL_FLOAT_AND_INT(X) X(ldexp) X(pown) X(rootn)
#define PHASECL_FLOAT_PREDICATE(X) X(isfinite) X(isinf) X(isnan) X(isnormal) X(signbit)
#define PHASECL_INTEGER_UNARY(X) X(clz) X(popcount)
#define PHASECL_INTEGER_BINARY(X) X(add_sat) X(hadd) X(mul_hi) X(rhadd) X(rotate) X(sub_sat)
#define PHASECL_INTEGER_TERNARY(X) X(mad_hi) X(mad_sat)

#define PHASECL_BUILTINS(X)                                                                       \
  PHASECL_FLOAT_UNARY(X) PHASECL_FLOAT_BINARY(X) PHASECL_FLOAT_TERNARY(X) PHASECL_NATIVE_UNARY(X) \
  PHASECL_NATIVE_BINARY(X) PHASECL_FLOAT_AND_INT(X) PHASECL_FLOAT_PREDICATE(X)                    \
  PHASECL_INTEGER_UNARY(X) PHASECL_INTEGER_BINARY(X) PHASECL_INTEGER_TERNARY(X) X(ilogb)
// clang-format on

namespace phasecl::ir {

#define PHASECL_ENUMERATOR(name) name,
enum class Builtin : std::uint8_t { PHASECL_BUILTINS(PHASECL_ENUMERATOR) };
#undef PHASECL_ENUMERATOR

constexpr bool is_predicate(Builtin builtin) {
  return builtin >= Builtin::isfinite && builtin <= Builtin::signbit;
}

inline const char* name_of(Builtin builtin) {
#define PHASECL_NAME(name) #name,
  static constexpr const char* names[] = {PHASECL_BUILTINS(PHASECL_NAME)};
#undef PHASECL_NAME
  return names[static_cast<int>(builtin)];
}

}  // namespace phasecl::ir
