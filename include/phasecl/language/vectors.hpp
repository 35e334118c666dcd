#pragma once

#include <utility>

#include <phasecl/language/builtins.hpp>

// Makes vectors, and OpenCL C's functions of whole vectors.
namespace phasecl {
namespace detail {

template <class A>
concept VectorOperand = Operand<A> && VectorType<TypeOf<A>>;

/// `combine(... combine(part(0), part(1)) ..., part(Count - 1))`
template <int Count, class Part, class Combine>
auto fold_lanes(const Part& part, const Combine& combine) {
  if constexpr (Count == 1) {
    return part(0);
  } else {
    return combine(fold_lanes<Count - 1>(part, combine), part(Count - 1));
  }
}

template <DeviceOperand A>
auto top_bit_set(const A& a) {
  return [&a](int k) { return cast<SignedLike<Lane<TypeOf<A>>>>(a.lane(k)) < 0; };
}

}  // namespace detail

/// A vector of these lanes. Of host numbers alone, it is a host `Vec`.
template <Operand... A>
requires(sizeof...(A) >= 2) auto vec(A&&... lanes) {
  using T = typename detail::EitherOfAll<A...>::Type;
  static_assert(NumberType<T>,
                "phasecl: a Vec holds numbers, but no Index or bool: cast the lanes");
  using Result = Vec<T, sizeof...(A)>;
  if constexpr (Operands<A...>) {
    return Value<Result>(detail::compose(
        type_of<Result>(),
        {detail::convert(type_of<T>(), detail::term_for_either<T>(std::forward<A>(lanes)))...}));
  } else {
    return Result{static_cast<T>(lanes)...};
  }
}

template <detail::VectorOperand A, detail::VectorOperand B>
requires Operands<A, B>
auto dot(A&& a, B&& b) {
  const auto products = std::forward<A>(a) * std::forward<B>(b);
  return detail::fold_lanes<detail::width<detail::TypeOf<A>>>(
      [&](int k) { return products.lane(k); }, [](auto sum, auto next) { return sum + next; });
}

template <detail::VectorOperand A, detail::VectorOperand B>
requires Operands<A, B>
auto cross(const A& left, const B& right) {
  using T = detail::Arithmetic<A, B>;
  const Value<T> a = left;
  const Value<T> b = right;
  const auto x = a.y() * b.z() - a.z() * b.y();
  const auto y = a.z() * b.x() - a.x() * b.z();
  const auto z = a.x() * b.y() - a.y() * b.x();
  if constexpr (T::width == 3) {
    return vec(x, y, z);
  } else {
    static_assert(T::width == 4, "phasecl: cross takes vectors of three or four lanes");
    return vec(x, y, z, 0);
  }
}

template <detail::FloatOperand A>
requires detail::VectorOperand<A>
auto length(const A& a) { return sqrt(dot(a, a)); }

template <detail::VectorOperand A, detail::VectorOperand B>
requires Operands<A, B>
auto distance(const A& a, const B& b) { return length(a - b); }
template <detail::VectorOperand A>
requires DeviceOperand<A>
auto distance(A a, A b) {  // beats std::distance
  return length(a - b);
}

/// A vector of zeros stays as it is.
template <detail::FloatOperand A>
requires detail::VectorOperand<A>
auto normalize(const A& a) {
  const auto size = length(a);
  return select(size == 0, a, a / size);
}

template <detail::IntegerOperand A>
requires detail::VectorOperand<A> Value<bool> any(const A& a) {
  return detail::fold_lanes<detail::width<detail::TypeOf<A>>>(
      detail::top_bit_set(a), [](auto found, auto next) { return found || next; });
}

template <detail::IntegerOperand A>
requires detail::VectorOperand<A> Value<bool> all(const A& a) {
  return detail::fold_lanes<detail::width<detail::TypeOf<A>>>(
      detail::top_bit_set(a), [](auto found, auto next) { return found && next; });
}

}  // namespace phasecl
