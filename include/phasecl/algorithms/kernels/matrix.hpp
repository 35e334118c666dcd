#pragma once

#include <concepts>
#include <optional>
#include <string>

#include <phasecl/algorithms/kernels/tile.hpp>

// The parts that the kernels for `c = a b` share. GPUs move matrices in quads: four adjacent
// elements of a row, starting at a multiple of four.
namespace phasecl::algorithms {

template <std::floating_point T>
using Quad = Vec<T, 4>;

/// Whether the rows of `a`, and those of `b` and `c`, are made of whole quads.
struct WholeQuads {
  bool a = false;
  bool b = false;

  std::string name() const { return std::string(a ? "a" : "") + (b ? "b" : ""); }
};

template <std::floating_point T>
struct Factor : In<T, 2> {
  bool whole_quads;

  /// Zero beyond the matrix.
  Value<Quad<T>> load_quad(const Value<Index>& row, const Value<Index>& column) const {
    const In<T, 2>& matrix = *this;
    if (whole_quads) {
      return select(row < matrix.extent(0) && column < matrix.extent(1),
                    load<4>(matrix, row, column), 0);
    }
    return vector_of<T, 4>([&](int k) { return matrix.at_or(row, column + k, 0); });
  }

  /// Beyond the matrix, its edge repeats. This takes no branch.
  Value<Quad<T>> nearest_quad(const Value<Index>& row, const Value<Index>& column) const {
    const In<T, 2>& matrix = *this;
    const auto y = min(row, matrix.extent(0) - 1);
    if (whole_quads) return load<4>(matrix, y, min(column, matrix.extent(1) - 4));
    return vector_of<T, 4>([&](int k) { return matrix(y, min(column + k, matrix.extent(1) - 1)); });
  }
};

/// The matrices, and the corner of the group's block. `c` is a stack of results, one for each
/// slice of the sums; mostly there is just one.
template <std::floating_point T>
struct Product {
  Factor<T> a;
  Factor<T> b;
  Out<T, 2> c;
  Value<Index> slice;
  Value<Index> top;
  Value<Index> left;

  /// Stores as much as lies inside the result, at a position in the group's block.
  void store_quad(const Value<Index>& down, const Value<Index>& across,
                  const Value<Quad<T>>& quad) const {
    const auto row = slice * a.extent(0) + top + down, column = left + across;
    const auto is_inside = [&](int k) {
      return top + down < a.extent(0) && column + k < c.extent(1);
    };
    if (b.whole_quads) return when(is_inside(0), [&] { store(c, row, column, quad); });
    for (int k = 0; k < 4; ++k) when(is_inside(k), [&] { c(row, column + k) = quad.lane(k); });
  }
};

/// Launches a group for each block of each slice's result.
template <std::floating_point T>
Product<T> launch_product(const Group& g, const In<T, 2>& a, const In<T, 2>& b, const Out<T, 2>& c,
                          Block block, int group_size, WholeQuads whole_quads,
                          const std::optional<Value<Index>>& slices = {}) {
  g.launch(groups(ceil_div(a.extent(0), block.rows), ceil_div(c.extent(1), block.columns),
                  slices.value_or(1)),
           items(group_size));
  g.require(c.extent(0) == slices.value_or(1) * a.extent(0) && a.extent(1) == b.extent(0) &&
            b.extent(1) == c.extent(1));
  if (whole_quads.a) g.require(a.extent(1) % 4 == 0);
  if (whole_quads.b) g.require(b.extent(1) % 4 == 0 && c.extent(1) % 4 == 0);
  return {{a, whole_quads.a},
          {b, whole_quads.b},
          c,
          slices ? g.id(2) : Value<Index>(0),
          let("top", g.id(0) * block.rows),
          let("left", g.id(1) * block.columns)};
}

}  // namespace phasecl::algorithms
