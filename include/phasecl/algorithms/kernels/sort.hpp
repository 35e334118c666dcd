#pragma once

#include <functional>
#include <optional>

#include <phasecl/algorithms/kernels/sort_key.hpp>
#include <phasecl/algorithms/kernels/tile.hpp>

// One pass of a radix sort: count each tile's digits, scan the counts, and move the keys.
namespace phasecl::algorithms {

/// Sets `counts(digit, tile)`. A GPU's last tile is filled up with the last key, which stays at the
/// end and so moves no other.
template <SortKey K, std::integral Offset>
auto count_digits(Tiling tiling) {
  const auto body = [&](Group& g, const In<K>& keys, const Out<Offset, 2>& counts,
                        const Value<unsigned>& shift) {
    const Tile tile = launch_tiles(g, keys.size(), tiling);
    g.require(counts.extent(0) == digit_values && counts.extent(1) == g.count());
    const int copies = tile.is_serial() ? tuning::serial_digit_copies : 1;
    const auto bins = g.local<unsigned>("bins", digit_values, copies, fill(0));
    const auto count = [&](const Value<K>& key, const Value<Index>& copy) {
      atomic_add(bins(KeyOrder<K>::digit(key, shift), copy), 1);
    };

    if (tile.is_serial()) {
      g.once([&] {
        loop(range(tile.begin, tile.end), [&](auto at) { count(keys[at], at & (copies - 1)); });
      });
    } else {
      const auto held = g.per_item_array<K>("held", tile.per_item, 0);
      g.phase([&](Item i) {
        loop(range(tile.per_item), [&](auto k) {
          held[k] = keys.at_or(tile.begin + k * tile.items + i, KeyOrder<K>::last());
        });
        loop(range(tile.per_item), [&](auto k) { count(held[k], 0); });
      });
    }
    g.phase([&](Item i) {
      loop(range(i, digit_values, tile.items), [&](auto digit) {
        auto sum = var<unsigned>("sum", 0);
        for (int copy = 0; copy < copies; ++copy) sum += bins(digit, copy);
        counts(digit, g.id()) = sum;
      });
    });
  };
  return kernel("count_digits", in<K>("keys"), out<Offset, 2>("counts"), value<unsigned>("shift"),
                body);
}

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
            const std::optional<Values>& values, const In<Offset, 2>& offsets,
            const Value<unsigned>& shift, Tiling tiling)
      : g_(g),
        tile_(launch_tiles(g, from.size(), tiling)),
        from_(from),
        to_(to),
        values_(values),
        offsets_(offsets),
        shift_(shift) {
    g.require(offsets.extent(0) == digit_values && offsets.extent(1) == g.count());
    if (values) g.require(values->from.size() == from.size() && values->to.size() == to.size());
  }

  void record() const { tile_.is_serial() ? serially() : together(); }

 private:
  void serially() const {
    const auto next = g_.local<Offset>("next", digit_values);
    g_.once([&] { loop(range(digit_values), [&](auto d) { next[d] = offsets_(d, g_.id()); }); });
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
  void together() const {
    g_.local_budget(tuning::most_local_bytes);
    const auto held = g_.per_item_array<K>("held", tile_.per_item, 0);
    // Two ranks to a register leave room for one more group on a compute unit.
    const auto ranks = g_.per_item_array<unsigned>("ranks", (tile_.per_item + 1) / 2, 0);
    const auto next = g_.local<unsigned>("next", subgroups(), digit_values);
    const auto to_global = g_.local<Offset>("to_global", digit_values);
    const auto keys = g_.local<K>("sorted_keys", tile_.size());
    const auto values = g_.local<V>("sorted_values", values_ ? tile_.size() : 1);

    g_.phase([&](Item i) {
      loop(range(tile_.per_item),
           [&](auto k) { held[k] = from_.at_or(source(i, k), KeyOrder<K>::last()); });
      loop(range(0, digit_values, subgroup_size),
           [&](auto d) { next(i / subgroup_size, d + i % subgroup_size) = 0; });
      // The prover cannot know that the ranks will reach every cell.
      for_striped(tile_, i, [&](auto at) {
        keys[at] = 0;
        if (values_) values[at] = V{};
      });
    });
    loop(range(tile_.per_item), [&](auto k) {
      const auto rank = take_ranks(next, [&] { return digit_of(held[k]); });
      g_.phase([&](const Item&) { ranks[k / 2] += rank << half(k); });
    });
    turn_counts_into_ranks(next, to_global);
    g_.phase([&](Item i) {
      loop(range(tile_.per_item), [&](auto k) {
        const auto first = next(i / subgroup_size, KeyOrder<K>::digit_again(held[k], shift_));
        const auto at =
            let("at", min(first + (ranks[k / 2] >> half(k) & 0xffffU), tile_.size() - 1));
        scatter(keys[at], held[k]);
        if (values_) scatter(values[at], values_->from.at_or(source(i, k), V{}));
      });
    });
    g_.phase([&](Item i) {
      for_striped(tile_, i, [&](auto at) {
        const auto key = let("key", keys[at]);
        write(let("place", to_global[digit_of(key)] + cast<Offset>(at)), key,
              [&] { return Value<V>(values[at]); });
      });
    });
  }

  /// Item d works on digit d. `next(s, d)` goes from sub-group s's count to its first rank in the
  /// tile, and `to_global[d]` becomes what takes a rank to a place in the output.
  void turn_counts_into_ranks(const Local<unsigned, 2>& next,
                              const Local<Offset>& to_global) const {
    const auto count = g_.per_item<unsigned>("count", 0);
    const auto offset = g_.per_item<Offset>("offset", 0);
    g_.phase([&](Item digit) {
      offset = offsets_(digit, g_.id());
      loop(range(subgroups()), [&](auto s) { count += next(s, digit); });
    });
    const auto rank = group_exclusive_scan(g_, count, 0, {}).prefix;
    g_.phase([&](Item digit) {
      to_global[digit] = offset - rank;
      loop(range(subgroups()), [&](auto s) {
        const auto own = let("own", next(s, digit));
        next(s, digit) = rank;
        rank += own;
      });
    });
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
  In<Offset, 2> offsets_;
  Value<unsigned> shift_;
};

/// `offsets` is the exclusive scan of `count_digits`' counts.
template <SortKey K, ElementType V, std::integral Offset>
auto move_by_digit(Tiling tiling, bool has_values) {
  return kernel("move_by_digit", in<K>("keys"), out<K>("moved_keys"), in<V>("values"),
                out<V>("moved_values"), in<Offset, 2>("offsets"), value<unsigned>("shift"),
                [&](Group& g, auto keys, auto moved_keys, auto values, auto moved_values,
                    auto offsets, auto shift) {
                  using Move = DigitMove<K, V, Offset>;
                  std::optional<typename Move::Values> carried;
                  if (has_values) carried.emplace(typename Move::Values{values, moved_values});
                  Move(g, keys, moved_keys, carried, offsets, shift, tiling).record();
                });
}

}  // namespace phasecl::algorithms
