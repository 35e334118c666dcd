#pragma once

#include <utility>

#include <phasecl/language/operand.hpp>

namespace phasecl {

/// A value on the device. It keeps the meaning that it had where it was written.
template <DataType T>
class Value : public detail::Handle {
 public:
  using Type = T;

  explicit Value(detail::Term term) : Handle(term) {}

  template <Operand A>
  requires(!std::same_as<detail::Plain<A>, Value>) Value(A&& operand)
      : Handle(detail::snapshot(detail::term_as<T>(std::forward<A>(operand)))) {}

  Value(const Value& other) : Handle(detail::snapshot(detail::bare_term(other))) {}
  Value(Value&& other) : Handle(detail::snapshot(other.term())) {}
  ~Value() = default;

  void operator=(const Value&) const {
    static_assert(detail::never<T>,
                  "phasecl: a value cannot be assigned: declare a variable with var<T>(initial)");
  }

  explicit operator bool() const {
    static_assert(detail::never<T>,
                  "phasecl: the host cannot test a device value: write when(c, ...) for if, "
                  "select(c, a, b) for ?:, and loop or loop_while for a loop");
    return false;
  }

  template <NumberType Host>
  operator Host() const {
    static_assert(
        detail::never<Host>,
        "phasecl: a device value is no host number: keep it with auto or let, and convert "
        "it with cast<T>(value)");
    return {};
  }

  Value<detail::Lane<T>> lane(detail::Subscript number) const {
    static_assert(VectorType<T>, "phasecl: only a Vec has lanes");
    return Value<detail::Lane<T>>(detail::lane(term(), number.term, number.where));
  }
  auto x() const { return lane(0); }
  auto y() const { return lane(1); }
  auto z() const { return lane(2); }
  auto w() const { return lane(3); }
};

namespace detail {

/// `select` between two host integers.
template <DataType T>
struct HostChoice : Value<T> {
  static constexpr bool is_host_choice = true;
  explicit HostChoice(Term term) : Value<T>(term) {}
};

template <Operand A>
Value<TypeOf<A>> named_value(std::string_view name, A&& operand, Location where) {
  return Value<TypeOf<A>>(
      declare_variable(name, term_of(std::forward<A>(operand)), ir::Mode::in, where));
}

}  // namespace detail

/// A value that is worked out once, here.
template <Operand A>
auto let(std::string_view name, A&& operand, Location where = Location::here()) {
  return detail::named_value(name, std::forward<A>(operand), where);
}

template <Operand A>
auto let(A&& operand, Location where = Location::here()) {
  return detail::named_value("", std::forward<A>(operand), where);
}

/// Integers wrap; a float saturates, and NaN gives 0. A scalar fills a vector's lanes.
template <DataType T, Operand A>
Value<T> cast(A&& operand) {
  using From = detail::TypeOf<A>;
  static_assert(std::same_as<From, T> || (!StructType<From> && !StructType<T>),
                "phasecl: cast takes no structs: use field(e, &S::member)");
  static_assert(!VectorType<From> || detail::width<From> == detail::width<T>,
                "phasecl: a cast keeps a vector's number of lanes: write cast<Vec<T, N>>");
  return Value<T>(detail::convert(type_of<T>(), detail::term_of(std::forward<A>(operand))));
}

/// The same bits as another type: OpenCL's `as_type`.
template <class T, Operand A>
requires NumberType<detail::Lane<T>> && NumberType<detail::Lane<detail::TypeOf<A>>> Value<T> as(
    A&& operand) {
  static_assert(sizeof(T) == sizeof(detail::TypeOf<A>),
                "phasecl: as<T> keeps the bits, so the sizes must be equal: use cast<T>");
  return Value<T>(detail::reinterpret(type_of<T>(), detail::term_of(std::forward<A>(operand))));
}

}  // namespace phasecl
