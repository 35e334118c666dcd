#pragma once

#include <phasecl/algorithms/kernels/matrix.hpp>

namespace phasecl::algorithms {

/// One group's block, by fused multiply-adds. An item's quads of a row lie apart, so that adjacent
/// items read adjacent quads.
template <std::floating_point T>
void multiply_block(const Group& g, const Product<T>& p, const GemmTuning& tuning) {
  const int rows = tuning.share.rows, quads = tuning.share.columns / 4;
  const int across = tuning.shares_across();
  const auto a_tile = g.local<T>("a_tile", 2, tuning.depth, tuning.group.rows + 4);
  const auto b_tile = g.local<Quad<T>>("b_tile", 2, tuning.depth, tuning.group.columns / 4);
  const auto sums = g.per_item_array<Quad<T>>("sums", rows, quads, 0);
  const auto for_each_sum = [&](const Item& i, const auto& visit) {
    loop(range(rows), [&](auto r) {
      loop(range(quads), [&](auto q) { visit(sums(r, q), i / across * rows + r, q * across + i % across); });
    });
  };

  for_each_step(
      g, p, tuning,
      [&](auto side, auto row, auto number, auto quad) {
        for (int k = 0; k < 4; ++k) a_tile(side, number * 4 + k, row) = quad.lane(k);
      },
      [&](auto side, auto row, auto number, auto quad) { b_tile(side, row, number) = quad; },
      [&](auto side) {
        g.phase([&](Item i) {
          loop(range(tuning.depth), [&](auto k) {
            for_each_sum(i, [&](Ref<Quad<T>>&& sum, auto row, auto number) {
              std::move(sum) = fma(a_tile(side, k, row), b_tile(side, k, number), sum);
            });
          });
        });
      });
  g.phase([&](Item i) {
    for_each_sum(i, [&](auto sum, auto row, auto number) { p.store_quad(row, number * 4, sum); });
  });
}

/// `c = a b`, but for the blocks that `done` marks. It may be empty.
template <std::floating_point T>
auto gemm_blocks(GemmTuning tuning, bool whole_quads) {
  return kernel("gemm_blocks", in<T, 2>("a"), in<T, 2>("b"), out<T, 2>("c"), in<unsigned, 2>("done"),
                [&](Group& g, auto a, auto b, auto c, auto done) {
                  const auto p = launch_product(g, a, b, c, tuning.group, tuning.shares(), whole_quads);
                  when(done.at_or(g.id(0), g.id(1), 0) == 0, [&] { multiply_block(g, p, tuning); });
                });
}

}  // namespace phasecl::algorithms
