#pragma once

#include <cstdint>
#include <utility>

#include <phasecl/algorithms/kernels/sort.hpp>
#include <phasecl/algorithms/kernels/sort_count.hpp>
#include <phasecl/algorithms/scan.hpp>

namespace phasecl {
namespace algorithms {

/// `values` is empty if there are none.
template <std::integral Offset, SortKey K, ElementType V>
void radix_sort(const Runner& run, Buffer<K> keys, Buffer<V> values) {
  const bool has_values = !values.empty();
  const Tiling tiling =
      tuning::sort(run.target(), sizeof(K) + (has_values ? sizeof(V) : 0), keys.size());
  const std::string variant = tiling.name() + (has_values ? "pairs" : "keys");
  const std::size_t tiles = tiling.count(keys.size());
  Buffer<K> other_keys = run.scratch<K>(shape(keys.size()));
  Buffer<V> other_values = run.scratch<V>(shape(values.size()));
  // The number of passes is even, so the keys end where they began.
  const auto in_passes = [&](const auto& move, const auto& places, const auto& prepare) {
    for (unsigned shift = 0; shift < 8 * sizeof(K); shift += digit_bits) {
      prepare(shift);
      move(keys, other_keys, values, other_values, places, shift);
      std::swap(keys, other_keys);
      std::swap(values, other_values);
    }
  };

  if (run.groups_may_wait()) {
    const auto count = run.launcher([&] {
      return count_all_digits<K, Offset>(tuning::digit_count_step,
                                         tuning::digit_count_groups * run.compute_units());
    });
    const auto move =
        run.launcher([&] { return move_looking_back<K, V, Offset>(tiling, has_values); }, variant);
    const auto board = run.zeroed_scratch<Offset>(shape(KeyOrder<K>::digits + tiles, digit_values));
    count(keys, board);
    in_passes(move, board, [](unsigned) {});
    return;
  }
  const auto count = run.launcher([&] { return count_digits<K, Offset>(tiling); }, variant);
  const auto move =
      run.launcher([&] { return move_by_digit<K, V, Offset>(tiling, has_values); }, variant);
  const auto offsets = run.scratch<Offset>(shape(digit_values, tiles));
  const auto flat = view_as<Offset>(offsets, shape(offsets.size()));
  in_passes(move, offsets, [&](unsigned shift) {
    count(keys, offsets, shift);
    scan<true, Offset>(run, flat, flat, 0, {}, ScanKind::exclusive);
  });
}

template <SortKey K, ElementType V>
void sort_pairs(const Runner& run, const Buffer<K>& keys, const Buffer<V>& values) {
  if (keys.size() < 2) return;
  if (keys.size() < std::size_t{1} << (32 - LookedBackPlaces<K, std::uint32_t>::flag_bits))
    return radix_sort<std::uint32_t>(run, keys, values);
  radix_sort<std::int64_t>(run, keys, values);
}

}  // namespace algorithms

/// Sorts upwards. -0 comes before +0, and every NaN after infinity.
template <algorithms::SortKey K>
void sort(const algorithms::Runner& queue, const Buffer<K>& keys) {
  algorithms::sort_pairs(queue, keys, Buffer<K>());
}

/// Sorts the keys as `sort` does, and moves each value with its key. Equal keys keep their order.
template <algorithms::SortKey K, ElementType V>
void sort_by_key(const algorithms::Runner& queue, const Buffer<K>& keys, const Buffer<V>& values) {
  if (values.size() != keys.size()) {
    launch::refuse("sort_by_key: there are ", keys.size(), " keys, but ", values.size(), " values");
  }
  algorithms::check_apart("sort_by_key", keys, values);
  algorithms::sort_pairs(queue, keys, values);
}

}  // namespace phasecl
