#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <phasecl/target.hpp>

// Every number that is chosen for speed. NVIDIA's come from an H100 and the CPU's from PoCL; the
// portable ones keep to 256 items and 32 KB of local memory.
namespace phasecl::algorithms {

/// A group's share of a buffer. A CPU's groups have one item, which runs long loops.
struct Tiling {
  int items;
  int per_item;

  constexpr int size() const { return items * per_item; }
  std::string name() const {
    return std::to_string(items) + " x " + std::to_string(per_item) + " ";
  }
  constexpr bool is_serial() const { return items == 1; }
  constexpr std::size_t count(std::size_t elements) const {
    return (elements + size() - 1) / size();
  }
};

/// A group's share of a matrix.
struct Block {
  int rows;
  int columns;
};

/// The parts of a `Relay`, in tiles.
struct RelayShares {
  std::size_t cores;
  std::size_t head;
  std::size_t share;
};

struct HistogramTuning {
  int items;
  int copies;  // of the bins
};

struct TransposeTuning {
  Block block;
  int items;
};

struct GemmTuning {
  Block group;
  Block share;  // of an item
  int depth;    // columns of a, and rows of b, in one step

  std::string name() const {
    return std::to_string(group.rows) + " x " + std::to_string(group.columns) + " ";
  }
  constexpr int shares_across() const { return group.columns / share.columns; }
  constexpr int shares() const { return group.rows / share.rows * shares_across(); }
};

namespace tuning {

/// What NVIDIA's OpenCL offers a group.
inline constexpr std::size_t most_local_bytes = 48 << 10;

/// Up to here, shorter tiles fill a GPU better, and its compiler takes half as long over them.
inline constexpr std::size_t few_elements = 1 << 20;

inline constexpr Tiling serial{1, 1 << 17};
/// The bytes in a CPU's vector.
inline constexpr int vector_bytes = 64;
/// Runs of memory that a CPU reads side by side, which keeps more loads in flight.
inline constexpr int serial_streams = 4;
/// Structs that a CPU combines among themselves, which need not wait for its running total.
inline constexpr int serial_run = 4;
/// Copies of the sort's counters, a power of two, so that equal digits do not wait for each other.
inline constexpr int serial_digit_copies = 4;
/// Elements that a CPU filters before it writes out those that it keeps.
inline constexpr int serial_batch = 512;

/// An odd `per_item` starts the items' runs in different banks.
constexpr Tiling odd_runs(int items, std::size_t tile_bytes, std::size_t element_bytes) {
  const int elements = static_cast<int>(tile_bytes / std::max<std::size_t>(element_bytes, 4));
  if (elements < items) items = subgroup_size;
  return {items, (std::max(elements / items, 1) - 1) | 1};
}

/// The time to total some elements, as a part of the time to scan them, or to filter them.
inline constexpr double totalling_per_scan = 0.7;
inline constexpr double totalling_per_filter = 0.15;

inline constexpr Tiling relay_tile{1, 1 << 14};

/// The head is finished in the time in which a share is totalled. `totalling` is at most 1.
constexpr RelayShares relay(std::size_t elements, std::size_t compute_units, double totalling) {
  const std::size_t cores = std::min(serial.count(elements), compute_units);
  const std::size_t tiles = relay_tile.count(elements);
  if (cores == 1) return {1, tiles, tiles};
  const auto head = std::size_t(double(tiles) * totalling / (double(cores) + totalling));
  return {cores, head, (tiles - head + cores - 1) / cores};
}

/// For scan and copy_if, and for reduce in several passes.
constexpr Tiling stream(Target target, std::size_t element_bytes, std::size_t elements) {
  if (target == Target::cpu) return serial;
  if (target == Target::nvidia && elements <= few_elements && element_bytes <= 8)
    return odd_runs(512, 16 << 10, element_bytes);
  return odd_runs(128, target == Target::nvidia ? 32 << 10 : 12 << 10, element_bytes);
}

constexpr Tiling sum(Target target) { return target == Target::cpu ? serial : Tiling{256, 8}; }
/// The host reads and adds this many tiles' sums as soon as a device would.
inline constexpr std::size_t most_host_terms = 2048;

/// Larger groups make fewer batches, which wait for each other in a chain.
constexpr Tiling one_pass_reduce(std::size_t element_bytes, bool is_sum) {
  if (is_sum) return {512, 16};
  return odd_runs(element_bytes <= 8 ? 512 : 128, 40 << 10, element_bytes);
}

/// `element_bytes` counts a key and its value.
constexpr Tiling sort(Target target, std::size_t element_bytes, std::size_t elements) {
  if (target == Target::cpu) return serial;
  const int row_bytes = 256 * static_cast<int>(element_bytes);
  // Rounded up, as each tile takes 1 KB of scratch memory.
  if (target == Target::nvidia && elements <= few_elements)
    return {256, ((8 << 10) - 1) / row_bytes + 1};
  return {256, std::max((target == Target::nvidia ? 36 << 10 : 16 << 10) / row_bytes, 1)};
}

/// The count of all passes' digits: what a group reads at once, and the groups that fill a unit.
inline constexpr Tiling digit_count_step{256, 8};
inline constexpr int digit_count_groups = 8;

constexpr HistogramTuning histogram(Target target) {
  if (target == Target::cpu) return {1, 8};
  return target == Target::nvidia ? HistogramTuning{1024, 32} : HistogramTuning{256, 16};
}

/// Vectors for each group: enough to pay for its bins, and few enough to keep the device busy.
constexpr std::size_t histogram_share(Target target, std::size_t vectors, int compute_units) {
  const std::size_t least = target == Target::cpu ? 4096 : 2048;
  return std::clamp<std::size_t>(vectors / compute_units / 2, least, 1 << 14);
}

constexpr Tiling copy(Target target) {
  return target == Target::cpu ? Tiling{1, 1 << 15} : Tiling{256, 4};
}

constexpr TransposeTuning transpose(Target target, std::size_t element_bytes) {
  if (target == Target::cpu) return {{128, 256}, 1};
  const int side = element_bytes <= 4 ? 64 : element_bytes <= 16 ? 32 : 16;
  return {{side, side}, 256};
}

constexpr GemmTuning large_gemm(std::size_t element_bytes) {
  if (element_bytes == 4) return {{128, 128}, {8, 8}, 8};
  return {{64, 64}, {8, 4}, 8};
}
/// Whether a result fills enough large blocks to keep the device busy.
constexpr bool suits_large_gemm(GemmTuning large, std::size_t rows, std::size_t columns,
                                std::size_t compute_units) {
  const std::size_t blocks = (rows / large.group.rows) * (columns / large.group.columns);
  return blocks * large.shares() >= 64 * compute_units;
}
constexpr GemmTuning small_gemm(std::size_t rows, std::size_t columns) {
  if (rows <= 8) return {{4, 32}, {1, 4}, 32};
  if (columns <= 8) return {{32, 4}, {1, 4}, 32};
  return {{32, 32}, {4, 4}, 16};
}
inline constexpr int most_gemm_slices = 64;
inline constexpr int add_rows_items = 256;
/// Into how many slices to cut long sums, so that a small result keeps the device busy. Their
/// results take at most a tenth of the factors' memory.
constexpr std::size_t gemm_slices(Block block, std::size_t rows, std::size_t depth,
                                  std::size_t columns, std::size_t compute_units) {
  if (depth < 384) return 1;  // too short to pay for a second launch
  const std::size_t blocks = ((rows - 1) / block.rows + 1) * ((columns - 1) / block.columns + 1);
  return std::min<std::size_t>({8 * compute_units / blocks, depth / 64, most_gemm_slices,
                                (depth / rows + depth / columns) / 10});
}
inline constexpr Block tensor_gemm{128, 128};
/// Below this depth, plain floats are more exact than the tensor cores' split products.
inline constexpr std::size_t tensor_gemm_least_depth = 256;

/// A share's sums fill most of the CPU's registers: 32 of 64 bytes, or else 16 of 32.
constexpr GemmTuning serial_gemm(std::size_t element_bytes, bool has_wide_vectors) {
  const int columns = static_cast<int>(vector_bytes / element_bytes) * (has_wide_vectors ? 4 : 1);
  return {{258, columns}, {6, columns}, 128};
}

}  // namespace tuning
}  // namespace phasecl::algorithms
