#pragma once

#include <utility>

#include <phasecl/language/place.hpp>

namespace phasecl {
namespace detail {

constexpr bool is_shift(ir::Op op) { return op == ir::Op::shift_left || op == ir::Op::shift_right; }
constexpr bool is_bitwise(ir::Op op) { return op >= ir::Op::bit_and && op <= ir::Op::bit_xor; }

template <ir::Op Op, class... T>
constexpr void check_integers() {
  constexpr bool needs_integers = is_shift(Op) || is_bitwise(Op) || Op == ir::Op::bit_not ||
                                  Op == ir::Op::remainder || Op == ir::Op::ceil_divide;
  static_assert(!needs_integers || (IntegerType<Lane<T>> && ...),
                "phasecl: this operator takes integers: cast the float, or use fmod for %");
}

template <ir::Op Op, Operand A, Operand B>
auto arithmetic(A&& a, B&& b, Location where = {}) {
  check_integers<Op, TypeOf<A>, TypeOf<B>>();
  using Mixed = Arithmetic<A, B>;
  constexpr bool keeps_left = is_shift(Op) && !VectorType<Mixed> && !std::same_as<Mixed, Index>;
  using T = std::conditional_t<keeps_left, Promoted<TypeOf<A>>, Mixed>;
  const Term left = term_for<T>(std::forward<A>(a));
  const Term right = term_for<std::conditional_t<is_shift(Op), TypeOf<B>, T>>(std::forward<B>(b));
  const Term result = binary(Op, type_of<T>(), left, right, where);
  if constexpr (is_bitwise(Op) && std::same_as<TypeOf<A>, bool> && std::same_as<TypeOf<B>, bool>) {
    return Value<bool>(convert(type_of<bool>(), result));
  } else {
    return Value<T>(result);
  }
}

template <ir::Op Op, Operand A, Operand B>
auto comparison(A&& a, B&& b) {
  using T = Arithmetic<A, B>;
  const Term left = term_for<T>(std::forward<A>(a));
  return Value<Truth<T>>(binary(Op, type_of<T>(), left, term_for<T>(std::forward<B>(b))));
}

template <ir::Op Op, Operand A, Operand B>
Value<bool> logical(A&& a, B&& b) {
  const Term left = condition_term(std::forward<A>(a));
  return Value<bool>(binary(Op, type_of<bool>(), left, condition_term(std::forward<B>(b))));
}

template <ir::Op Op, DeviceOperand A>
auto prefix(A&& a) {
  check_integers<Op, TypeOf<A>>();
  using T = Promoted<TypeOf<A>>;
  return Value<T>(unary(Op, type_of<T>(), term_of(std::forward<A>(a))));
}

/// The right side of a compound assignment to a `T`.
template <ir::Op Op, DataType T>
struct Change {
  Term term;
  Location where;
  const ir::Type* type;  // in which the arithmetic is done

  template <Operand A>
  Change(A&& a, Location where = Location::here()) : where(where), type(&type_of<Promoted<T>>()) {
    mark(where);
    check_integers<Op, T, TypeOf<A>>();
    using Mixed = Arithmetic<Value<T>, A>;
    if constexpr (is_shift(Op)) {
      type = &type_of<typename decltype(arithmetic<Op>(std::declval<Value<T>>(), a))::Type>();
      term = term_of(std::forward<A>(a));
    } else if constexpr (std::same_as<Mixed, T> ||
                         (HostInteger<A> && std::same_as<Mixed, Promoted<T>>)) {
      term = term_for<T>(std::forward<A>(a));
    } else {
      term = term_as<T>(std::forward<A>(a));
    }
  }
};

template <ir::Op Op, DeviceOperand P>
void change(P&& place, const Change<Op, TypeOf<P>>& by) {
  static_assert(!WriteOnly<P>, "phasecl: an out buffer cannot be read: declare it inout");
  update(Op, *by.type, place_term(std::forward<P>(place)), by.term, by.where);
}

}  // namespace detail

#define PHASECL_ARITHMETIC(symbol, op)                                                   \
  template <class A, class B>                                                            \
  requires Operands<A, B>                                                                \
  auto operator symbol(A&& a, B&& b) {                                                   \
    return detail::arithmetic<ir::Op::op>(std::forward<A>(a), std::forward<B>(b));       \
  }                                                                                      \
  template <DeviceOperand P>                                                             \
  void operator symbol##=(P&& place, detail::Change<ir::Op::op, detail::TypeOf<P>> by) { \
    detail::change(std::forward<P>(place), by);                                          \
  }
PHASECL_ARITHMETIC(+, add)
PHASECL_ARITHMETIC(-, subtract)
PHASECL_ARITHMETIC(*, multiply)
PHASECL_ARITHMETIC(/, divide)
PHASECL_ARITHMETIC(%, remainder)
PHASECL_ARITHMETIC(<<, shift_left)
PHASECL_ARITHMETIC(>>, shift_right)
PHASECL_ARITHMETIC(&, bit_and)
PHASECL_ARITHMETIC(|, bit_or)
PHASECL_ARITHMETIC(^, bit_xor)
#undef PHASECL_ARITHMETIC

#define PHASECL_TEST(symbol, function, op, first, second)                        \
  template <class A, class B>                                                    \
  requires Operands<A, B>                                                        \
  auto operator symbol(A&& a, B&& b) {                                           \
    return detail::function<ir::Op::op>(std::forward<decltype(first)>(first),    \
                                        std::forward<decltype(second)>(second)); \
  }
PHASECL_TEST(<, comparison, less, a, b)
PHASECL_TEST(>, comparison, less, b, a)
PHASECL_TEST(<=, comparison, less_equal, a, b)
PHASECL_TEST(>=, comparison, less_equal, b, a)
PHASECL_TEST(==, comparison, equal, a, b)
PHASECL_TEST(!=, comparison, not_equal, a, b)
PHASECL_TEST(&&, logical, logical_and, a, b)
PHASECL_TEST(||, logical, logical_or, a, b)
#undef PHASECL_TEST

template <DeviceOperand A>
auto operator-(A&& a) {
  return detail::prefix<ir::Op::negate>(std::forward<A>(a));
}

template <DeviceOperand A>
auto operator~(A&& a) {
  return detail::prefix<ir::Op::bit_not>(std::forward<A>(a));
}

template <DeviceOperand A>
auto operator+(A&& a) {
  return cast<detail::Promoted<detail::TypeOf<A>>>(std::forward<A>(a));
}

template <DeviceOperand A>
Value<bool> operator!(A&& a) {
  return Value<bool>(detail::unary(ir::Op::logical_not, type_of<bool>(),
                                   detail::condition_term(std::forward<A>(a))));
}

// Like assignments, these are statements and give nothing back.
template <DeviceOperand P>
void operator++(P&& place) {
  detail::change<ir::Op::add>(std::forward<P>(place), {1, {}});
}
template <DeviceOperand P>
void operator--(P&& place) {
  detail::change<ir::Op::subtract>(std::forward<P>(place), {1, {}});
}
template <DeviceOperand P>
void operator++(P&& place, int) {
  ++std::forward<P>(place);
}
template <DeviceOperand P>
void operator--(P&& place, int) {
  --std::forward<P>(place);
}

/// As `?:`: the operand that is not chosen is not read. A vector of conditions chooses lane by
/// lane.
template <Operand C, Operand A, Operand B>
auto select(C&& condition, A&& then, B&& otherwise) {
  using namespace detail;
  using Chosen = Either<A, B>;
  constexpr bool spreads = VectorType<TypeOf<C>> && !VectorType<Chosen>;
  using T =
      std::conditional_t<spreads, WithLane<TypeOf<C>, std::conditional_t<spreads, Chosen, int>>,
                         Chosen>;
  Term test;
  if constexpr (VectorType<TypeOf<C>>) {
    static_assert(width<TypeOf<C>> == width<T>, "phasecl: select needs a condition for each lane");
    test = term_of(std::forward<C>(condition));
  } else {
    test = condition_term(std::forward<C>(condition));
  }
  const Term first = term_for_either<T>(std::forward<A>(then));
  const Term second = term_for_either<T>(std::forward<B>(otherwise));
  using Result =
      std::conditional_t<FitsByValue<A> && FitsByValue<B> && !spreads, HostChoice<T>, Value<T>>;
  return Result(choose(type_of<T>(), test, first, second));
}

}  // namespace phasecl
