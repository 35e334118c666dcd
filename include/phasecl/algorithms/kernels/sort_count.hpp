#pragma once

#include <phasecl/algorithms/kernels/sort_key.hpp>
#include <phasecl/algorithms/kernels/tile.hpp>

// Counts the keys' digits, which tells a radix sort where each run of equal digits starts.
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

/// Adds the number of keys with each digit in each pass to `counts(pass, digit)`, and perhaps some
/// padding to the highest digit's.
template <SortKey K, std::integral Offset>
auto count_all_digits(Tiling step, int most_groups) {
  const auto body = [&](Group& g, const In<K>& keys, const InOut<Offset, 2>& counts) {
    constexpr int passes = KeyOrder<K>::digits;
    g.launch(groups(min(ceil_div(keys.size(), step.size()), most_groups)), items(step.items));
    g.require(counts.extent(0) >= passes && counts.extent(1) == digit_values);
    const auto bins = g.local<unsigned>("bins", passes, digit_values, fill(0));
    const auto held = g.per_item_array<K>("held", step.per_item, 0);
    g.phase([&](Item i) {
      loop(range(g.id() * step.size() + i, keys.size(), g.count() * step.size()), [&](auto at) {
        loop(range(step.per_item),
             [&](auto k) { held[k] = keys.at_or(at + k * step.items, KeyOrder<K>::last()); });
        loop(range(step.per_item), [&](auto k) {
          for (unsigned pass = 0; pass < passes; ++pass)
            atomic_add(bins(pass, KeyOrder<K>::digit(held[k], pass * digit_bits)), 1);
        });
      });
    });
    g.phase([&](Item i) {
      loop(range(i, passes * digit_values, step.items), [&](auto at) {
        const auto pass = at / digit_values, digit = at % digit_values;
        atomic_add(counts(pass, digit), cast<Offset>(bins(pass, digit)));
      });
    });
  };
  return kernel("count_all_digits", in<K>("keys"), inout<Offset, 2>("counts"), body);
}

}  // namespace phasecl::algorithms
