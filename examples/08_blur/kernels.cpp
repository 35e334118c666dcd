// Lesson 8: a tile with a halo, for an image of any size.
#include <array>
#include <cstdint>
#include <phasecl/phasecl.hpp>
using namespace phasecl;

using Pixel = Vec<std::uint8_t, 4>;
using Float4 = Vec<float, 4>;

constexpr int tile_size = 16;
constexpr int radius = 4;
constexpr int with_halo = tile_size + 2 * radius;
constexpr std::array<float, 2 * radius + 1> weights = {1, 8, 28, 56, 70, 56, 28, 8, 1};

// Host loops unroll, and host functions are inlined.
Value<Float4> weighted_mean(const auto& sample) {
  auto sum = var<Float4>("sum", vec(0.0f, 0.0f, 0.0f, 0.0f));
  for (int k = 0; k <= 2 * radius; ++k) sum += sample(k) * (weights[k] / 256);
  return let(sum);
}

inline const auto blur = kernel(
    "blur", in<Pixel, 2>("image"), out<Pixel, 2>("blurred"),
    [](Group& g, auto image, auto blurred) {
      auto height = image.extent(0);
      auto width = image.extent(1);
      g.launch(
          groups(ceil_div(width, tile_size), ceil_div(height, tile_size)),
          items(tile_size, tile_size));
      g.require(blurred.extent(0) == height && blurred.extent(1) == width);
      auto tile = g.local<Float4>("tile", with_halo, with_halo);
      auto rows = g.local<Float4>("rows", with_halo, tile_size);

      // Edge pixels repeat outwards. Colours are weighted by alpha, so hidden ones do not leak.
      g.phase([&](Item i) {
        loop(range(i, with_halo * with_halo, g.size()), [&](auto k) {
          auto y = let("y", clamp(g.id(1) * tile_size + k / with_halo - radius, 0, height - 1));
          auto x = let("x", clamp(g.id(0) * tile_size + k % with_halo - radius, 0, width - 1));
          auto pixel = let("pixel", cast<Float4>(image(y, x)));
          tile(k / with_halo, k % with_halo) =
              vec(pixel.x(), pixel.y(), pixel.z(), 1.0f) * pixel.w();
        });
      });
      g.phase([&](Item i) {
        loop(range(i.y, with_halo, tile_size), [&](auto y) {
          rows(y, i.x) = weighted_mean([&](int k) { return tile(y, i.x + k); });
        });
      });
      g.phase([&](Item i) {
        when(i.global(1) < height && i.global(0) < width, [&] {
          auto mean = weighted_mean([&](int k) { return rows(i.y + k, i.x); });
          auto colour = let("colour", mean / max(mean.w(), 1e-6f));
          blurred(i.global(1), i.global(0)) =
              cast<Pixel>(vec(colour.x(), colour.y(), colour.z(), mean.w()) + 0.5f);
        });
      });
    });
PHASECL_EXPORT(blur);
