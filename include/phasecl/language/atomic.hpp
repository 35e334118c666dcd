#pragma once

#include <utility>

#include <phasecl/language/place.hpp>

// Atomics are relaxed statements on an element of a local or global buffer.
namespace phasecl {
namespace detail {

template <ir::AtomicOp Op, DeviceOperand P>
Term atomic_on(P&& place, Terms operands, Location where) {
  using T = TypeOf<P>;
  static_assert(IsRef<P>, "phasecl: an atomic works on a buffer's element, such as bins[k]");
  static_assert(Op == ir::AtomicOp::store || !WriteOnly<P>,
                "phasecl: this atomic reads its element: declare the buffer inout");
  static_assert((std::integral<T> && sizeof(T) >= 4) ||
                    (Op == ir::AtomicOp::store && NumberType<T>) ||
                    (Op == ir::AtomicOp::add && std::same_as<T, float>),
                "phasecl: atomics take 32- and 64-bit integers, and atomic_add takes float too");
  return atomic(Op, place_term(std::forward<P>(place)), operands, where);
}

}  // namespace detail

#define PHASECL_ATOMIC(name, op)                                                                 \
  template <DeviceOperand P>                                                                     \
  auto name(P&& place, detail::Given<detail::TypeOf<P>> value) {                                 \
    return Value<detail::TypeOf<P>>(                                                             \
        detail::atomic_on<ir::AtomicOp::op>(std::forward<P>(place), {value.term}, value.where)); \
  }
PHASECL_ATOMIC(atomic_add, add)
PHASECL_ATOMIC(atomic_sub, sub)
PHASECL_ATOMIC(atomic_min, min)
PHASECL_ATOMIC(atomic_max, max)
PHASECL_ATOMIC(atomic_and, bit_and)
PHASECL_ATOMIC(atomic_or, bit_or)
PHASECL_ATOMIC(atomic_xor, bit_xor)
PHASECL_ATOMIC(atomic_exchange, exchange)
#undef PHASECL_ATOMIC

template <DeviceOperand P>
auto atomic_compare_exchange(P&& place, detail::Given<detail::TypeOf<P>> expected,
                             detail::Given<detail::TypeOf<P>> value) {
  return Value<detail::TypeOf<P>>(detail::atomic_on<ir::AtomicOp::compare_exchange>(
      std::forward<P>(place), {expected.term, value.term}, value.where));
}

template <DeviceOperand P>
auto atomic_load(P&& place, Location where = Location::here()) {
  return Value<detail::TypeOf<P>>(
      detail::atomic_on<ir::AtomicOp::load>(std::forward<P>(place), {}, where));
}

/// A store that may collide with other atomics. The report lists it as not proved distinct.
template <DeviceOperand P>
void atomic_store(P&& place, detail::Given<detail::TypeOf<P>> value) {
  detail::atomic_on<ir::AtomicOp::store>(std::forward<P>(place), {value.term}, value.where);
}

}  // namespace phasecl
