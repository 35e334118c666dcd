#pragma once

#include <concepts>
#include <cstdint>
#include <string>

#include <phasecl/algorithms/kernels/gemm.hpp>
#include <phasecl/algorithms/kernels/gemm_serial.hpp>
#include <phasecl/algorithms/kernels/gemm_tensor.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {
namespace algorithms {

template <std::floating_point T>
void gemm_in_slices(const Runner& run, const Buffer<T, 2>& a, const Buffer<T, 2>& b,
                    const Buffer<T, 2>& c, GemmTuning blocks, WholeQuads whole_quads,
                    std::size_t slices) {
  check_apart("gemm", a, c);
  check_apart("gemm", b, c);
  const auto multiply = run.launcher([&] { return gemm_slices<T>(blocks, whole_quads); },
                                     blocks.name() + whole_quads.name());
  const auto add = run.launcher([] { return add_rows<T>(tuning::add_rows_items); });
  const auto stack = run.scratch<T>(shape(slices * c.extent(0), c.extent(1)));
  multiply(a, b, stack, slices, (a.extent(1) - 1) / (slices * blocks.depth) + 1);
  add(view_as<T>(stack, shape(slices, c.size())), view_as<T>(c, shape(c.size())));
}

template <std::floating_point T>
void gemm_on_gpu(const Runner& run, const Buffer<T, 2>& a, const Buffer<T, 2>& b,
                 const Buffer<T, 2>& c) {
  const std::size_t rows = c.extent(0), depth = a.extent(1), columns = c.extent(1);
  const WholeQuads whole_quads{depth % 4 == 0, columns % 4 == 0};
  constexpr GemmTuning large = tuning::large_gemm(sizeof(T));
  const bool is_large = tuning::suits_large_gemm(large, rows, columns, run.compute_units());
  const GemmTuning blocks = is_large ? large : tuning::small_gemm(rows, columns);
  const std::size_t slices =
      tuning::gemm_slices(blocks.group, rows, depth, columns, run.compute_units());
  if (!is_large && slices > 1) return gemm_in_slices(run, a, b, c, blocks, whole_quads, slices);

  const auto plain = run.launcher([&] { return gemm_blocks<T>(blocks, whole_quads); },
                                  blocks.name() + whole_quads.name());
  if constexpr (std::same_as<T, float>) {
    if (is_large && run.target() == Target::nvidia && depth >= tuning::tensor_gemm_least_depth) {
      const auto tensor = run.launcher(
          [&] { return gemm_tensor(tuning::tensor_gemm, whole_quads); }, whole_quads.name());
      const Mail redo = run.mail(1, 1);
      const std::uint64_t mark = std::uint64_t{redo.stamp} << 32;
      tensor(a, b, c, redo.boxes, mark);
      plain(a, b, c, redo.boxes, mark);
      return;
    }
  }
  plain(a, b, c, Buffer<std::uint64_t, 2>(), std::uint64_t{0});
}

}  // namespace algorithms

/// The matrix product `c = a b`.
template <std::floating_point T>
void gemm(const algorithms::Runner& queue, const Buffer<T, 2>& a, const Buffer<T, 2>& b,
          const Buffer<T, 2>& c) {
  using namespace algorithms;
  if (a.extent(1) != b.extent(0) || c.extent(0) != a.extent(0) || c.extent(1) != b.extent(1)) {
    launch::refuse("gemm: the shapes do not fit c = a b: a is ", launch::shape_text(a.extents()),
                   ", b is ", launch::shape_text(b.extents()), " and c is ",
                   launch::shape_text(c.extents()));
  }
  if (c.empty()) return;
  if (queue.target() != Target::cpu) return gemm_on_gpu(queue, a, b, c);
  const GemmTuning serial = tuning::serial_gemm(sizeof(T), queue.has_wide_vectors());
  queue.launcher([&] { return gemm_serial<T>(serial); })(a, b, c);
}

}  // namespace phasecl
