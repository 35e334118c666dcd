#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <phasecl/group/operator.hpp>
#include <phasecl/group/words.hpp>

// Exchanges within sub-groups: runs of `subgroup_size` items, by flat id. An item's lane is its
// position in its run.
namespace phasecl {

/// A set of lanes: bit k stands for lane k.
using LaneMask = std::uint32_t;

namespace detail {

/// Records NVIDIA's form of an operation, if the group is made of whole sub-groups, and the form
/// for every other device.
inline void in_two_forms(const Group& g, const std::function<void()>& nvidia,
                         const std::function<void()>& portable) {
  if (g.size() % subgroup_size != 0) return portable();
  when(g.on(Target::nvidia), nvidia, portable);
}

inline void require_whole_subgroups(const Group& g) {
  if (g.size() % subgroup_size == 0) return;
  throw UsageError("sub-group operations need a group size that is a multiple of 32, not " +
                   std::to_string(g.size()));
}

/// Every item's value, by sub-group and lane.
template <ElementType T>
Local<T, 2> share_by_lane(const Group& g, const PerItem<T>& values) {
  const auto shared = g.local<T>("lanes", g.size() / subgroup_size, subgroup_size);
  g.phase([&](Item i) { shared(i / subgroup_size, i % subgroup_size) = values; });
  return shared;
}

/// Sets the bits of `mask` for the lanes whose value passes `test`.
template <ElementType T, class Test>
void find_lanes(const Group& g, const PerItem<LaneMask>& mask, const PerItem<T>& values,
                const Test& test) {
  const auto shared = share_by_lane(g, values);
  g.phase([&](Item i) {
    loop(range(subgroup_size), [&](auto lane) {
      mask |= cast<LaneMask>(test(shared(i / subgroup_size, lane))) << cast<unsigned>(lane);
    });
  });
}

}  // namespace detail

/// Each item gets the value of the lane `source(item)`, taken modulo 32.
template <ElementType T, std::invocable<Item> Source>
PerItem<T> subgroup_shuffle(const Group& g, const PerItem<T>& values, const Source& source) {
  detail::require_whole_subgroups(g);
  const auto from = g.per_item<unsigned>("from", 0);
  const auto received = g.per_item<T>("received", T{});
  g.phase([&](Item i) { from = cast<unsigned>(source(i)); });
  const auto by_primitive = [&] {
    // Not an array, over which a driver's compiler takes longer.
    std::vector<PerItem<std::uint32_t>> words;
    for (int k = 0; k < detail::word_count<T>(); ++k) {
      words.emplace_back(g.per_item<std::uint32_t>("word", 0).term());
      g.primitive(ir::PrimitiveOp::shuffle, [&](const Item&) {
        return operands(words[k], detail::words_of<T>(values)[k], from);
      });
    }
    g.phase(
        [&](const Item&) { received = detail::from_words<T>([&](int k) { return words[k]; }); });
  };
  detail::in_two_forms(g, by_primitive, [&] {
    const auto shared = detail::share_by_lane(g, values);
    g.phase([&](Item i) { received = shared(i / subgroup_size, from % subgroup_size); });
  });
  return received;
}

/// The lanes whose flag is set.
inline PerItem<LaneMask> subgroup_ballot(const Group& g, const PerItem<bool>& flags) {
  detail::require_whole_subgroups(g);
  const auto votes = g.per_item<LaneMask>("votes", 0);
  detail::in_two_forms(
      g,
      [&] {
        g.primitive(ir::PrimitiveOp::ballot, [&](const Item&) { return operands(votes, flags); });
      },
      [&] { detail::find_lanes(g, votes, flags, [](const Value<bool>& flag) { return flag; }); });
  return votes;
}

/// The lanes whose value agrees with the item's own in its lowest `bits`, from 1 to 32.
inline PerItem<LaneMask> subgroup_match(const Group& g, const PerItem<std::uint32_t>& values,
                                        int bits = 32) {
  detail::require_whole_subgroups(g);
  if (bits < 1 || bits > 32) throw UsageError("subgroup_match compares from 1 to 32 bits");
  const std::uint32_t compared = ~std::uint32_t{0} >> (32 - bits);
  const auto peers = g.per_item<LaneMask>("peers", 0);
  const auto by_primitive = [&] {
    g.primitive(ir::PrimitiveOp::match,
                [&](const Item&) { return operands(peers, values & compared); });
  };
  // The primitive takes a step for each distinct value, so a ballot for each of a few bits is
  // quicker.
  const auto by_ballots = [&] {
    const auto votes = g.per_item<LaneMask>("votes", 0);
    g.phase([&](const Item&) { peers = ~LaneMask{0}; });
    loop(range(bits), [&](auto bit) {
      const auto is_set = [&] { return (values & (1U << cast<unsigned>(bit))) != 0; };
      g.primitive(ir::PrimitiveOp::ballot, [&](const Item&) { return operands(votes, is_set()); });
      g.phase([&](const Item&) { peers &= select(is_set(), votes, ~votes); });
    });
  };
  const auto by_search = [&] {
    detail::find_lanes(g, peers, values, [&](const detail::Word& other) {
      return ((other ^ values) & compared) == 0;
    });
  };
  detail::in_two_forms(
      g, [&] { bits <= 16 ? by_ballots() : by_primitive(); }, by_search);
  return peers;
}

/// Each item gets its sub-group's values up to its own, combined.
template <ElementType T>
PerItem<T> subgroup_inclusive_scan(const Group& g, const PerItem<T>& values,
                                   const OperatorOn<T>& op = {}) {
  const auto running = g.per_item<T>("running", T{});
  g.phase([&](const Item&) { running = values; });
  for (int distance = 1; distance < subgroup_size; distance *= 2) {
    const auto earlier = subgroup_shuffle(g, running, [&](Item i) { return i - distance; });
    g.phase([&](Item i) {
      when(i % subgroup_size >= distance, [&] { running = op(earlier, running); });
    });
  }
  return running;
}

}  // namespace phasecl
