#pragma once

#include <vector>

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

/// The transpose of one group's block.
template <Element T>
struct BlockTranspose {
  const Group& g;
  In<T, 2> a;
  Out<T, 2> at;
  Block size;
  Value<Index> top = let("top", g.id(0) * size.rows);
  Value<Index> left = let("left", g.id(1) * size.columns);

  /// Through local memory, so that adjacent items both read and write adjacent elements.
  void together() const {
    const auto block =
        g.local<T>("block", size.rows, size.columns + 1);  // a column spans all banks
    g.phase([&](Item i) {
      loop(range(0, size.rows, g.size() / size.columns), [&](auto k) {
        const auto row = k + i / size.columns, column = i % size.columns;
        block(row, column) = a.at_or(top + row, left + column, T{});
      });
    });
    g.phase([&](Item i) {
      loop(range(0, size.columns, g.size() / size.rows), [&](auto k) {
        const auto row = i % size.rows, column = k + i / size.rows;
        when(top + row < a.extent(0) && left + column < a.extent(1),
             [&] { at(left + column, top + row) = block(row, column); });
      });
    });
  }

  /// In squares of whole cache lines.
  void serially() const {
    constexpr int side = lanes_of<T>;
    const auto bottom = let("bottom", min(top + size.rows, a.extent(0)));
    const auto right = let("right", min(left + size.columns, a.extent(1)));
    g.once([&] {
      loop(range(left, right, side), [&](auto x) {
        loop(range(top, bottom, side), [&](auto y) {
          const auto one_by_one = [&] {
            loop(range(x, min(x + side, right)), [&](auto column) {
              loop(range(y, min(y + side, bottom)),
                   [&](auto row) { at(column, row) = a(row, column); });
            });
          };
          if constexpr (Numeric<T>) {
            when(
                y + side <= bottom && x + side <= right, [&] { in_registers(y, x); }, one_by_one);
          } else {
            one_by_one();
          }
        });
      });
    });
  }

  /// Interleaving the upper rows with the lower ones, once for each bit of the side, transposes
  /// them.
  void in_registers(const Value<Index>& y, const Value<Index>& x) const {
    constexpr int side = lanes_of<T>;
    std::vector<Value<Vec<T, side>>> rows;
    for (int k = 0; k < side; ++k) rows.push_back(let("row", load<side>(a, y + k, x)));
    for (int bit = 1; bit < side; bit *= 2) {
      std::vector<Value<Vec<T, side>>> next;
      for (int k = 0; k < side; ++k) {
        next.push_back(let("mixed", vector_of<T, side>([&](int lane) {
                             return rows[k / 2 + lane % 2 * side / 2].lane(k % 2 * side / 2 +
                                                                           lane / 2);
                           })));
      }
      rows.swap(next);
    }
    for (int k = 0; k < side; ++k) store(at, x + k, y, rows[k]);
  }
};

/// Groups with adjacent ids write adjacent memory, which matters more than what they read.
template <Element T>
auto transpose_blocks(TransposeTuning tuning) {
  const auto body = [&](Group& g, const In<T, 2>& a, const Out<T, 2>& at) {
    const auto [rows, columns] = tuning.block;
    g.launch(groups(ceil_div(a.extent(0), rows), ceil_div(a.extent(1), columns)),
             items(tuning.items));
    g.require(at.extent(0) == a.extent(1) && at.extent(1) == a.extent(0));
    const BlockTranspose<T> block{g, a, at, tuning.block};
    tuning.items == 1 ? block.serially() : block.together();
  };
  return kernel("transpose_blocks", in<T, 2>("a"), out<T, 2>("at"), body);
}

}  // namespace phasecl::algorithms
