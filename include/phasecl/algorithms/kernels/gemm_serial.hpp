#pragma once

#include <phasecl/algorithms/kernels/matrix.hpp>

namespace phasecl::algorithms {

/// `c = a b` for a CPU. A panel of `b` stays in the first cache while a few rows of `a` at a time
/// are multiplied with it, their sums in registers.
template <std::floating_point T>
auto gemm_serial(GemmTuning tuning) {
  constexpr int width = lanes_of<T>;
  const auto body = [&](Group& g, const In<T, 2>& a, const In<T, 2>& b, const Out<T, 2>& c) {
    const Product<T> p = launch_product(g, a, b, c, tuning.group, 1, false);
    const int vectors = tuning.group.columns / width;
    const auto rows = let("rows", min(c.extent(0) - p.top, tuning.group.rows));
    const auto columns = let("columns", min(c.extent(1) - p.left, tuning.group.columns));
    const auto panel = g.local<T>("panel", tuning.depth, tuning.group.columns, fill(0));
    const auto block = g.local<T>("block", tuning.group.rows, tuning.group.columns, fill(0));
    const auto sums = g.per_item_array<Vec<T, width>>("sums", tuning.share.rows, vectors, 0);
    const auto for_each_sum = [&](const auto& visit) {
      loop(range(tuning.share.rows), [&](auto r) { loop(range(vectors), [&](auto v) { visit(r, v); }); });
    };
    const auto for_each_element = [&](const Value<Index>& height, const auto& visit) {
      loop(range(height), [&](auto row) { loop(range(columns), [&](auto column) { visit(row, column); }); });
    };

    g.once([&] {
      loop(range(0, a.extent(1), tuning.depth), [&](auto begin) {
        const auto depth = let("depth", min(a.extent(1) - begin, tuning.depth));
        for_each_element(depth, [&](auto k, auto x) { panel(k, x) = b(begin + k, p.left + x); });
        loop(range(0, rows, tuning.share.rows), [&](auto first) {
          for_each_sum([&](auto r, auto v) { sums(r, v) = load<width>(block, first + r, v * width); });
          loop(range(depth), [&](auto k) {
            for_each_sum([&](auto r, auto v) {
              const auto row = p.top + min(first + r, rows - 1);
              sums(r, v) += a(row, begin + k) * load<width>(panel, k, v * width);
            });
          });
          for_each_sum([&](auto r, auto v) { store(block, first + r, v * width, sums(r, v)); });
        });
      });
      for_each_element(rows, [&](auto y, auto x) { c(p.top + y, p.left + x) = block(y, x); });
    });
  };
  return kernel("gemm_serial", in<T, 2>("a"), in<T, 2>("b"), out<T, 2>("c"), body);
}

}  // namespace phasecl::algorithms
