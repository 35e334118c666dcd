#pragma once

#include <cstdint>

#include <phasecl/algorithms/kernels/tile.hpp>

namespace phasecl::algorithms {

inline constexpr int byte_values = 256;
inline constexpr int histogram_vector_bytes = 16;

/// Counts the bytes of each value. A group reads `share` vectors; if there are several groups,
/// `counts` must start as zeros. On a GPU each lane has its copy of the bins in a bank of its own,
/// and on a CPU adjacent bytes take different copies, so equal bytes are as quick as random ones.
inline auto count_bytes(HistogramTuning tuning) {
  constexpr int width = histogram_vector_bytes;
  const auto body = [&](Group& g, const In<std::uint8_t>& bytes, const InOut<unsigned>& counts,
                        const Value<Index>& share) {
    g.require(counts.size() == byte_values && share >= 1);
    const auto vectors = ceil_div(bytes.size(), width);
    g.launch(groups(ceil_div(vectors, share)), items(tuning.items));
    const auto begin = let("begin", g.id() * share), end = let("end", min(begin + share, vectors));
    const auto bins = g.local<unsigned>("bins", byte_values, tuning.copies, fill(0));
    const auto whole = let("whole", min(end, bytes.size() / width));

    g.phase([&](Item i) {
      const auto count = [&](const Value<unsigned>& byte, int position) {
        atomic_add(bins(byte, (i + (tuning.items == 1 ? position : 0)) % tuning.copies), 1);
      };
      loop(range(begin + i, whole, tuning.items), [&](auto at) {
        const auto words = let("words", as<Vec<unsigned, 4>>(load<width>(bytes, at * width)));
        for (int k = 0; k < width; ++k) count(words.lane(k / 4) >> (k % 4 * 8) & 0xffU, k);
      });
      loop(range(whole * width + i, min(end * width, bytes.size()), tuning.items),
           [&](auto at) { count(bytes[at], 0); });
    });
    g.phase([&](Item i) {
      loop(range(i, byte_values, tuning.items), [&](auto byte) {
        auto sum = var<unsigned>("sum", 0);
        loop(range(tuning.copies), [&](auto k) { sum += bins(byte, (i + k) % tuning.copies); });
        when(
            g.count() == 1, [&] { atomic_store(counts[byte], sum); },
            [&] { when(sum != 0, [&] { atomic_add(counts[byte], sum); }); });
      });
    });
  };
  return kernel("count_bytes", in<std::uint8_t>("bytes"), inout<unsigned>("counts"),
                value<Index>("share"), body);
}

}  // namespace phasecl::algorithms
