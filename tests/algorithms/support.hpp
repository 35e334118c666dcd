#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include <phasecl/jit.hpp>

namespace algorithm_tests {

/// The device's own form, and the one for other devices.
inline const std::vector<phasecl::LaunchOptions> forms{{}, {.form = phasecl::Target::portable}};

/// Around the edges of every form's tiles, and enough for three levels of portable ones.
inline const std::vector<std::size_t> sizes{0,    1,    2,       63,      1009,    2944,     2945,
                                            8064, 8065, 131'072, 131'073, 400'009, 1'100'003};

/// Any bits.
template <std::integral T>
std::vector<T> random_integers(std::size_t size) {
  std::mt19937_64 random(size);
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(random());
  return values;
}

/// From -1 to 1.
template <std::floating_point T>
std::vector<T> random_reals(std::size_t size, unsigned seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(std::int64_t(random())) * T(0x1p-63);
  return values;
}

/// The map x -> scale x + shift.
struct Affine {
  BOOST_HANA_DEFINE_STRUCT(Affine, (std::uint32_t, scale), (std::uint64_t, shift));
  bool operator==(const Affine&) const = default;
};

inline constexpr Affine unchanged{1, 0};

/// One map after the other: associative, but it does not commute.
struct Then {
  Affine operator()(const Affine& a, const Affine& b) const {
    return {a.scale * b.scale, (a.shift * b.scale + b.shift) & 0xffffffff};
  }
  auto operator()(const phasecl::Value<Affine>& a, const phasecl::Value<Affine>& b) const {
    const auto scale = [](const auto& map) { return field(map, &Affine::scale); };
    const auto shift = [](const auto& map) { return field(map, &Affine::shift); };
    return phasecl::make<Affine>(scale(a) * scale(b),
                                 (shift(a) * scale(b) + shift(b)) & 0xffffffff);
  }
};

inline std::vector<Affine> random_maps(std::size_t size) {
  std::vector<Affine> maps;
  for (const std::uint64_t bits : random_integers<std::uint64_t>(size)) {
    maps.push_back({std::uint32_t(bits) | 1, bits >> 32});
  }
  return maps;
}

}  // namespace algorithm_tests
