#pragma once

#include <cstdint>

#include <phasecl/algorithms/kernels/histogram.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {

/// Sets each of the 256 `counts` to the number of bytes with that value, modulo 2^32.
inline void histogram(const algorithms::Runner& queue, const Buffer<std::uint8_t>& bytes,
                      const Buffer<unsigned>& counts) {
  using namespace algorithms;
  if (counts.size() != byte_values) {
    launch::refuse("histogram: counts must have 256 elements, but has ", counts.size());
  }
  check_apart("histogram", bytes, counts);
  const auto count = queue.launcher([&] { return count_bytes(tuning::histogram(queue.target())); });
  const std::size_t share = tuning::histogram_share(
      queue.target(), bytes.size() / histogram_vector_bytes, queue.compute_units());
  if (bytes.empty() || bytes.size() > share * histogram_vector_bytes) counts.start_zeroing();
  count(bytes, counts, share);
}

}  // namespace phasecl
