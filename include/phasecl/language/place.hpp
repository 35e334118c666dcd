#pragma once

#include <string_view>
#include <utility>

#include <phasecl/language/value.hpp>

// What can be assigned: elements, variables, and their parts.
namespace phasecl {

template <DataType T, ir::Mode M = ir::Mode::inout>
class Ref;

namespace detail {

template <class P>
concept IsRef = requires {
  Plain<P>::mode;
};
template <class P>
concept IsVariable = requires {
  requires Plain<P>::is_variable;
};

/// Only a fresh `a[i]` is the element: under a name it is a copy, as in plain C++.
template <class P>
concept Place = (IsRef<P> && std::same_as<P, Plain<P>>) ||
                (IsVariable<P> &&
                 (!std::is_const_v<std::remove_reference_t<P>> || Plain<P>::is_handle));

template <class P>
constexpr ir::Mode mode_of() {
  if constexpr (IsRef<P>) return Plain<P>::mode;
  return ir::Mode::inout;
}

template <DeviceOperand P>
Term place_term(P&& place) {
  static_assert(Place<P> || !IsRef<P>,
                "phasecl: a named element is a copy and cannot be changed: assign to the buffer's "
                "element itself, or declare a variable with var<T>(initial)");
  static_assert(Place<P> || !IsVariable<P>,
                "phasecl: this variable is const here: capture with [&] and pass it by reference");
  static_assert(IsRef<P> || IsVariable<P>,
                "phasecl: a value cannot be assigned: declare a variable with var<T>(initial)");
  static_assert(mode_of<P>() != ir::Mode::in,
                "phasecl: an in buffer cannot be written: declare it inout");
  return bare_term(std::forward<P>(place));
}

template <DeviceOperand P>
void assign_to(P&& place, const Given<TypeOf<P>>& value) {
  assign(place_term(std::forward<P>(place)), value.term, value.where);
}

/// A lane or a member: a place if the whole is one.
template <class Whole, DataType T>
using Part = std::conditional_t<Place<Whole>, Ref<T, mode_of<Whole>()>, Value<T>>;

template <DeviceOperand Whole>
auto lane_of(Whole&& whole, const Subscript& number) {
  static_assert(VectorType<TypeOf<Whole>>, "phasecl: only a Vec has lanes");
  return Part<Whole, Lane<TypeOf<Whole>>>(
      lane(bare_term(std::forward<Whole>(whole)), number.term, number.where));
}

/// Gives a place its assignable lanes.
template <class Self, DataType T>
class Lanes : public Value<T> {
 public:
  explicit Lanes(Term term) : Value<T>(term) {}

  auto lane(Subscript k) & { return lane_of(static_cast<Self&>(*this), k); }
  auto lane(Subscript k) const& { return lane_of(static_cast<const Self&>(*this), k); }
  auto lane(Subscript k) && { return lane_of(static_cast<Self&&>(*this), k); }

#define PHASECL_LANE(name, k)                                                \
  auto name(Location at = Location::here())& { return lane({k, at}); }       \
  auto name(Location at = Location::here()) const& { return lane({k, at}); } \
  auto name(Location at = Location::here())&& { return std::move(*this).lane({k, at}); }
  PHASECL_LANE(x, 0)
  PHASECL_LANE(y, 1)
  PHASECL_LANE(z, 2)
  PHASECL_LANE(w, 3)
#undef PHASECL_LANE
};

}  // namespace detail

/// An element of an array, or a part of an element or a variable.
template <DataType T, ir::Mode M>
class Ref : public detail::Lanes<Ref<T, M>, T> {
 public:
  static constexpr ir::Mode mode = M;

  explicit Ref(detail::Term term) : detail::Lanes<Ref, T>(term) {}
  Ref(const Ref&) = default;
  Ref(Ref&&) = default;
  ~Ref() = default;

  void operator=(detail::Given<T> value) && { detail::assign_to(std::move(*this), value); }
  void operator=(detail::Given<T> value) const& { detail::assign_to(*this, value); }
  void operator=(const Ref& other) && { std::move(*this) = detail::Given<T>(other, {}); }
  void operator=(Ref&& other) && { std::move(*this) = detail::Given<T>(std::move(other), {}); }
};

/// A variable: the item's inside a phase, the group's outside. A copy is a new variable.
template <DataType T>
class Var : public detail::Lanes<Var<T>, T> {
 public:
  static constexpr bool is_variable = true;
  static constexpr bool is_handle = false;

  explicit Var(detail::Term term) : detail::Lanes<Var, T>(term) {}
  Var(const Var& other, Location where = Location::here())
      : Var(detail::copy_variable(other.term(), where)) {}
  ~Var() = default;

  void operator=(detail::Given<T> value) & { detail::assign_to(*this, value); }
  void operator=(detail::Given<T> value) const& { detail::assign_to(*this, value); }
  // Declared for temporaries alone, so that `a = b` takes the overload that knows its line.
  void operator=(const Var&) && = delete;
};

/// A variable for each item, kept across phases. Between phases a copy names the same variable;
/// inside a phase it is the value.
template <DataType T>
class PerItem : public detail::Lanes<PerItem<T>, T> {
 public:
  static constexpr bool is_variable = true;
  static constexpr bool is_handle = true;

  explicit PerItem(detail::Term term) : detail::Lanes<PerItem, T>(term) {}
  PerItem(const PerItem& other) : PerItem(detail::copy_per_item(other.term())) {}
  ~PerItem() = default;

  void operator=(detail::Given<T> value) const& { detail::assign_to(*this, value); }
  void operator=(const PerItem&) && = delete;
};

template <DataType T>
Var<T> var(std::string_view name, detail::Given<T> initial) {
  return Var<T>(detail::declare_variable(name, initial.term, ir::Mode::inout, initial.where));
}

template <DataType T>
Var<T> var(detail::Given<T> initial) {
  return var<T>("", initial);
}

/// A struct's member.
template <DeviceOperand Whole, StructType S, ElementType Member>
requires std::same_as<detail::TypeOf<Whole>, S>
auto field(Whole&& whole, Member S::*member, Location where = Location::here()) {
  const S object{};
  std::size_t number = 0;
  detail::for_each_member(object, [&](const char*, const auto& other) {
    number += detail::offset_in(object, other) < detail::offset_in(object, object.*member);
  });
  return detail::Part<Whole, Member>(
      detail::member(detail::bare_term(std::forward<Whole>(whole)), number, where));
}

/// A struct from its members, in order.
template <StructType S, Operand... A>
Value<S> make(A&&... members) {
  namespace hana = boost::hana;
  return hana::unpack(hana::accessors<S>(), [&](auto... accessor) {
    static_assert(sizeof...(accessor) == sizeof...(A), "phasecl: make<S> takes each member of S");
    return Value<S>(detail::compose(
        type_of<S>(), {detail::term_as<detail::Plain<decltype(hana::second(accessor)(S{}))>>(
                          std::forward<A>(members))...}));
  });
}

}  // namespace phasecl
