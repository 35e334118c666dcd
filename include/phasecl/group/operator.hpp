#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include <phasecl/phasecl.hpp>

namespace phasecl {

/// An associative function of two device values, such as `[](auto a, auto b) { return max(a, b);
/// }`. It need not commute: its left operand always comes from earlier elements.
template <ElementType T>
class Operator {
 public:
  /// Addition.
  Operator() : function_(cast_result(std::plus<>{})), is_sum_(true) {}
  Operator(std::plus<>) : Operator() {}
  Operator(std::plus<T>) : Operator() {}

  template <class Function>
  requires(!std::same_as<Function, Operator> &&
           std::invocable<const Function&, const Value<T>&, const Value<T>&>)
      Operator(Function function)
      : function_(cast_result(function)) {}

  Value<T> operator()(const Value<T>& left, const Value<T>& right) const {
    if (is_sum_) return function_(left, right);
    const Value<T> a = let("left", left);
    return function_(a, let("right", right));
  }

  bool is_sum() const { return is_sum_; }

 private:
  // The cast undoes the promotion of narrow integers.
  static auto cast_result(auto function) {
    return [function](const Value<T>& a, const Value<T>& b) { return cast<T>(function(a, b)); };
  }

  std::function<Value<T>(const Value<T>&, const Value<T>&)> function_;
  bool is_sum_ = false;
};

/// Parameters that take their `T` from another one.
template <ElementType T>
using OperatorOn = std::type_identity_t<Operator<T>>;
template <DataType T>
using ValueLike = std::type_identity_t<Value<T>>;

}  // namespace phasecl
