#pragma once

#include <phasecl/algorithms/kernels/transpose.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {

/// Sets `at(column, row)` to `a(row, column)`.
template <ElementType T>
void transpose(const algorithms::Runner& queue, const Buffer<T, 2>& a, const Buffer<T, 2>& at) {
  using namespace algorithms;
  if (at.extent(0) != a.extent(1) || at.extent(1) != a.extent(0)) {
    launch::refuse("transpose: a is ", launch::shape_text(a.extents()), ", so at must be ",
                   a.extent(1), " x ", a.extent(0), ", but is ", launch::shape_text(at.extents()));
  }
  if (a.empty()) return;
  if (a.extent(0) == 1 || a.extent(1) == 1) {
    const auto copy =
        queue.launcher([&] { return copy_elements<T>(tuning::copy(queue.target())); });
    copy(view_as<T>(a, shape(a.size())), view_as<T>(at, shape(at.size())));
    return;
  }
  const TransposeTuning blocks = tuning::transpose(queue.target(), sizeof(T));
  queue.launcher([&] { return transpose_blocks<T>(blocks); })(a, at);
}

}  // namespace phasecl
