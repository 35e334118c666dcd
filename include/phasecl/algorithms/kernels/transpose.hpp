#pragma once

#include <phasecl/algorithms/kernels/tile.hpp>

namespace phasecl::algorithms {

template <Element T>
auto copy_elements(Tiling tiling) {
  return kernel("copy_elements", in<T>("x"), out<T>("y"), [&](Group& g, auto x, auto y) {
    const Tile tile = launch_tiles(g, x.size(), tiling);
    g.require(y.size() == x.size());
    g.phase([&](Item i) {
      loop(range(tile.begin + i, tile.end, tile.items), [&](auto at) { y[at] = x[at]; });
    });
  });
}

/// Groups with adjacent ids write adjacent memory, which matters more than what they read.
template <Element T>
auto transpose_blocks(TransposeTuning tuning) {
  const auto body = [&](Group& g, const In<T, 2>& a, const Out<T, 2>& at) {
    const int rows = tuning.block.rows, columns = tuning.block.columns;
    g.launch(groups(ceil_div(a.extent(0), rows), ceil_div(a.extent(1), columns)),
             items(tuning.items));
    g.require(at.extent(0) == a.extent(1) && at.extent(1) == a.extent(0));
    const auto top = let("top", g.id(0) * rows);
    const auto left = let("left", g.id(1) * columns);
    const auto block = g.local<T>("block", rows, columns + 1);  // a column spans all banks

    g.phase([&](Item i) {
      loop(range(0, rows, tuning.items / columns), [&](auto k) {
        const auto row = k + i / columns, column = i % columns;
        block(row, column) = a.at_or(top + row, left + column, T{});
      });
    });
    g.phase([&](Item i) {
      loop(range(0, columns, tuning.items / rows), [&](auto k) {
        const auto row = i % rows, column = k + i / rows;
        when(top + row < a.extent(0) && left + column < a.extent(1),
             [&] { at(left + column, top + row) = block(row, column); });
      });
    });
  };
  return kernel("transpose_blocks", in<T, 2>("a"), out<T, 2>("at"), body);
}

}  // namespace phasecl::algorithms
