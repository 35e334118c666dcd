#pragma once

#include <array>
#include <bit>

#include <phasecl/algorithms/kernels/tile.hpp>

namespace phasecl::algorithms {

template <ElementType T>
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
template <ElementType T>
struct BlockTranspose {
  /// A CPU goes by squares whose rows are cache lines. A power of two, so it divides a block.
  static constexpr int side = std::bit_floor(unsigned{lanes_of<T>});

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

  void serially() const {
    if constexpr (NumberType<T>) {
      const auto rows = g.per_item_array<Vec<T, side>>("rows", 2, side, 0);
      for_each_square([&](auto y, auto x) {
        when(
            y + side <= a.extent(0) && x + side <= a.extent(1), [&] { in_registers(rows, y, x); },
            [&] { one_by_one(y, x); });
      });
    } else {
      for_each_square([&](auto y, auto x) { one_by_one(y, x); });
    }
  }

  void for_each_square(const auto& visit) const {
    g.once([&] {
      loop(range(left, min(left + size.columns, a.extent(1)), side), [&](auto x) {
        loop(range(top, min(top + size.rows, a.extent(0)), side), [&](auto y) { visit(y, x); });
      });
    });
  }

  void one_by_one(const Value<Index>& y, const Value<Index>& x) const {
    loop(range(x, min(x + side, a.extent(1))), [&](auto column) {
      loop(range(y, min(y + side, a.extent(0))),
           [&](auto row) { at(column, row) = a(row, column); });
    });
  }

  /// Interleaving the upper rows with the lower ones, once for each bit of the side, transposes
  /// them.
  template <VectorType Row>
  void in_registers(const PerItemArray<Row, 2>& rows, const Value<Index>& y,
                    const Value<Index>& x) const {
    constexpr int half = side / 2;
    int from = 0;
    loop(range(side), [&](auto k) { rows(from, k) = load<side>(a, y + k, x); });
    for (int bit = 1; bit < side; bit *= 2, from = 1 - from) {
      loop(range(half), [&](auto k) {
        const std::array pair{let("upper", rows(from, k)), let("lower", rows(from, k + half))};
        for (int part = 0; part < 2; ++part) {
          rows(1 - from, 2 * k + part) = vector_of<T, side>(
              [&](int lane) { return pair[lane % 2].lane(part * half + lane / 2); });
        }
      });
    }
    loop(range(side), [&](auto k) { store(at, x + k, y, rows(from, k)); });
  }
};

/// Groups with adjacent ids write adjacent memory, which matters more than what they read.
template <ElementType T>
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
