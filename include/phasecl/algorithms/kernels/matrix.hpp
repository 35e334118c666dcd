#pragma once

#include <concepts>
#include <functional>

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
      return select(row < matrix.extent(0) && column < matrix.extent(1), load<4>(matrix, row, column), 0);
    }
    const auto element = [&](int k) { return matrix.at_or(row, column + k, 0); };
    return vec(element(0), element(1), element(2), element(3));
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
  return {a, b, c, whole_quads, let("top", g.id(0) * block.rows), let("left", g.id(1) * block.columns)};
}

/// A block of a matrix on its way to local memory. It waits in the items' registers, so that the
/// next one loads while this one is multiplied.
template <std::floating_point T>
class Prefetch {
 public:
  Prefetch(const Group& g, const Product<T>& product, const In<T, 2>& matrix, Block block)
      : product_(product),
        matrix_(matrix),
        quads_across_(block.columns / 4),
        rows_at_once_(g.size() / quads_across_),
        count_(block.rows / rows_at_once_),
        held_(g.per_item_array<Quad<T>>("held", count_, 0)) {}

  void fetch(const Item& i, const Value<Index>& top, const Value<Index>& left) const {
    loop(range(count_), [&](auto k) {
      held_[k] = product_.load_quad(matrix_, top + row(i, k), left + i % quads_across_ * 4);
    });
  }

  /// Calls `put(row, number of the quad in its row, quad)` for the item's quads.
  template <class Put>
  void deliver(const Item& i, const Put& put) const {
    loop(range(count_), [&](auto k) { put(row(i, k), i % quads_across_, Value<Quad<T>>(held_[k])); });
  }

 private:
  Value<Index> row(const Item& i, const Value<Index>& k) const {
    return k * rows_at_once_ + i / quads_across_;
  }

  const Product<T>& product_;
  In<T, 2> matrix_;
  int quads_across_;
  int rows_at_once_;
  int count_;
  PerItemArray<Quad<T>> held_;
};

/// Walks along the rows of `a` and the columns of `b`. In each step, `put_a` and `put_b` take
/// `(side, row, number of the quad, quad)` to local memory, and `multiply(side)` uses what they
/// put. `side` goes 0, 1, 0, ..., which leaves one barrier a step.
template <std::floating_point T, class PutA, class PutB, class Multiply>
void for_each_step(const Group& g, const Product<T>& p, const GemmTuning& tuning, const PutA& put_a,
                   const PutB& put_b, const Multiply& multiply) {
  const Prefetch<T> from_a(g, p, p.a, {tuning.group.rows, tuning.depth});
  const Prefetch<T> from_b(g, p, p.b, {tuning.depth, tuning.group.columns});
  const auto fetch = [&](const Value<Index>& step) {
    g.phase([&](Item i) {
      from_a.fetch(i, p.top, step * tuning.depth);
      from_b.fetch(i, step * tuning.depth, p.left);
    });
  };
  fetch(0);
  loop(range(ceil_div(p.a.extent(1), tuning.depth)), [&](auto step) {
    const auto side = let("side", step % 2);
    g.phase([&](Item i) {
      from_a.deliver(i, std::bind_front(put_a, side));
      from_b.deliver(i, std::bind_front(put_b, side));
    });
    fetch(step + 1);
    multiply(side);
  });
}

}  // namespace phasecl::algorithms
