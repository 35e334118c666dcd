#pragma once

#include <cstdint>

#include <phasecl/algorithms/kernels/tile.hpp>

namespace phasecl::algorithms {

inline constexpr int byte_values = 256;

/// Adds the number of bytes of each value to `counts`. On a GPU each lane has its copy of the bins
/// in a bank of its own, and on a CPU adjacent bytes take different copies, so equal bytes are as
/// quick as random ones.
inline auto count_bytes(HistogramTuning tuning) {
  constexpr int width = 16;
  const auto body = [&](Group& g, const In<std::uint8_t>& bytes, const InOut<unsigned>& counts) {
    const Tile tile = launch_tiles(g, ceil_div(bytes.size(), width), tuning.vectors);
    g.require(counts.size() == byte_values);
    const auto bins = g.local<unsigned>("bins", byte_values, tuning.copies, fill(0));
    const auto whole = let("whole", min(tile.end, bytes.size() / width));

    g.phase([&](Item i) {
      const auto count = [&](const Value<unsigned>& byte, int position) {
        atomic_add(bins(byte, (i + (tile.is_serial() ? position : 0)) % tuning.copies), 1);
      };
      loop(range(tile.begin + i, whole, tile.items), [&](auto at) {
        const auto words = let("words", as<Vec<unsigned, 4>>(load<width>(bytes, at * width)));
        for (int k = 0; k < width; ++k) count(words.lane(k / 4) >> (k % 4 * 8) & 0xffU, k);
      });
      loop(range(whole * width + i, min(tile.end * width, bytes.size()), tile.items),
           [&](auto at) { count(bytes[at], 0); });
    });
    g.phase([&](Item i) {
      loop(range(i, byte_values, tile.items), [&](auto byte) {
        auto sum = var<unsigned>("sum", 0);
        loop(range(tuning.copies), [&](auto k) { sum += bins(byte, (i + k) % tuning.copies); });
        when(sum != 0, [&] { atomic_add(counts[byte], sum); });
      });
    });
  };
  return kernel("count_bytes", in<std::uint8_t>("bytes"), inout<unsigned>("counts"), body);
}

}  // namespace phasecl::algorithms
