#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>

#include <phasecl/ir/arithmetic.hpp>
#include <phasecl/ir/builtin.hpp>

// What each built-in function means on scalars. A device may round floats less well.
namespace phasecl::ir {
namespace detail {

inline double root(double x, std::int64_t n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return std::numeric_limits<double>::quiet_NaN();
  const double magnitude = std::pow(std::fabs(x), 1.0 / static_cast<double>(n));
  return n % 2 == 0 ? magnitude : std::copysign(magnitude, x);
}

inline double smoothstep(double low, double high, double x) {
  const double t = std::fmin(std::fmax((x - low) / (high - low), 0.0), 1.0);
  return t * t * (3 - 2 * t);
}

/// `n` is the second operand, where that is an integer.
template <std::floating_point Float>
double real_function(Builtin builtin, double x, double y, double z, std::int64_t n) {
  using enum Builtin;
  constexpr double pi = std::numbers::pi;
  switch (builtin) {
    // clang-format off
#define PHASECL_STD(name, ...) case name: return std::name(__VA_ARGS__);
    PHASECL_STD(acos, x) PHASECL_STD(acosh, x) PHASECL_STD(asin, x) PHASECL_STD(asinh, x)
    PHASECL_STD(atan, x) PHASECL_STD(atanh, x) PHASECL_STD(cbrt, x) PHASECL_STD(ceil, x)
    PHASECL_STD(cosh, x) PHASECL_STD(erf, x) PHASECL_STD(erfc, x) PHASECL_STD(expm1, x)
    PHASECL_STD(fabs, x) PHASECL_STD(floor, x) PHASECL_STD(log1p, x) PHASECL_STD(logb, x)
    PHASECL_STD(rint, x) PHASECL_STD(round, x) PHASECL_STD(sinh, x) PHASECL_STD(tanh, x)
    PHASECL_STD(tgamma, x) PHASECL_STD(trunc, x) PHASECL_STD(atan2, x, y)
    PHASECL_STD(copysign, x, y) PHASECL_STD(fdim, x, y) PHASECL_STD(fmod, x, y)
    PHASECL_STD(hypot, x, y) PHASECL_STD(pow, x, y) PHASECL_STD(remainder, x, y)
#undef PHASECL_STD
    case cos: case native_cos: return std::cos(x);
    case sin: case native_sin: return std::sin(x);
    case tan: case native_tan: return std::tan(x);
    case exp: case native_exp: return std::exp(x);
    case exp2: case native_exp2: return std::exp2(x);
    case exp10: case native_exp10: return std::pow(10.0, x);
    case log: case native_log: return std::log(x);
    case log2: case native_log2: return std::log2(x);
    case log10: case native_log10: return std::log10(x);
    case sqrt: case native_sqrt: return std::sqrt(x);
    case rsqrt: case native_rsqrt: return 1 / std::sqrt(x);
    case powr: case native_powr: return x < 0 ? std::nan("") : std::pow(std::fabs(x), y);
    case fma: case mad: return std::fma(Float(x), Float(y), Float(z));
    // clang-format on
    case native_recip: return 1 / x;
    case native_divide: return x / y;
    case acospi: return std::acos(x) / pi;
    case asinpi: return std::asin(x) / pi;
    case atanpi: return std::atan(x) / pi;
    case atan2pi: return std::atan2(x, y) / pi;
    case cospi: return std::cos(pi * std::remainder(x, 2.0));
    case sinpi: return std::sin(pi * std::remainder(x, 2.0));
    case tanpi: return std::tan(pi * std::remainder(x, 2.0));
    case degrees: return x * 180 / pi;
    case radians: return x * pi / 180;
    case lgamma: {
      int sign_of_gamma = 0;  // std::lgamma keeps it in a global, on which threads would race
      return ::lgamma_r(x, &sign_of_gamma);
    }
    case sign: return std::isnan(x) ? 0 : std::copysign(x == 0 ? 0.0 : 1.0, x);
    case maxmag:
      return std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y);
    case minmag:
      return std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y);
    case nextafter: return std::nextafter(Float(x), Float(y));
    case step: return y < x ? 0 : 1;
    case mix: return x + (y - x) * z;
    case smoothstep: return detail::smoothstep(x, y, z);
    case ldexp: return std::ldexp(x, static_cast<int>(n));
    case pown: return std::pow(x, static_cast<double>(n));
    case rootn: return root(x, n);
    default: return 0;
  }
}

template <std::floating_point Float>
Number call_on_floats(Builtin builtin, Number a, Number b, Number c) {
  const auto x = static_cast<Float>(a.real);
  switch (builtin) {
    case Builtin::isfinite: return truth(std::isfinite(x));
    case Builtin::isinf: return truth(std::isinf(x));
    case Builtin::isnan: return truth(std::isnan(x));
    case Builtin::isnormal: return truth(std::isnormal(x));
    case Builtin::signbit: return truth(std::signbit(x));
    case Builtin::ilogb: return {std::isnan(x) ? std::numeric_limits<int>::max() : std::ilogb(x)};
    default:
      return {.real = Float(real_function<Float>(builtin, a.real, b.real, c.real, b.integer))};
  }
}

inline Number call_on_integers(Builtin builtin, Scalar type, Number a, Number b, Number c) {
  __extension__ using Bits = unsigned __int128;
  const int width = bits_of(type);
  const std::uint64_t bits = to_bits(type, a);
  const Exact x = exact(type, a);
  const Exact y = exact(type, b);
  const Bits product = Bits(x) * Bits(y);
  switch (builtin) {
    case Builtin::clz: return {std::countl_zero(bits) - (64 - width)};
    case Builtin::popcount: return {std::popcount(bits)};
    case Builtin::add_sat: return saturated(type, x + y);
    case Builtin::sub_sat: return saturated(type, x - y);
    case Builtin::hadd: return wrapped(type, (x + y) >> 1);
    case Builtin::rhadd: return wrapped(type, (x + y + 1) >> 1);
    case Builtin::mul_hi: return wrapped(type, Exact(product >> width));
    case Builtin::mad_hi: return wrapped(type, Exact(product >> width) + exact(type, c));
    case Builtin::mad_sat:
      if (type == Scalar::u64 && product >> width != 0) return wrapped(type, highest_of(type));
      return saturated(type, Exact(product) + exact(type, c));
    case Builtin::rotate: {
      const Exact moved = Exact{bits} << (y & (width - 1));
      return wrapped(type, moved | moved >> width);
    }
    default: return {};
  }
}

}  // namespace detail

/// `type` is that of the first operand.
inline Number call(Builtin builtin, Scalar type, Number a, Number b = {}, Number c = {}) {
  if (type == Scalar::f32) return detail::call_on_floats<float>(builtin, a, b, c);
  if (type == Scalar::f64) return detail::call_on_floats<double>(builtin, a, b, c);
  return detail::call_on_integers(builtin, type, a, b, c);
}

}  // namespace phasecl::ir
