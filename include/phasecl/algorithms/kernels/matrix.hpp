#pragma once

#include <concepts>

#include <phasecl/algorithms/kernels/tile.hpp>

// The parts that the kernels for `c = a b` share. GPUs move matrices in quads: four adjacent
// elements of a row, starting at a multiple of four.
namespace phasecl::algorithms {

template <std::floating_point T>
using Quad = Vec<T, 4>;

/// The matrices, and the corner of the group's block of `c`.
template <std::floating_point T>
struct Product {
  In<T, 2> a;
  In<T, 2> b;
  Out<T, 2> c;
  bool whole_quads;  // in every row of all three
  Value<Index> top;
  Value<Index> left;

  /// Zero beyond the matrix.
  Value<Quad<T>> load_quad(const In<T, 2>& matrix, const Value<Index>& row,
                           const Value<Index>& column) const {
    if (whole_quads) {
      return select(row < matrix.extent(0) && column < matrix.extent(1),
                    load<4>(matrix, row, column), 0);
    }
    return vector_of<T, 4>([&](int k) { return matrix.at_or(row, column + k, 0); });
  }

  /// Beyond the matrix, its edge repeats. This takes no branch.
  Value<Quad<T>> nearest_quad(const In<T, 2>& matrix, const Value<Index>& row,
                              const Value<Index>& column) const {
    const auto y = min(row, matrix.extent(0) - 1);
    if (whole_quads) return load<4>(matrix, y, min(column, matrix.extent(1) - 4));
    return vector_of<T, 4>([&](int k) { return matrix(y, min(column + k, matrix.extent(1) - 1)); });
  }

  /// Stores as much as lies inside `c`, at a position in the group's block.
  void store_quad(const Value<Index>& down, const Value<Index>& across,
                  const Value<Quad<T>>& quad) const {
    const auto row = top + down, column = left + across;
    const auto is_inside = [&](int k) { return row < c.extent(0) && column + k < c.extent(1); };
    if (whole_quads) return when(is_inside(0), [&] { store(c, row, column, quad); });
    for (int k = 0; k < 4; ++k) when(is_inside(k), [&] { c(row, column + k) = quad.lane(k); });
  }
};

/// Launches a group for each block of `c`.
template <std::floating_point T>
Product<T> launch_product(const Group& g, const In<T, 2>& a, const In<T, 2>& b, const Out<T, 2>& c,
                          Block block, int group_size, bool whole_quads) {
  g.launch(groups(ceil_div(c.extent(0), block.rows), ceil_div(c.extent(1), block.columns)),
           items(group_size));
  g.require(a.extent(0) == c.extent(0) && a.extent(1) == b.extent(0) && b.extent(1) == c.extent(1));
  if (whole_quads) {
    for (const auto& width : {a.extent(1), b.extent(1), c.extent(1)}) g.require(width % 4 == 0);
  }
  return {
      a, b, c, whole_quads, let("top", g.id(0) * block.rows), let("left", g.id(1) * block.columns)};
}

}  // namespace phasecl::algorithms
