#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

constexpr int stencil_radius = 3;

/// The first items also load the halo.
auto stencil_1d() {
  return kernel("stencil_1d", in<float>("x"), out<float>("y"), [](Group& g, auto x, auto y) {
    const int radius = stencil_radius;
    g.launch(groups(ceil_div(x.size(), 256)), items(256));
    g.require(y.size() == x.size());
    auto tile = g.local<float>("tile", 256 + 2 * radius);
    g.phase([&](Item i) {
      tile[i + radius] = x.at_or(i.global(), 0);
      when(i < radius, [&] {
        tile[i] = x.at_or(i.global() - radius, 0);
        tile[i + radius + 256] = x.at_or(i.global() + 256, 0);
      });
    });
    g.phase([&](Item i) {
      auto sum = var<float>("sum", 0);
      loop(range(-radius, radius + 1), [&](auto d) { sum += tile[i + radius + d]; });
      when(i.global() < y.size(), [&] { y[i.global()] = sum; });
    });
  });
}

/// A 3 x 3 box, whose 18 x 18 tile the items load together.
auto stencil_2d() {
  return kernel("stencil_2d", in<float, 2>("a"), out<float, 2>("b"), [](Group& g, auto a, auto b) {
    g.launch(groups(ceil_div(a.extent(1), 16), ceil_div(a.extent(0), 16)), items(16, 16));
    g.require(b.extent(0) == a.extent(0) && b.extent(1) == a.extent(1));
    auto tile = g.local<float>("tile", 18, 18);
    g.phase([&](Item i) {
      loop(range(i, 18 * 18, g.size()), [&](auto k) {
        tile(k / 18, k % 18) = a.at_or(g.id(1) * 16 + k / 18 - 1, g.id(0) * 16 + k % 18 - 1, 0);
      });
    });
    g.phase([&](Item i) {
      auto sum = var<float>("sum", 0);
      for (int dy = 0; dy < 3; ++dy) {
        for (int dx = 0; dx < 3; ++dx) sum += tile(i.y + dy, i.x + dx);
      }
      when(i.global(1) < b.extent(0) && i.global(0) < b.extent(1),
           [&] { b(i.global(1), i.global(0)) = sum; });
    });
  });
}

/// Five points on a flat buffer. The items at the tile's edges load the halo, but not its corners.
auto laplace_flat() {
  return kernel("laplace_flat", in<float>("a"), out<float>("b"), value<Index>("height"),
                value<Index>("width"), [](Group& g, auto a, auto b, auto height, auto width) {
                  g.launch(groups(ceil_div(width, 16), ceil_div(height, 16)), items(16, 16));
                  g.require(a.size() == width * height && b.size() == width * height);
                  auto tile = g.local<float>("tile", 18, 18);
                  const auto pixel = [&](auto y, auto x) {
                    return a[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
                  };
                  g.phase([&](Item i) {
                    auto x = let("x", i.global(0));
                    auto y = let("y", i.global(1));
                    tile(i.y + 1, i.x + 1) = pixel(y, x);
                    when(i.x == 0, [&] { tile(i.y + 1, 0) = pixel(y, x - 1); });
                    when(i.x == 15, [&] { tile(i.y + 1, 17) = pixel(y, x + 1); });
                    when(i.y == 0, [&] { tile(0, i.x + 1) = pixel(y - 1, x); });
                    when(i.y == 15, [&] { tile(17, i.x + 1) = pixel(y + 1, x); });
                  });
                  g.phase([&](Item i) {
                    when(i.global(0) < width && i.global(1) < height, [&] {
                      b[i.global(1) * width + i.global(0)] =
                          tile(i.y, i.x + 1) + tile(i.y + 2, i.x + 1) + tile(i.y + 1, i.x) +
                          tile(i.y + 1, i.x + 2) - 4 * tile(i.y + 1, i.x + 1);
                    });
                  });
                });
}

auto stencil_3d() {
  return kernel("stencil_3d", in<float, 3>("a"), out<float, 3>("b"), [](Group& g, auto a, auto b) {
    g.launch(groups(ceil_div(a.extent(2), 8), ceil_div(a.extent(1), 4), ceil_div(a.extent(0), 4)),
             items(8, 4, 4));
    for (int axis = 0; axis < 3; ++axis) g.require(b.extent(axis) == a.extent(axis));
    auto tile = g.local<float>("tile", 6, 6, 10);
    g.phase([&](Item i) {
      loop(range(i.z, 6, 4), [&](auto z) {
        loop(range(i.y, 6, 4), [&](auto y) {
          loop(range(i.x, 10, 8), [&](auto x) {
            tile(z, y, x) =
                a.at_or(g.id(2) * 4 + z - 1, g.id(1) * 4 + y - 1, g.id(0) * 8 + x - 1, 0);
          });
        });
      });
    });
    g.phase([&](Item i) {
      auto x = let("x", i.x + 1);
      auto y = let("y", i.y + 1);
      auto z = let("z", i.z + 1);
      when(i.global(2) < b.extent(0) && i.global(1) < b.extent(1) && i.global(0) < b.extent(2),
           [&] {
             b(i.global(2), i.global(1), i.global(0)) =
                 tile(z - 1, y, x) + tile(z + 1, y, x) + tile(z, y - 1, x) + tile(z, y + 1, x) +
                 tile(z, y, x - 1) + tile(z, y, x + 1) - 6 * tile(z, y, x);
           });
    });
  });
}

/// Each item marches up a column of a flat volume, and leaves the faces alone.
auto stencil_3d_flat() {
  return kernel("stencil_3d_flat", in<float>("a"), out<float>("b"), value<Index>("nz"),
                value<Index>("ny"), value<Index>("nx"),
                [](Group& g, auto a, auto b, auto nz, auto ny, auto nx) {
                  g.launch(groups(ceil_div(nx, 32), ceil_div(ny, 4)), items(32, 4));
                  g.require(a.size() == nx * ny * nz && b.size() == a.size());
                  g.phase([&](Item i) {
                    auto x = let("x", i.global(0));
                    auto y = let("y", i.global(1));
                    when(x > 0 && x < nx - 1 && y > 0 && y < ny - 1, [&] {
                      loop(range(1, nz - 1), [&](auto z) {
                        auto k = let("k", (z * ny + y) * nx + x);
                        b[k] = a[k - nx * ny] + a[k + nx * ny] + a[k - nx] + a[k + nx] + a[k - 1] +
                               a[k + 1] - 6 * a[k];
                      });
                    });
                  });
                });
}

/// Each row is a rod with fixed ends; the step's parity picks the buffer.
auto heat_ping_pong() {
  return kernel("heat_ping_pong", inout<float, 2>("rods"), value<Index>("steps"),
                [](Group& g, auto rods, auto steps) {
                  g.launch(groups(rods.extent(0)), items(128));
                  g.require(rods.extent(1) == 128);
                  auto u = g.local<float>("u", 2, 128);
                  g.phase([&](Item i) { u(0, i) = rods(g.id(), i); });
                  loop(range(steps), [&](auto k) {
                    g.phase([&](Item i) {
                      when(
                          i > 0 && i < 127,
                          [&] {
                            u((k + 1) % 2, i) =
                                0.25F * (u(k % 2, i - 1) + 2 * u(k % 2, i) + u(k % 2, i + 1));
                          },
                          [&] { u((k + 1) % 2, i) = u(k % 2, i); });
                    });
                  });
                  g.phase([&](Item i) { rods(g.id(), i) = u(steps % 2, i); });
                });
}

auto ring_exchange() {
  return kernel("ring_exchange", in<float>("x"), out<float>("y"), [](Group& g, auto x, auto y) {
    g.launch(groups(x.size() / 64), items(64));
    g.require(x.size() % 64 == 0 && y.size() == x.size());
    auto ring = g.local<float>("ring", 64);
    auto own = g.per_item<float>("own", 0);
    g.phase([&](Item i) { own = x[i.global()]; });
    loop(range(12), [&](auto) {
      g.phase([&](Item i) { ring[i] = own; });
      g.phase([&](Item i) { own = 0.5F * (own + ring[(i + 1) % 64]); });
    });
    g.phase([&](Item i) { y[i.global()] = own; });
  });
}

Problem stencil_1d_problem(Size size) {
  const auto x = random_values<float>(size, -99, 99);
  std::vector<float> y(size);
  for (Size k = 0; k < size; ++k) {
    for (Size j = k - stencil_radius; j <= k + stencil_radius; ++j)
      y[k] += j >= 0 && j < size ? x[j] : 0;
  }
  return {input(x), output(y)};
}

Problem stencil_2d_problem(Size size) {
  const Shape shape(size);
  const auto a = random_values<float>(shape.size(), -99, 99);
  std::vector<float> b(a.size());
  for (Size k = 0; k < shape.size(); ++k) {
    for (Size d = 0; d < 9; ++d) {
      const Size y = k / shape.columns + d / 3 - 1;
      const Size x = k % shape.columns + d % 3 - 1;
      if (y >= 0 && y < shape.rows && x >= 0 && x < shape.columns) b[k] += a[y * shape.columns + x];
    }
  }
  return {input(a, shape.extents()), output(b, shape.extents())};
}

Problem laplace_problem(Size size) {
  const auto [rows, columns] = Shape(size);
  const auto a = random_values<float>(rows * columns, -99, 99);
  std::vector<float> b(a.size());
  for (Size k = 0; k < rows * columns; ++k) {
    const Size y = k / columns;
    const Size x = k % columns;
    b[k] = a[y > 0 ? k - columns : k] + a[y + 1 < rows ? k + columns : k] + a[x > 0 ? k - 1 : k] +
           a[x + 1 < columns ? k + 1 : k] - 4 * a[k];
  }
  return {input(a), output(b), scalar(rows), scalar(columns)};
}

auto stencil_3d_problem(bool flat) {
  return [flat](Size size) -> Problem {
    const auto nz = Size(std::cbrt(double(size)) + 1e-6);
    const auto [ny, nx] = Shape(size / nz);
    const auto a = random_values<float>(nz * ny * nx, -99, 99);
    std::vector<float> b(a.size());
    for (Size k = 0; k < std::ssize(a); ++k) {
      float sum = -6 * a[k];
      bool is_inside = true;
      for (const auto& [stride, extent] : {std::pair{Size{1}, nx}, {nx, ny}, {nx * ny, nz}}) {
        const Size at = k / stride % extent;
        sum += (at > 0 ? a[k - stride] : 0) + (at + 1 < extent ? a[k + stride] : 0);
        is_inside = is_inside && at > 0 && at + 1 < extent;
      }
      if (is_inside || !flat) b[k] = sum;
    }
    if (flat) return {input(a), output(b), scalar(nz), scalar(ny), scalar(nx)};
    return {input(a, {nz, ny, nx}), output(b, {nz, ny, nx})};
  };
}

Problem heat_problem(Size size) {
  const Size steps = 9;
  const auto start = random_values<float>(tiles(size, 128) * 128, 1, 99);
  auto u = start;
  for (Size step = 0; step < steps; ++step) {
    const auto old = u;
    for (Size k = 0; k < std::ssize(u); ++k) {
      if (k % 128 > 0 && k % 128 < 127) u[k] = 0.25F * (old[k - 1] + 2 * old[k] + old[k + 1]);
    }
  }
  return {update(start, u, {tiles(size, 128), 128}), scalar(steps)};
}

Problem ring_problem(Size size) {
  const auto x = random_values<float>(tiles(size, 64) * 64, 1, 99);
  auto y = x;
  for (int trip = 0; trip < 12; ++trip) {
    const auto old = y;
    for (Size k = 0; k < std::ssize(y); ++k)
      y[k] = 0.5F * (old[k] + old[k / 64 * 64 + (k + 1) % 64]);
  }
  return {input(x), output(y)};
}

}  // namespace

std::vector<Entry> stencils() {
  return {{stencil_1d().ir(), stencil_1d_problem},
          {stencil_2d().ir(), stencil_2d_problem},
          {laplace_flat().ir(), laplace_problem},
          {stencil_3d().ir(), stencil_3d_problem(false)},
          {stencil_3d_flat().ir(), stencil_3d_problem(true)},
          {heat_ping_pong().ir(), heat_problem},
          {ring_exchange().ir(), ring_problem}};
}

}  // namespace corpus
