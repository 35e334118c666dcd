#pragma once

#include <functional>
#include <optional>

#include <phasecl/algorithms/kernels/sort_places.hpp>
#include <phasecl/algorithms/kernels/tile.hpp>

// One pass of a radix sort.
namespace phasecl::algorithms {

/// Moves one tile's keys, and their values if there are any, to their places by one digit. Keys
/// with equal digits keep their order.
template <SortKey K, ElementType V, std::integral Offset>
class DigitMove {
 public:
  struct Values {
    In<V> from;
    Out<V> to;
  };

  DigitMove(const Group& g, const In<K>& from, const Out<K>& to,
            const std::optional<Values>& values, const Value<unsigned>& shift, Tiling tiling)
      : g_(g),
        tile_(launch_tiles(g, from.size(), tiling)),
        from_(from),
        to_(to),
        values_(values),
        shift_(shift) {
    if (values) g.require(values->from.size() == from.size() && values->to.size() == to.size());
  }

  void serially(const ScannedPlaces<Offset>& places) const {
    const auto next = g_.local<Offset>("next", digit_values);
    g_.once([&] { loop(range(digit_values), [&](auto d) { next[d] = places.first(d); }); });
    g_.once([&] {
      loop(range(tile_.begin, tile_.end), [&](auto at) {
        const auto key = let("key", from_[at]);
        const auto digit = let("digit", digit_of(key));
        const auto place = let("place", next[digit]);
        next[digit] = place + 1;
        write(place, key, [&] { return Value<V>(values_->from[at]); });
      });
    });
  }

  /// Sorts the tile in local memory first, so that it goes out in runs.
  void together(const auto& places) const {
    g_.local_budget(tuning::most_local_bytes);
    const auto held = g_.per_item_array<K>("held", tile_.per_item, 0);
    const auto held_values = g_.per_item_array<V>("held_values", values_ ? tile_.per_item : 1, V{});
    const auto next = g_.local<unsigned>("next", subgroups(), digit_values);
    const auto to_global = g_.local<Offset>("to_global", digit_values);
    const auto keys = g_.local<K>("sorted_keys", tile_.size());
    const auto values = g_.local<V>("sorted_values", values_ ? tile_.size() : 1);

    g_.phase([&](Item i) {
      loop(range(tile_.per_item), [&](auto k) {
        held[k] = from_.at_or(source(i, k), KeyOrder<K>::last());
        if (values_) held_values[k] = values_->from.at_or(source(i, k), V{});
      });
      loop(range(0, digit_values, subgroup_size),
           [&](auto d) { next(i / subgroup_size, d + i % subgroup_size) = 0; });
      // The prover cannot know that the ranks will reach every cell.
      for_striped(tile_, i, [&](auto at) {
        keys[at] = 0;
        if (values_) values[at] = V{};
      });
    });
    g_.phase([&](Item i) {
      loop(range(tile_.per_item),
           [&](auto k) { atomic_add(next(i / subgroup_size, digit_of(held[k])), 1); });
    });
    const auto first_rank = turn_counts_into_ranks(next, places);
    loop(range(tile_.per_item), [&](auto k) {
      const auto rank = take_ranks(next, [&] { return KeyOrder<K>::digit_again(held[k], shift_); });
      g_.phase([&](const Item&) {
        const auto at = let("at", min(rank, tile_.size() - 1));
        scatter(keys[at], held[k]);
        if (values_) scatter(values[at], held_values[k]);
      });
    });
    g_.phase([&](Item digit) { to_global[digit] = places.first(digit) - first_rank; });
    g_.phase([&](Item i) {
      for_striped(tile_, i, [&](auto at) {
        const auto key = let("key", keys[at]);
        write(let("place", to_global[digit_of(key)] + cast<Offset>(at)), key,
              [&] { return Value<V>(values[at]); });
      });
    });
  }

 private:
  /// `next(s, d)` goes from sub-group s's count of digit d to its first rank in the tile. Item d
  /// gets the digit's first rank.
  PerItem<unsigned> turn_counts_into_ranks(const Local<unsigned, 2>& next,
                                           const auto& places) const {
    const auto count = g_.per_item<unsigned>("count", 0);
    g_.phase(
        [&](Item digit) { loop(range(subgroups()), [&](auto s) { count += next(s, digit); }); });
    places.announce(count);
    const auto first = group_exclusive_scan(g_, count, 0, {}).prefix;
    g_.phase([&](Item digit) {
      auto rank = var<unsigned>("rank", first);
      loop(range(subgroups()), [&](auto s) {
        const auto own = let("own", next(s, digit));
        next(s, digit) = rank;
        rank += own;
      });
    });
    return first;
  }

  /// The lanes with one digit take their sub-group's next ranks for it, in order.
  PerItem<unsigned> take_ranks(const Local<unsigned, 2>& next,
                               const std::function<Value<unsigned>()>& own_digit) const {
    const auto digit = g_.per_item<unsigned>("digit", 0);
    const auto rank = g_.per_item<unsigned>("rank", 0);
    const auto counter = [&](const Item& i) {
      return next(i / subgroup_size, digit % digit_values);
    };
    const auto ahead = g_.per_item<unsigned>("ahead", 0);
    g_.phase([&](const Item&) { digit = own_digit(); });
    const auto peers = subgroup_match(g_, digit, digit_bits);
    g_.phase([&](Item i) {
      ahead = popcount(peers & ((1U << cast<unsigned>(i % subgroup_size)) - 1));
      rank = counter(i) + ahead;
    });
    g_.phase([&](Item i) {
      when(ahead == 0, [&] { atomic_store(counter(i), rank + popcount(peers)); });
    });
    return rank;
  }

  /// Each sub-group reads a run of the tile, a row of lanes at a time.
  Value<Index> source(const Item& i, const Value<Index>& row) const {
    return tile_.begin + (i / subgroup_size * tile_.per_item + row) * subgroup_size +
           i % subgroup_size;
  }

  void write(const Value<Offset>& place, const Value<K>& key,
             const std::function<Value<V>()>& value) const {
    when(place >= 0 && place < to_.size(), [&] {
      scatter(to_[place], key);
      if (values_) scatter(values_->to[place], value());
    });
  }

  Value<unsigned> digit_of(const Value<K>& key) const { return KeyOrder<K>::digit(key, shift_); }
  static Value<unsigned> half(const Value<Index>& k) { return cast<unsigned>(k % 2 * 16); }
  int subgroups() const { return tile_.items / subgroup_size; }

  const Group& g_;
  Tile tile_;
  In<K> from_;
  Out<K> to_;
  std::optional<Values> values_;
  Value<unsigned> shift_;
};

/// A kernel whose body is `finish(g, DigitMove, places, shift)`.
template <SortKey K, ElementType V, std::integral Offset>
auto move_kernel(const char* name, Tiling tiling, bool has_values, const Parameter auto& places,
                 const auto& finish) {
  return kernel(name, in<K>("keys"), out<K>("moved_keys"), in<V>("values"), out<V>("moved_values"),
                places, value<unsigned>("shift"),
                [&](Group& g, auto keys, auto moved_keys, auto values, auto moved_values,
                    auto handle, auto shift) {
                  using Move = DigitMove<K, V, Offset>;
                  std::optional<typename Move::Values> carried;
                  if (has_values) carried.emplace(typename Move::Values{values, moved_values});
                  finish(g, Move(g, keys, moved_keys, carried, shift, tiling), handle, shift);
                });
}

template <SortKey K, ElementType V, std::integral Offset>
auto move_by_digit(Tiling tiling, bool has_values) {
  const auto finish = [&](const Group& g, const auto& move, auto offsets, const auto&) {
    const ScannedPlaces<Offset> places(g, offsets);
    tiling.is_serial() ? move.serially(places) : move.together(places);
  };
  return move_kernel<K, V, Offset>("move_by_digit", tiling, has_values, in<Offset, 2>("offsets"),
                                   finish);
}

template <SortKey K, ElementType V, std::integral Offset>
auto move_looking_back(Tiling tiling, bool has_values) {
  const auto finish = [&](const Group& g, const auto& move, auto board, const auto& shift) {
    move.together(LookedBackPlaces<K, Offset>(g, board, shift));
  };
  return move_kernel<K, V, Offset>("move_looking_back", tiling, has_values,
                                   inout<Offset, 2>("board"), finish);
}

}  // namespace phasecl::algorithms
