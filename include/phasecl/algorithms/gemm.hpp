#pragma once

#include <concepts>
#include <string>

#include <phasecl/algorithms/kernels/gemm.hpp>
#include <phasecl/algorithms/kernels/gemm_serial.hpp>
#include <phasecl/algorithms/kernels/gemm_tensor.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {
namespace algorithms {

inline Shape<2> blocks_of(const AnyBuffer& matrix, Block block) {
  return {ceil_div(matrix.extents()[0], block.rows), ceil_div(matrix.extents()[1], block.columns)};
}

template <std::floating_point T>
void gemm_on_gpu(const Runner& run, const Buffer<T, 2>& a, const Buffer<T, 2>& b,
                 const Buffer<T, 2>& c) {
  const bool whole_quads = a.extent(1) % 4 == 0 && b.extent(1) % 4 == 0;
  const std::string variant = whole_quads ? "quads" : "ragged";
  constexpr GemmTuning large = tuning::large_gemm(sizeof(T));
  const Shape<2> blocks = blocks_of(c, large.group);
  Buffer<unsigned, 2> done;

  if (!tuning::suits_large_gemm(large, c.extent(0), c.extent(1), run.compute_units())) {
    run.launcher([&] { return gemm_blocks<T>(tuning::small_gemm, whole_quads); }, variant)(a, b, c,
                                                                                           done);
    return;
  }
  if constexpr (std::same_as<T, float>) {
    if (run.target() == Target::nvidia && a.extent(1) >= tuning::tensor_gemm_least_depth) {
      done = run.scratch<unsigned>(blocks);
      run.launcher([&] { return gemm_tensor(large.group, whole_quads); }, variant)(a, b, c, done);
    }
  }
  run.launcher([&] { return gemm_blocks<T>(large, whole_quads); }, variant)(a, b, c, done);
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
