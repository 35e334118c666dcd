#pragma once

#include <bit>
#include <cstdint>

#include <phasecl/algorithms/kernels/matrix.hpp>

namespace phasecl::algorithms {

/// One group's block of a float product, on tensor cores.
///
/// Each float is split into two TF32 numbers, and three of their four products count. The cores
/// round their sums down, so they add up only 16 terms, and plain additions do the rest. Splitting
/// spoils infinities and numbers near underflow, so a block that meets one is not reported as done.
///
/// Of a step's 16 terms, lane t of four takes 4t to 4t + 3; and of 32 columns, tile k of four takes
/// k, k + 4, ... So each lane reads and writes whole quads.
class TensorBlock {
 public:
  TensorBlock(const Group& g, const Product<float>& product, const GemmTuning& tuning)
      : g_(g), p_(product), tuning_(tuning) {}

  /// Whether the block is done.
  Value<bool> record() const {
    for_each_step(
        g_, p_, tuning_,
        [&](auto side, auto row, auto number, auto quad) { put(a_tile_(side, row, number), quad); },
        [&](auto side, auto row, auto number, auto quad) {
          put(b_tile_(side, row % 4 * 4 + row / 4, number), quad);
        },
        [&](auto side) { multiply(side); });

    const auto is_sound = g_.per_item<bool>("is_sound", true);
    g_.phase([&](Item i) {
      auto zero = var<Floats>("zero", 0);  // NaN once a sum is not finite
      loop(range(tiles_down()), [&](auto down) {
        for (int k = 0; k < 4; ++k) {
          const auto sum = [&](int tile) { return sums_(down, tile).lane(k); };
          const auto quad = let("quad", vec(sum(0), sum(1), sum(2), sum(3)));
          p_.store_quad(row(i, down) + k / 2 * 8, first_quad(i) * 4 + i % 4 * 8 + k % 2 * 4, quad);
          zero += quad * 0;
        }
      });
      is_sound = zero.x() + zero.y() + zero.z() + zero.w() == 0 &&
                 least_ >= magnitude(std::bit_cast<std::uint32_t>(least_sound_factor));
    });
    return group_all(g_, is_sound);
  }

 private:
  using Floats = Quad<float>;
  using Bits = Vec<std::uint32_t, 4>;

  /// The product of two numbers this large, or of their low halves, is far from underflow.
  static constexpr float least_sound_factor = 0x1p-48F;

  /// Orders floats by size, with zero last.
  static auto magnitude(const auto& bits) { return bits * 2U - 1U; }

  static Value<Floats> high_half(const Value<Floats>& v) {
    return as<Floats>((as<Bits>(v) + (~tf32_mask + 1) / 2) & tf32_mask);
  }

  void put(Ref<Floats>&& cell, const Value<Floats>& quad) const {
    std::move(cell) = quad;
    for (int k = 0; k < 4; ++k) least_ = min(least_, magnitude(as<std::uint32_t>(quad.lane(k))));
  }

  void multiply(const Value<Index>& side) const {
    // Both have the high halves at 0 and the low ones at 1.
    const auto a = g_.per_item_array<Floats>("a_halves", 2, 2, 0);
    const auto b = g_.per_item_array<Floats>("b_halves", 2, 4, 0);
    const auto split = [](const PerItemArray<Floats, 2>& halves, int k, const Value<Floats>& whole) {
      halves(0, k) = high_half(whole);
      halves(1, k) = whole - halves(0, k);
    };
    g_.phase([&](Item i) {
      const auto term = [&](int k) {
        return let("term", b_tile_(side, k * 4 + i % 4, first_quad(i) + i % subgroup_size / 4));
      };
      const std::array terms{term(0), term(1), term(2), term(3)};
      for (int k = 0; k < 4; ++k) {
        split(b, k, let("column", vec(terms[0].lane(k), terms[1].lane(k), terms[2].lane(k), terms[3].lane(k))));
      }
    });
    loop(range(tiles_down()), [&](auto down) {
      g_.phase([&](Item i) {
        const auto upper = let("upper", a_tile_(side, row(i, down), i % 4));
        const auto lower = let("lower", a_tile_(side, row(i, down) + 8, i % 4));
        split(a, 0, vec(upper.x(), lower.x(), upper.y(), lower.y()));
        split(a, 1, vec(upper.z(), lower.z(), upper.w(), lower.w()));
      });
      loop(range(4), [&](auto tile) { add_products(a, b, down, tile); });
    });
  }

  /// The small products come first: low times high, high times low, high times high.
  void add_products(const PerItemArray<Floats, 2>& a, const PerItemArray<Floats, 2>& b,
                    const Value<Index>& down, const Value<Index>& tile) const {
    const auto left = g_.per_item<Floats>("left", 0);
    const auto right = g_.per_item<Vec<float, 2>>("right", 0);
    const auto sum = g_.per_item<Floats>("sum", 0);
    for (int product = 0; product < 3; ++product) {
      for (int k = 0; k < 2; ++k) {
        g_.phase([&](const Item&) {
          const Value<Floats> column = b(product == 1 ? 1 : 0, tile);
          left = a(product == 0 ? 1 : 0, k);
          right = vec(column.lane(2 * k), column.lane(2 * k + 1));
        });
        const auto next = subgroup_tile_product(g_, left, right, sum);
        g_.phase([&](const Item&) { sum = next; });
      }
    }
    g_.phase([&](const Item&) { sums_(down, tile) += sum; });
  }

  int tiles_down() const { return tuning_.share.rows / 16; }

  Value<Index> row(const Item& i, const Value<Index>& down) const {
    return i / subgroup_size / tuning_.shares_across() * tuning_.share.rows + down * 16 + i % subgroup_size / 4;
  }

  Value<Index> first_quad(const Item& i) const { return i / subgroup_size % tuning_.shares_across() * 8; }

  const Group& g_;
  const Product<float>& p_;
  GemmTuning tuning_;
  Local<Floats, 3> a_tile_ = g_.local<Floats>("a_tile", 2, tuning_.group.rows, 4);
  // Two more quads a row put four adjacent rows in different banks.
  Local<Floats, 3> b_tile_ = g_.local<Floats>("b_tile", 2, 16, tuning_.group.columns / 4 + 2);
  PerItemArray<Floats, 2> sums_ = g_.per_item_array<Floats>("sums", tiles_down(), 4, 0);
  PerItem<std::uint32_t> least_ = g_.per_item<std::uint32_t>("least", ~std::uint32_t{0});
};

/// `c = a b` in the blocks that it marks in `done`. A step has 16 terms, and a share 32 columns.
inline auto gemm_tensor(GemmTuning tuning, bool whole_quads) {
  return kernel("gemm_tensor", in<float, 2>("a"), in<float, 2>("b"), out<float, 2>("c"),
                out<unsigned, 2>("done"), [&](Group& g, auto a, auto b, auto c, auto done) {
                  const auto p = launch_product(g, a, b, c, tuning.group,
                                                tuning.shares() * subgroup_size, whole_quads);
                  g.require(done.extent(0) == g.count(0) && done.extent(1) == g.count(1));
                  const auto is_done = TensorBlock(g, p, tuning).record();
                  g.once([&] { done(g.id(0), g.id(1)) = is_done; });
                });
}

}  // namespace phasecl::algorithms
