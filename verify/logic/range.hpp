#pragma once

#include <algorithm>

#include <phasecl/ir/type.hpp>

namespace phasecl::logic {

using Int = __int128;

constexpr Int two_to(int exponent) { return Int{1} << exponent; }

/// A bound at or past this is no bound.
inline constexpr Int infinity = two_to(125);

constexpr Int magnitude(Int a) { return a < 0 ? -a : a; }
constexpr Int floor_div(Int a, Int b) { return a / b - (a % b < 0 ? 1 : 0); }  // b > 0
constexpr Int floor_mod(Int a, Int b) { return a - b * floor_div(a, b); }

constexpr Int gcd(Int a, Int b) { return b == 0 ? magnitude(a) : gcd(b, a % b); }

constexpr int bit_length(Int a) { return a <= 0 ? 0 : 1 + bit_length(a >> 1); }

inline Int saturating_product(Int a, Int b) {
  Int product = 0;
  const bool overflows = __builtin_mul_overflow(a, b, &product);
  if (overflows || product >= infinity || product <= -infinity) {
    return (a < 0) == (b < 0) ? infinity : -infinity;
  }
  return product;
}

/// The integers from `low` to `high`.
struct Range {
  Int low = -infinity;
  Int high = infinity;

  bool operator==(const Range&) const = default;
  bool contains(Range other) const { return low <= other.low && other.high <= high; }
  bool is_finite() const { return low > -infinity && high < infinity; }
  Int size() const { return high - low + 1; }
};

inline Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
inline Range meet(Range a, Range b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

inline Range operator+(Range a, Range b) {
  const bool has_low = a.low > -infinity && b.low > -infinity;
  const bool has_high = a.high < infinity && b.high < infinity;
  return {has_low ? std::clamp(a.low + b.low, -infinity, infinity - 1) : -infinity,
          has_high ? std::clamp(a.high + b.high, 1 - infinity, infinity) : infinity};
}

inline Range operator*(Range a, Range b) {
  const auto [low, high] =
      std::minmax({saturating_product(a.low, b.low), saturating_product(a.low, b.high),
                   saturating_product(a.high, b.low), saturating_product(a.high, b.high)});
  return {std::min(low, infinity - 1), std::max(high, 1 - infinity)};
}

/// The values of a type. A float stands as its bits.
constexpr Range range_of(ir::Scalar type) {
  if (type == ir::Scalar::boolean) return {0, 1};
  const int bits = ir::bits_of(type);
  if (ir::is_unsigned(type) || ir::is_float(type)) return {0, two_to(bits) - 1};
  return {-two_to(bits - 1), two_to(bits - 1) - 1};
}

}  // namespace phasecl::logic
