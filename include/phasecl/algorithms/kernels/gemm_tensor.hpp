#pragma once

#include <cstdint>

#include <phasecl/algorithms/kernels/matrix.hpp>

namespace phasecl::algorithms {

/// One group's block of a float product, on tensor cores.
///
/// Each float is split into two TF32 numbers, and three of their four products count. The cores
/// round their sums toward zero, so they add up only a step of 16 terms, and plain additions do the
/// rest. Splitting spoils infinities and numbers near underflow, so those are looked for.
///
/// Each sub-group has all rows of 32 columns, in tiles of 16 x 8. It splits its columns of `b` by
/// itself, and its part of `a` for all. Of a step's terms, lane t of four takes 4t to 4t + 3; and
/// of the columns, tile k of four takes k, k + 4, ... So each lane reads and writes whole quads.
class TensorBlock {
 public:
  static constexpr int tile_rows = 16;
  static constexpr int step_terms = 16;

  TensorBlock(const Group& g, const Product<float>& product, int rows)
      : g_(g), p_(product), tiles_down_(rows / tile_rows) {}

  /// Whether each item has found nothing that spoils the product.
  PerItem<bool> record() const {
    fetch(0);
    loop(range(ceil_div(p_.a.extent(1), step_terms)), [&](auto step) {
      split(step);
      fetch(step + 1);
      loop(range(tiles_down_), [&](auto down) { multiply(step % 2, down); });
    });
    const auto is_sound = g_.per_item<bool>("is_sound", true);
    g_.phase([&](Item i) {
      is_sound = store_sums(i);
      for (const Factor<float>& factor : {p_.a, p_.b}) {
        const auto has_tiny = finds_tiny(i, factor);
        is_sound = is_sound && !has_tiny;
      }
    });
    return is_sound;
  }

 private:
  using Floats = Quad<float>;
  enum Half : std::uint8_t { high, low };

  /// The product of two numbers this large, or of their low halves, is far from underflow.
  static constexpr float least_sound_factor = 0x1p-48F;

  /// Orders floats by size, with zero last.
  static Value<std::uint32_t> magnitude(const Value<float>& v) {
    return as<std::uint32_t>(v) * 2U - 1U;
  }

  void fetch(const Value<Index>& step) const {
    g_.phase([&](Item i) {
      const auto term = let("term", first_term(i, step));
      for (int k = 0; k < 2 * own_tiles(); ++k) {
        next_a_[k] = p_.a.nearest_quad(p_.top + row(i, own_tile(i, k / 2)) + k % 2 * 8, term);
      }
      for (int k = 0; k < 4; ++k) {
        next_b_[k] = p_.b.nearest_quad(term + k, p_.left + first_column(i) + lane(i) / 4 * 4);
      }
    });
  }

  /// Terms past the last repeat it, so those of `b` become zero here.
  void split(const Value<Index>& step) const {
    const auto side = let("side", step % 2);
    const auto halve = [&](const Value<Floats>& quad, const auto& place_of) {
      const auto whole = let("whole", quad);
      const auto rounded = as<Vec<std::uint32_t, 4>>(whole) + (~tf32_mask + 1) / 2;
      const auto high_half = let("high", as<Floats>(rounded & tf32_mask));
      place_of(high) = high_half;
      place_of(low) = whole - high_half;
    };
    g_.phase([&](Item i) {
      for (int k = 0; k < 2 * own_tiles(); ++k) {
        halve(
            vector_of<float, 4>(
                [&](int at) { return next_a_[k / 2 * 2 + at % 2].lane(k % 2 * 2 + at / 2); }),
            [&](int half) { return a_(side, own_tile(i, k / 2) * 4 + half * 2 + k % 2, lane(i)); });
      }
      const auto terms_left = let("terms_left", p_.a.extent(1) - first_term(i, step));
      for (int k = 0; k < 4; ++k) next_b_[k] = select(k < terms_left, next_b_[k], 0);
      for (int tile = 0; tile < 4; ++tile) {
        halve(vector_of<float, 4>([&](int term) { return next_b_[term].lane(tile); }),
              [&](int half) { return b_(half, tile); });
      }
    });
  }

  void multiply(const Value<Index>& side, const Value<Index>& down) const {
    const auto left = g_.per_item<Floats>("left", 0);
    const auto right = g_.per_item<Vec<float, 2>>("right", 0);
    const auto partial = g_.per_item_array<Floats>("partial", 4, 0);
    const auto sum = g_.per_item<Floats>("sum", 0);
    const auto add_product = [&](Half of_a, Half of_b, int k) {
      g_.phase([&](Item i) { left = a_(side, down * 4 + of_a * 2 + k, lane(i)); });
      loop(range(4), [&](auto tile) {
        g_.phase([&](const Item&) {
          right = vec(b_(of_b, tile).lane(2 * k), b_(of_b, tile).lane(2 * k + 1));
          sum = partial[tile];
        });
        const auto next = subgroup_tile_product(g_, left, right, sum);
        g_.phase([&](const Item&) { partial[tile] = next; });
      });
    };
    // The small products come first, so that only the last two are rounded at full size.
    for (int k = 0; k < 2; ++k) add_product(low, high, k);
    for (int k = 0; k < 2; ++k) add_product(high, low, k);
    for (int k = 0; k < 2; ++k) add_product(high, high, k);
    g_.phase([&](const Item&) {
      loop(range(4), [&](auto tile) { sums_(down, tile) += partial[tile]; });
    });
  }

  /// Whether they are all finite.
  Value<bool> store_sums(const Item& i) const {
    auto zero = var<Floats>("zero", 0);  // NaN once a sum is not finite
    loop(range(tiles_down_), [&](auto down) {
      for (int k = 0; k < 4; ++k) {
        const auto quad =
            let("quad", vector_of<float, 4>([&](int tile) { return sums_(down, tile).lane(k); }));
        p_.store_quad(row(i, down) + k / 2 * 8, first_column(i) + i % 4 * 8 + k % 2 * 4, quad);
        zero += quad * 0;
      }
    });
    return dot(zero, zero) == 0;
  }

  /// The launch's items share out the search, which is cheaper than a test at every use.
  Value<bool> finds_tiny(const Item& i, const Factor<float>& matrix) const {
    constexpr int rows = 8, columns = 4 * subgroup_size;
    const int band = rows * g_.size() / subgroup_size;
    auto least = var<std::uint32_t>("least", ~std::uint32_t{0});
    loop(range(g_.id(1) * columns + lane(i) * 4, matrix.extent(1), g_.count(1) * columns),
         [&](auto x) {
           loop(range(g_.id(0) * band + i / subgroup_size * rows, matrix.extent(0),
                      g_.count(0) * band),
                [&](auto y) {
                  loop(range(rows), [&](auto down) {
                    const auto quad = let("quad", matrix.nearest_quad(y + down, x));
                    for (int k = 0; k < 4; ++k) least = min(least, magnitude(quad.lane(k)));
                  });
                });
         });
    return least < magnitude(least_sound_factor);
  }

  static Value<Index> lane(const Item& i) { return i % subgroup_size; }
  static Value<Index> first_term(const Item& i, const Value<Index>& step) {
    return step * step_terms + i % 4 * 4;
  }
  static Value<Index> first_column(const Item& i) { return i / subgroup_size * subgroup_size; }
  static Value<Index> row(const Item& i, const Value<Index>& down) {
    return down * tile_rows + lane(i) / 4;
  }

  /// The tiles of `a` that a sub-group splits.
  int own_tiles() const { return tiles_down_ * subgroup_size / g_.size(); }
  Value<Index> own_tile(const Item& i, int k) const { return i / subgroup_size * own_tiles() + k; }

  const Group& g_;
  const Product<float>& p_;
  int tiles_down_;
  PerItemArray<Floats> next_a_ = g_.per_item_array<Floats>("next_a", 2 * own_tiles(), 0);
  PerItemArray<Floats> next_b_ = g_.per_item_array<Floats>("next_b", 4, 0);
  // By side; by tile, half and 8 terms; and by lane.
  Local<Floats, 3> a_ = g_.local<Floats>("a_halves", 2, tiles_down_ * 4, subgroup_size);
  PerItemArray<Floats, 2> b_ = g_.per_item_array<Floats>("b_halves", 2, 4, 0);
  PerItemArray<Floats, 2> sums_ = g_.per_item_array<Floats>("sums", tiles_down_, 4, 0);
};

/// `c = a b`, unless it sets `redo(0, 0)` to `mark`. A group has an item for each column.
inline auto gemm_tensor(Block block, WholeQuads whole_quads) {
  const auto body = [&](Group& g, auto a, auto b, auto c, auto redo, auto mark) {
    const auto p = launch_product(g, a, b, c, block, block.columns, whole_quads);
    g.require(a.extent(1) > 0 && redo.extent(0) == 1 && redo.extent(1) == 1);
    const auto is_sound = TensorBlock(g, p, block.rows).record();
    g.phase([&](const Item&) { when(!is_sound, [&] { atomic_store(redo(0, 0), mark); }); });
  };
  return kernel("gemm_tensor", in<float, 2>("a"), in<float, 2>("b"), out<float, 2>("c"),
                out<std::uint64_t, 2>("redo"), value<std::uint64_t>("mark"), body);
}

}  // namespace phasecl::algorithms
