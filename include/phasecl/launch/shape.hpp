#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <phasecl/launch/message.hpp>
#include <phasecl/target.hpp>

namespace phasecl {

inline constexpr int max_rank = 3;

/// A buffer's extents, the slowest axis first. A size converts to a `BufferShape<1>`.
template <int Rank>
requires(Rank >= 1 && Rank <= max_rank) struct BufferShape {
  std::array<std::int64_t, Rank> extents{};

  template <std::integral... Extent>
  requires(sizeof...(Extent) == Rank) BufferShape(Extent... extent) : extents{checked(extent)...} {}

  bool operator==(const BufferShape&) const = default;

 private:
  static std::int64_t checked(std::integral auto extent) {
    if (std::cmp_less(+extent, 0) || std::cmp_greater(+extent, size_limit)) {
      launch::refuse("a buffer's extent must be from 0 to 2^40, but is ", +extent);
    }
    return static_cast<std::int64_t>(extent);
  }
};

template <std::integral... Extent>
BufferShape<sizeof...(Extent)> shape(Extent... extent) {
  return {extent...};
}

namespace launch {

/// Such as "3 x 4".
inline std::string shape_text(std::span<const std::int64_t> extents) {
  std::string text;
  for (const std::int64_t extent : extents) text += join(text.empty() ? "" : " x ", extent);
  return text;
}

/// The product of numbers that are not negative, or `size_limit + 1` if it is more than the limit.
inline std::int64_t limited_product(std::span<const std::int64_t> factors) {
  std::int64_t product = 1;
  for (const std::int64_t factor : factors) {
    if (__builtin_mul_overflow(product, factor, &product) || product > size_limit) {
      product = size_limit + 1;
    }
  }
  return product;
}

}  // namespace launch
}  // namespace phasecl
