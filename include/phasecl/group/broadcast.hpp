#pragma once

#include <phasecl/group/operator.hpp>

namespace phasecl {

/// The value of the item whose flat id is `from`, which the prover must find to be in the group.
template <ElementType T>
Value<T> group_broadcast(const Group& g, const PerItem<T>& values, const Value<Index>& from = 0) {
  const auto source = let("source", from);
  const auto cells = g.local<T>("sent", g.size());
  g.phase([&](Item i) { cells[i] = values; });
  const auto received = let("received", cells[source]);
  if constexpr (std::integral<T>) {
    g.contract(ir::ContractKind::broadcast,
               [&](const Item&) { return operands(values, received, source); });
  }
  return received;
}

}  // namespace phasecl
