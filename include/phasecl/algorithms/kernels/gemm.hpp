#pragma once

#include <cstdint>
#include <vector>

#include <phasecl/algorithms/kernels/matrix.hpp>

namespace phasecl::algorithms {

/// A block of a matrix on its way to local memory. It waits in the items' registers, so that the
/// next one loads while this one is multiplied.
template <std::floating_point T>
class Prefetch {
 public:
  Prefetch(const Group& g, const Factor<T>& matrix, Block block)
      : matrix_(matrix),
        quads_across_(block.columns / 4),
        rows_at_once_(g.size() / quads_across_),
        count_(block.rows / rows_at_once_),
        held_(g.per_item_array<Quad<T>>("held", count_, 0)) {}

  void fetch(const Item& i, const Value<Index>& top, const Value<Index>& left) const {
    loop(range(count_), [&](auto k) {
      held_[k] = matrix_.load_quad(top + row(i, k), left + i % quads_across_ * 4);
    });
  }

  /// Calls `put(row, number of the quad in its row, quad)` for the item's quads.
  template <class Put>
  void deliver(const Item& i, const Put& put) const {
    loop(range(count_),
         [&](auto k) { put(row(i, k), i % quads_across_, Value<Quad<T>>(held_[k])); });
  }

 private:
  Value<Index> row(const Item& i, const Value<Index>& k) const {
    return k * rows_at_once_ + i / quads_across_;
  }

  Factor<T> matrix_;
  int quads_across_;
  int rows_at_once_;
  int count_;
  PerItemArray<Quad<T>> held_;
};

/// Two tiles of quads in local memory. Doubles lie in two planes, as adjacent items reach all banks
/// only if each reads 16 bytes.
template <std::floating_point T>
class QuadTiles {
 public:
  QuadTiles(const Group& g, Block block)
      : pieces_(g.local<Piece>("b_tile", 2 * planes, block.rows, block.columns / 4)) {}

  void put(const Value<Index>& side, const Value<Index>& row, const Value<Index>& number,
           const Value<Quad<T>>& quad) const {
    for (int plane = 0; plane < planes; ++plane) {
      pieces_(side * planes + plane, row, number) =
          vector_of<T, width>([&](int k) { return quad.lane(plane * width + k); });
    }
  }

  Value<Quad<T>> at(const Value<Index>& side, const Value<Index>& row,
                    const Value<Index>& number) const {
    std::vector<Value<Piece>> pieces;
    pieces.reserve(planes);
    for (int plane = 0; plane < planes; ++plane)
      pieces.push_back(let("piece", pieces_(side * planes + plane, row, number)));
    return vector_of<T, 4>([&](int k) { return pieces[k / width].lane(k % width); });
  }

 private:
  static constexpr int width = 16 / sizeof(T), planes = 4 / width;
  using Piece = Vec<T, width>;

  Local<Piece, 3> pieces_;
};

/// One group's block, by fused multiply-adds. An item's quads of a row lie apart, so that adjacent
/// items read adjacent quads.
template <std::floating_point T>
void multiply_block(const Group& g, const Product<T>& p, const GemmTuning& tuning,
                    const Value<Index>& first_step, const Value<Index>& end_step) {
  const int rows = tuning.share.rows, quads = tuning.share.columns / 4;
  const int across = tuning.shares_across();
  const auto a_tile = g.local<T>("a_tile", 2, tuning.depth, tuning.group.rows + 4);
  const QuadTiles<T> b_tile(g, {tuning.depth, tuning.group.columns});
  const auto sums = g.per_item_array<Quad<T>>("sums", rows, quads, 0);
  const auto for_each_sum = [&](const Item& i, const auto& visit) {
    loop(range(rows), [&](auto r) {
      loop(range(quads),
           [&](auto q) { visit(sums(r, q), i / across * rows + r, q * across + i % across); });
    });
  };

  const Prefetch<T> from_a(g, p.a, {tuning.group.rows, tuning.depth});
  const Prefetch<T> from_b(g, p.b, {tuning.depth, tuning.group.columns});
  const auto fetch = [&](const Item& i, const Value<Index>& step) {
    from_a.fetch(i, p.top, step * tuning.depth);
    from_b.fetch(i, step * tuning.depth, p.left);
  };

  g.phase([&](Item i) { fetch(i, first_step); });
  loop(range(first_step, end_step), [&](auto step) {
    const auto side = let("side", step % 2);  // which leaves one barrier a step
    g.phase([&](Item i) {
      from_a.deliver(i, [&](auto row, auto number, auto quad) {
        for (int k = 0; k < 4; ++k) a_tile(side, number * 4 + k, row) = quad.lane(k);
      });
      from_b.deliver(
          i, [&](auto row, auto number, auto quad) { b_tile.put(side, row, number, quad); });
      fetch(i, step + 1);
    });
    g.phase([&](Item i) {
      loop(range(tuning.depth), [&](auto k) {
        for_each_sum(i, [&](Ref<Quad<T>>&& sum, auto row, auto number) {
          std::move(sum) = fma(a_tile(side, k, row), b_tile.at(side, k, number), sum);
        });
      });
    });
  });
  g.phase([&](Item i) {
    for_each_sum(i, [&](auto sum, auto row, auto number) { p.store_quad(row, number * 4, sum); });
  });
}

/// `c = a b`, if `redo` is empty or holds `mark`.
template <std::floating_point T>
auto gemm_blocks(GemmTuning tuning, WholeQuads whole_quads) {
  const auto body = [&](Group& g, auto a, auto b, auto c, auto redo, auto mark) {
    const auto p = launch_product(g, a, b, c, tuning.group, tuning.shares(), whole_quads);
    when(redo.at_or(0, 0, mark) == mark,
         [&] { multiply_block(g, p, tuning, 0, ceil_div(a.extent(1), tuning.depth)); });
  };
  return kernel("gemm_blocks", in<T, 2>("a"), in<T, 2>("b"), out<T, 2>("c"),
                in<std::uint64_t, 2>("redo"), value<std::uint64_t>("mark"), body);
}

/// The products of slices of `a`'s columns and `b`'s rows, each of `steps`, one below the other.
template <std::floating_point T>
auto gemm_slices(GemmTuning tuning, WholeQuads whole_quads) {
  const auto body = [&](Group& g, auto a, auto b, auto stack, auto slices, auto steps) {
    const auto p =
        launch_product<T>(g, a, b, stack, tuning.group, tuning.shares(), whole_quads, slices);
    g.require(slices <= tuning::most_gemm_slices);
    const auto first = let("first", p.slice * steps);
    multiply_block(g, p, tuning, first, first + steps);
  };
  return kernel("gemm_slices", in<T, 2>("a"), in<T, 2>("b"), out<T, 2>("stack"),
                value<Index>("slices"), value<Index>("steps"), body);
}

/// `sums` becomes the sum of the rows.
template <std::floating_point T>
auto add_rows(int group_size) {
  return kernel("add_rows", in<T, 2>("rows"), out<T>("sums"), [&](Group& g, auto rows, auto sums) {
    g.launch(groups(ceil_div(sums.size(), group_size)), items(group_size));
    g.require(rows.extent(1) == sums.size());
    g.phase([&](Item i) {
      when(i.global() < sums.size(), [&] {
        auto sum = var<T>("sum", 0);
        loop(range(rows.extent(0)), [&](auto row) { sum += rows(row, i.global()); });
        sums[i.global()] = sum;
      });
    });
  });
}

}  // namespace phasecl::algorithms
