#pragma once

#include <concepts>
#include <type_traits>
#include <utility>
#include <vector>

#include <phasecl/language/promotion.hpp>
#include <phasecl/language/record.hpp>

// Turns what users write, on the device or the host, into terms.
namespace phasecl {

namespace detail {

/// The untyped base of every device value.
class Handle {
 public:
  Term term() const { return term_; }

 protected:
  explicit Handle(Term term) : term_(term) {}

 private:
  Term term_;
};

template <class A>
using Plain = std::remove_cvref_t<A>;

}  // namespace detail

/// A value on the device: an expression, a variable or an element.
template <class A>
concept DeviceOperand = std::derived_from<detail::Plain<A>, detail::Handle>;

template <class A>
concept HostInteger = std::integral<detail::Plain<A>> ||
    (std::is_enum_v<detail::Plain<A>>&& std::convertible_to<A, int>);

/// A device value, or a constant from the host.
template <class A>
concept Operand = DeviceOperand<A> || HostInteger<A> || ElementType<detail::Plain<A>>;

template <class... A>
concept Operands = (Operand<A> && ...) && (DeviceOperand<A> || ...);

namespace detail {

template <class A>
constexpr auto type_held() {
  if constexpr (DeviceOperand<A>) {
    return std::type_identity<typename A::Type>{};
  } else if constexpr (std::is_enum_v<A>) {
    return std::type_identity<decltype(+A{})>{};
  } else {
    return std::type_identity<A>{};
  }
}

/// The type of the value that an operand stands for.
template <class A>
using TypeOf = typename decltype(type_held<Plain<A>>())::type;

/// Host integers, and choices among them, fit in wherever their values do.
template <class A>
concept FitsByValue = HostInteger<A> || requires {
  requires Plain<A>::is_host_choice;
};

template <class A>
concept WriteOnly = requires {
  requires Plain<A>::mode == ir::Mode::out;
};

/// The term as it is. An atomic's result has a name once it is an lvalue.
template <DeviceOperand A>
Term bare_term(A&& operand) {
  Term term = operand.term();
  if constexpr (std::is_lvalue_reference_v<A>) term.unnamed_atomics = 0;
  return term;
}

template <Operand A>
Term term_of(A&& operand) {
  using T = TypeOf<A>;
  static_assert(!WriteOnly<A>, "phasecl: an out buffer cannot be read: declare it inout");
  if constexpr (DeviceOperand<A>) {
    return bare_term(std::forward<A>(operand));
  } else if constexpr (std::integral<T>) {
    return integer_constant(scalar_of<T>(), static_cast<std::int64_t>(operand));
  } else if constexpr (std::floating_point<T>) {
    return detail::real_constant(scalar_of<T>(), operand);
  } else {
    std::vector<Term> parts;
    if constexpr (VectorType<T>) {
      for (const auto& part : operand.lanes) parts.push_back(term_of(part));
    } else {
      for_each_member(operand, [&](const char*, const auto& m) { parts.push_back(term_of(m)); });
    }
    return compose(type_of<T>(), parts);
  }
}

template <class A, class T>
constexpr void keep_doubles_out() {
  static_assert(
      DeviceOperand<A> || !std::same_as<TypeOf<A>, double> || !std::same_as<Lane<T>, float>,
      "phasecl: this double constant would creep into float code: write it as 0.5f");
}

/// An operand as a `T`, with nothing lost.
template <DataType T, Operand A>
Term term_as(A&& operand) {
  if constexpr (FitsByValue<A> && !StructType<T>) {
    return fit(type_of<T>(), term_of(std::forward<A>(operand)));
  } else {
    keep_doubles_out<A, T>();
    static_assert(holds<TypeOf<A>, T>(),
                  "phasecl: this conversion could lose something: write cast<T>(value)");
    return convert(type_of<T>(), term_of(std::forward<A>(operand)));
  }
}

/// An operand of arithmetic that is done in `T`.
template <DataType T, Operand A>
Term term_for(A&& operand) {
  using Given = TypeOf<A>;
  if constexpr (VectorType<T> && !VectorType<Given>) {
    if constexpr (!std::same_as<Promoted<Lane<T>, Given>, Lane<T>>) {
      return term_as<Lane<T>>(std::forward<A>(operand));
    }
  }
  return term_of(std::forward<A>(operand));
}

template <class A, class B>
constexpr auto arithmetic_type() {
  keep_doubles_out<A, TypeOf<B>>();
  keep_doubles_out<B, TypeOf<A>>();
  return std::type_identity<Promoted<TypeOf<A>, TypeOf<B>>>{};
}
template <class A, class B>
using Arithmetic = typename decltype(arithmetic_type<A, B>())::type;

template <class A, class B>
constexpr auto either_type() {
  using TA = TypeOf<A>;
  using TB = TypeOf<B>;
  if constexpr (std::same_as<TA, TB>) {
    return std::type_identity<TA>{};
  } else if constexpr (FitsByValue<A> && !FitsByValue<B> && !std::same_as<TB, bool>) {
    return std::type_identity<TB>{};
  } else if constexpr (FitsByValue<B> && !FitsByValue<A> && !std::same_as<TA, bool>) {
    return std::type_identity<TA>{};
  } else {
    return std::type_identity<Arithmetic<A, B>>{};
  }
}

/// The type of a result that is one of its two operands, as `select`'s or `min`'s.
template <class A, class B>
using Either = typename decltype(either_type<A, B>())::type;

template <DataType T, Operand A>
Term term_for_either(A&& operand) {
  if constexpr (FitsByValue<A>) return term_as<T>(std::forward<A>(operand));
  return term_for<T>(std::forward<A>(operand));
}

template <Operand A>
Term condition_term(A&& operand) {
  static_assert(IntegerType<TypeOf<A>>,
                "phasecl: a condition is a bool or an integer: compare this");
  return convert(type_of<bool>(), term_of(std::forward<A>(operand)));
}

/// An operand converted to `T`, and the line that gave it. Operators take no default arguments, but
/// their operands' constructors do.
template <DataType T>
struct Given {
  Term term;
  Location where;

  template <Operand A>
  Given(A&& operand, Location where = Location::here())
      : term((mark(where), term_as<T>(std::forward<A>(operand)))), where(where) {}
};

struct Subscript {
  Term term;
  Location where;

  template <Operand A>
  Subscript(A&& operand, Location where = Location::here())
      : term((mark(where), subscript(term_of(std::forward<A>(operand))))), where(where) {
    static_assert(IntegerType<TypeOf<A>>,
                  "phasecl: a subscript is an integer: write cast<int>(value)");
  }
};

struct Condition {
  Term term;
  Location where;

  template <Operand A>
  Condition(A&& operand, Location where = Location::here())
      : term((mark(where), condition_term(std::forward<A>(operand)))), where(where) {}
};

}  // namespace detail
}  // namespace phasecl
