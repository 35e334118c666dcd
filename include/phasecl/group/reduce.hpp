#pragma once

#include <phasecl/group/subgroup.hpp>

namespace phasecl {
namespace detail {

/// Combines the first `count` cells into `total`, neighbours first, which keeps their order.
template <ElementType T>
void reduce_cells(const Group& g, Var<T>& total, const Local<T>& cells, int count,
                  const Operator<T>& op) {
  constexpr int few = 8;
  if (count <= few) {
    total = cells[0];
    if (count > 1) loop(range(1, count), [&](auto k) { total = op(total, cells[k]); });
    return;
  }
  const int pairs = count / 2;
  const auto next = g.local<T>("partial", count - pairs);
  g.phase([&](Item i) {
    when(i < pairs, [&] { next[i] = op(cells[2 * i], cells[2 * i + 1]); });
    if (count % 2 != 0) when(i == pairs, [&] { next[i] = cells[count - 1]; });
  });
  reduce_cells(g, total, next, count - pairs, op);
}

/// Lane 0 of each sub-group gets the sub-group's values, combined.
template <ElementType T>
PerItem<T> reduce_to_first_lane(const Group& g, const PerItem<T>& values, const Operator<T>& op) {
  const auto running = g.per_item<T>("running", T{});
  g.phase([&](const Item&) { running = values; });
  for (int distance = 1; distance < subgroup_size; distance *= 2) {
    const auto later = subgroup_shuffle(g, running, [&](Item i) { return i + distance; });
    g.phase([&](const Item&) { running = op(running, later); });
  }
  return running;
}

}  // namespace detail

/// All items' values, combined in the order of their ids.
template <ElementType T>
Value<T> group_reduce(const Group& g, const PerItem<T>& values, const OperatorOn<T>& op = {}) {
  auto total = var<T>("total", T{});
  const auto by_subgroups = [&] {
    const int subgroups = g.size() / subgroup_size;
    const auto partial = g.local<T>("partial", subgroups);
    const auto own = detail::reduce_to_first_lane(g, values, op);
    g.phase(
        [&](Item i) { when(i % subgroup_size == 0, [&] { partial[i / subgroup_size] = own; }); });
    detail::reduce_cells(g, total, partial, subgroups, op);
  };
  detail::in_two_forms(g, by_subgroups, [&] {
    const auto cells = g.local<T>("partial", g.size());
    g.phase([&](Item i) { cells[i] = values; });
    detail::reduce_cells(g, total, cells, g.size(), op);
  });
  return total;
}

namespace detail {

/// Whether some item's flag is `wanted`.
inline Value<bool> some_flag_is(const Group& g, const PerItem<bool>& flags, bool wanted) {
  const auto found = g.per_item<unsigned>("found", 0);
  g.phase([&](const Item&) { found = flags == wanted; });
  return group_reduce(g, found, std::bit_or<>{}) != 0;
}

}  // namespace detail

inline Value<bool> group_any(const Group& g, const PerItem<bool>& flags) {
  return detail::some_flag_is(g, flags, true);
}

inline Value<bool> group_all(const Group& g, const PerItem<bool>& flags) {
  return !detail::some_flag_is(g, flags, false);
}

}  // namespace phasecl
