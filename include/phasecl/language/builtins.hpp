#pragma once

#include <utility>

#include <phasecl/ir/builtin.hpp>
#include <phasecl/language/operators.hpp>

// OpenCL C's built-in functions. They are templates, not function objects, so that they overload
// with the host's functions of the same names.
namespace phasecl {
namespace detail {

template <class A, class... More>
struct EitherOfAll {
  using Type = TypeOf<A>;
};
template <class A, class B, class... More>
struct EitherOfAll<A, B, More...>
    : EitherOfAll<std::conditional_t<DeviceOperand<A> || DeviceOperand<B>, Value<Either<A, B>>,
                                     Either<A, B>>,
                  More...> {};

template <ir::Op Op, Operand A, Operand B>
auto extreme(A&& a, B&& b) {
  using T = Either<A, B>;
  using Wide = Promoted<T>;
  const Term left = term_for_either<T>(std::forward<A>(a));
  const Term right = term_for_either<T>(std::forward<B>(b));
  return Value<T>(convert(type_of<T>(), binary(Op, type_of<Wide>(), left, right)));
}

template <ir::Builtin Function, bool OnFloats, Operand... A>
auto builtin(A&&... operands) {
  using T = typename EitherOfAll<A...>::Type;
  static_assert(!OnFloats || std::floating_point<Lane<T>>,
                "phasecl: this function takes floats: write cast<float>(value)");
  static_assert(
      OnFloats || (NumberType<Lane<T>> && std::integral<Lane<T>>),
      "phasecl: this function takes integers of a fixed width: write cast<unsigned>(value)");
  return Value<T>(call(Function, type_of<T>(),
                       {convert(type_of<T>(), term_for_either<T>(std::forward<A>(operands)))...}));
}

template <class A>
concept FloatOperand = DeviceOperand<A> && std::floating_point<Lane<TypeOf<A>>>;
template <class A>
concept IntegerOperand = DeviceOperand<A> && IntegerType<Lane<TypeOf<A>>>;

}  // namespace detail

// The second overload of each is more constrained than the standard library's, and so beats it.
#define PHASECL_EXTREME(name, op)                                               \
  template <class A, class B>                                                   \
  requires Operands<A, B>                                                       \
  auto name(A&& a, B&& b) {                                                     \
    return detail::extreme<ir::Op::op>(std::forward<A>(a), std::forward<B>(b)); \
  }                                                                             \
  template <DeviceOperand A>                                                    \
  auto name(const A& a, const A& b) {                                           \
    return detail::extreme<ir::Op::op>(a, b);                                   \
  }
PHASECL_EXTREME(min, min)
PHASECL_EXTREME(max, max)
PHASECL_EXTREME(fmin, min)
PHASECL_EXTREME(fmax, max)
#undef PHASECL_EXTREME

/// `min(max(a, low), high)`, which has a meaning even if `low > high`.
template <class A, class Low, class High>
requires Operands<A, Low, High>
auto clamp(A&& a, Low&& low, High&& high) {
  using T = typename detail::EitherOfAll<A, Low, High>::Type;
  const auto operand = []<class B>(B&& b) {
    return Value<T>(detail::convert(type_of<T>(), detail::term_for_either<T>(std::forward<B>(b))));
  };
  return min(max(operand(std::forward<A>(a)), operand(std::forward<Low>(low))),
             operand(std::forward<High>(high)));
}
template <DeviceOperand A>
auto clamp(const A& a, const A& low, const A& high) {
  return min(max(a, low), high);
}

/// The quotient, rounded up.
template <class A, class B>
requires Operands<A, B>
auto ceil_div(A&& a, B&& b, Location where = Location::here()) {
  return detail::arithmetic<ir::Op::ceil_divide>(std::forward<A>(a), std::forward<B>(b), where);
}
template <std::integral A, std::integral B>
constexpr auto ceil_div(A a, B b) {
  return a / b + (a % b != 0 && (a % b > 0) == (b > 0) ? 1 : 0);
}

#define PHASECL_FUNCTION(name, count, on_floats)                                        \
  template <class... A>                                                                 \
  requires(sizeof...(A) == (count) && Operands<A...>) auto name(A&&... operands) {      \
    return detail::builtin<ir::Builtin::name, on_floats>(std::forward<A>(operands)...); \
  }
#define PHASECL_ON_ONE_FLOAT(name) PHASECL_FUNCTION(name, 1, true)
#define PHASECL_ON_TWO_FLOATS(name) PHASECL_FUNCTION(name, 2, true)
#define PHASECL_ON_THREE_FLOATS(name) PHASECL_FUNCTION(name, 3, true)
#define PHASECL_ON_ONE_INTEGER(name) PHASECL_FUNCTION(name, 1, false)
#define PHASECL_ON_TWO_INTEGERS(name) PHASECL_FUNCTION(name, 2, false)
#define PHASECL_ON_THREE_INTEGERS(name) PHASECL_FUNCTION(name, 3, false)
#define PHASECL_ON_FLOAT_AND_INT(name)                                                  \
  template <detail::FloatOperand A, Operand B>                                          \
  auto name(A&& a, B&& b) {                                                             \
    using T = detail::TypeOf<A>;                                                        \
    return Value<T>(                                                                    \
        detail::call(ir::Builtin::name, type_of<T>(),                                   \
                     {detail::term_of(std::forward<A>(a)),                              \
                      detail::term_as<detail::WithLane<T, int>>(std::forward<B>(b))})); \
  }
#define PHASECL_FLOAT_GIVES(name, Result)                                      \
  template <detail::FloatOperand A>                                            \
  auto name(A&& a) {                                                           \
    using T = detail::TypeOf<A>;                                               \
    return Value<Result>(detail::call(ir::Builtin::name, type_of<Result>(),    \
                                      {detail::term_of(std::forward<A>(a))})); \
  }
#define PHASECL_TESTS_FLOAT(name) PHASECL_FLOAT_GIVES(name, detail::Truth<T>)

namespace detail {
template <class T>
using Exponent = WithLane<T, int>;
}

PHASECL_FLOAT_UNARY(PHASECL_ON_ONE_FLOAT)
PHASECL_NATIVE_UNARY(PHASECL_ON_ONE_FLOAT)
PHASECL_FLOAT_BINARY(PHASECL_ON_TWO_FLOATS)
PHASECL_NATIVE_BINARY(PHASECL_ON_TWO_FLOATS)
PHASECL_FLOAT_TERNARY(PHASECL_ON_THREE_FLOATS)
PHASECL_INTEGER_UNARY(PHASECL_ON_ONE_INTEGER)
PHASECL_INTEGER_BINARY(PHASECL_ON_TWO_INTEGERS)
PHASECL_INTEGER_TERNARY(PHASECL_ON_THREE_INTEGERS)
PHASECL_FLOAT_AND_INT(PHASECL_ON_FLOAT_AND_INT)
PHASECL_FLOAT_PREDICATE(PHASECL_TESTS_FLOAT)
PHASECL_FLOAT_GIVES(ilogb, detail::Exponent<T>)

#undef PHASECL_FUNCTION
#undef PHASECL_ON_ONE_FLOAT
#undef PHASECL_ON_TWO_FLOATS
#undef PHASECL_ON_THREE_FLOATS
#undef PHASECL_ON_ONE_INTEGER
#undef PHASECL_ON_TWO_INTEGERS
#undef PHASECL_ON_THREE_INTEGERS
#undef PHASECL_ON_FLOAT_AND_INT
#undef PHASECL_FLOAT_GIVES
#undef PHASECL_TESTS_FLOAT

/// As in OpenCL, the distance between two data integers is unsigned.
template <class A, class B>
requires Operands<A, B>
auto abs_diff(A&& a, B&& b) {
  using T = detail::Either<A, B>;
  const Value<T> left = std::forward<A>(a);
  const Value<T> right = std::forward<B>(b);
  if constexpr (std::same_as<T, Index>) {
    return max(left, right) - min(left, right);
  } else {
    using Unsigned = detail::WithLane<T, std::make_unsigned_t<detail::Lane<T>>>;
    return cast<Unsigned>(max(left, right) - min(left, right));
  }
}

template <DeviceOperand A>
auto abs(A&& a) {
  if constexpr (detail::FloatOperand<A>) {
    return fabs(std::forward<A>(a));
  } else {
    return abs_diff(std::forward<A>(a), 0);
  }
}

/// Each bit from `b` where `mask` has a one, else from `a`.
template <class A, class B, class Mask>
requires Operands<A, B, Mask>
auto bitselect(const A& a, const B& b, const Mask& mask) {
  using T = typename detail::EitherOfAll<A, B, Mask>::Type;
  return cast<T>((Value<T>(a) & ~Value<T>(mask)) | (Value<T>(b) & Value<T>(mask)));
}

// OpenCL defines these only where they agree with the plain operators.
template <class A, class B>
requires Operands<A, B>
auto mul24(A&& a, B&& b) { return std::forward<A>(a) * std::forward<B>(b); }
template <class A, class B, class C>
requires Operands<A, B, C>
auto mad24(A&& a, B&& b, C&& c) {
  return std::forward<A>(a) * std::forward<B>(b) + std::forward<C>(c);
}

#define PHASECL_AS(name, T)           \
  template <DeviceOperand A>          \
  Value<T> as_##name(A&& a) {         \
    return as<T>(std::forward<A>(a)); \
  }
PHASECL_AS(int, std::int32_t)
PHASECL_AS(uint, std::uint32_t)
PHASECL_AS(long, std::int64_t)
PHASECL_AS(ulong, std::uint64_t)
PHASECL_AS(float, float)
PHASECL_AS(double, double)
#undef PHASECL_AS

}  // namespace phasecl
