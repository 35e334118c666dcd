#pragma once

#include <cstdint>

#include <phasecl/group/subgroup.hpp>

namespace phasecl {

/// A float's sign, exponent and first ten bits of mantissa: the TF32 format.
inline constexpr std::uint32_t tf32_mask = 0xffffe000;

/// Each sub-group works out `a b + c`, on NVIDIA in the tensor cores. Of `a` and `b`, only the bits
/// of `tf32_mask` count. With r = lane / 4 and t = lane % 4, a lane holds these elements:
///
///     a, 16 x 8:                 (r, t)   (r + 8, t)   (r, t + 4)   (r + 8, t + 4)
///     b, 8 x 8:                  (t, r)   (t + 4, r)
///     c and the result, 16 x 8:  (r, 2t)  (r, 2t + 1)  (r + 8, 2t)  (r + 8, 2t + 1)
inline PerItem<Vec<float, 4>> subgroup_tile_product(const Group& g, const PerItem<Vec<float, 4>>& a,
                                                    const PerItem<Vec<float, 2>>& b,
                                                    const PerItem<Vec<float, 4>>& c) {
  detail::require_whole_subgroups(g);
  const auto product = g.per_item<Vec<float, 4>>("product", 0);
  const auto by_primitive = [&] {
    g.primitive(ir::PrimitiveOp::tile_product,
                [&](const Item&) { return operands(product, a, b, c); });
  };
  detail::in_two_forms(g, by_primitive, [&] {
    using Bits = Vec<std::uint32_t, 4>;
    const auto tf32 = [](const auto& v) { return as<Vec<float, 4>>(as<Bits>(v) & tf32_mask); };
    const auto all_a = detail::share_by_lane(g, a);
    const auto all_b = detail::share_by_lane(g, b);
    g.phase([&](Item i) {
      product = c;
      loop(range(4), [&](auto k) {
        const auto rows = let("rows", all_a(i / subgroup_size, i % subgroup_size / 4 * 4 + k));
        const auto even = let("even", all_b(i / subgroup_size, i % 4 * 8 + k));
        const auto odd = let("odd", all_b(i / subgroup_size, i % 4 * 8 + 4 + k));
        for (int half = 0; half < 2; ++half) {
          const auto upper = rows.lane(2 * half), lower = rows.lane(2 * half + 1);
          const auto left = even.lane(half), right = odd.lane(half);
          product = fma(tf32(vec(upper, upper, lower, lower)), tf32(vec(left, right, left, right)),
                        product);
        }
      });
    });
  });
  return product;
}

}  // namespace phasecl
