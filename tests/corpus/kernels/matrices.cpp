#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

auto transpose_naive_flat() {
  return kernel("transpose_naive_flat", in<float>("a"), out<float>("t"), value<Index>("height"),
                value<Index>("width"), [](Group& g, auto a, auto t, auto height, auto width) {
                  g.launch(groups(ceil_div(width, 16), ceil_div(height, 16)), items(16, 16));
                  g.require(a.size() >= width * height && t.size() >= width * height);
                  g.phase([&](Item i) {
                    auto x = let("x", i.global(0));
                    auto y = let("y", i.global(1));
                    when(x < width && y < height, [&] { t[x * height + y] = a[y * width + x]; });
                  });
                });
}

auto transpose_tiled() {
  return kernel(
      "transpose_tiled", in<float, 2>("a"), out<float, 2>("t"), [](Group& g, auto a, auto t) {
        g.launch(groups(ceil_div(a.extent(1), 16), ceil_div(a.extent(0), 16)), items(16, 16));
        g.require(t.extent(0) == a.extent(1) && t.extent(1) == a.extent(0));
        auto tile = g.local<float>("tile", 16, 17);
        g.phase([&](Item i) {
          when(i.global(1) < a.extent(0) && i.global(0) < a.extent(1),
               [&] { tile(i.y, i.x) = a(i.global(1), i.global(0)); });
        });
        g.phase([&](Item i) {
          auto row = let("row", g.id(0) * 16 + i.y);
          auto column = let("column", g.id(1) * 16 + i.x);
          when(row < t.extent(0) && column < t.extent(1), [&] { t(row, column) = tile(i.x, i.y); });
        });
      });
}

/// A 32 x 32 tile, moved by 32 x 8 items.
auto transpose_tiled_flat() {
  return kernel("transpose_tiled_flat", in<float>("a"), out<float>("t"), value<Index>("height"),
                value<Index>("width"), [](Group& g, auto a, auto t, auto height, auto width) {
                  g.launch(groups(ceil_div(width, 32), ceil_div(height, 32)), items(32, 8));
                  g.require(a.size() == width * height && t.size() == a.size());
                  auto tile = g.local<float>("tile", 32 * 33);
                  g.phase([&](Item i) {
                    auto x = let("x", g.id(0) * 32 + i.x);
                    auto y = let("y", g.id(1) * 32 + i.y);
                    loop(range(0, 32, 8), [&](auto j) {
                      when(x < width && y + j < height,
                           [&] { tile[(i.y + j) * 33 + i.x] = a[(y + j) * width + x]; });
                    });
                  });
                  g.phase([&](Item i) {
                    auto x = let("x", g.id(1) * 32 + i.x);
                    auto y = let("y", g.id(0) * 32 + i.y);
                    loop(range(0, 32, 8), [&](auto j) {
                      when(x < height && y + j < width,
                           [&] { t[(y + j) * height + x] = tile[i.x * 33 + i.y + j]; });
                    });
                  });
                });
}

void require_product_shapes(Group& g, auto a, auto b, auto c) {
  g.require(a.extent(1) == b.extent(0) && c.extent(0) == a.extent(0) && c.extent(1) == b.extent(1));
}

auto product_naive() {
  return kernel("product_naive", in<float, 2>("a"), in<float, 2>("b"), out<float, 2>("c"),
                [](Group& g, auto a, auto b, auto c) {
                  g.launch(groups(ceil_div(c.extent(1), 16), ceil_div(c.extent(0), 16)),
                           items(16, 16));
                  require_product_shapes(g, a, b, c);
                  g.phase([&](Item i) {
                    auto row = let("row", i.global(1));
                    auto column = let("column", i.global(0));
                    when(row < c.extent(0) && column < c.extent(1), [&] {
                      auto sum = var<float>("sum", 0);
                      loop(range(a.extent(1)), [&](auto k) { sum += a(row, k) * b(k, column); });
                      c(row, column) = sum;
                    });
                  });
                });
}

auto product_tiled() {
  return kernel("product_tiled", in<float, 2>("a"), in<float, 2>("b"), out<float, 2>("c"),
                [](Group& g, auto a, auto b, auto c) {
                  g.launch(groups(ceil_div(c.extent(1), 16), ceil_div(c.extent(0), 16)),
                           items(16, 16));
                  require_product_shapes(g, a, b, c);
                  auto a_tile = g.local<float>("a_tile", 16, 16);
                  auto b_tile = g.local<float>("b_tile", 16, 16);
                  auto sum = g.per_item<float>("sum", 0);
                  loop(range(0, a.extent(1), 16), [&](auto start) {
                    g.phase([&](Item i) {
                      a_tile(i.y, i.x) = a.at_or(i.global(1), start + i.x, 0);
                      b_tile(i.y, i.x) = b.at_or(start + i.y, i.global(0), 0);
                    });
                    g.phase([&](Item i) {
                      loop(range(16), [&](auto k) { sum += a_tile(i.y, k) * b_tile(k, i.x); });
                    });
                  });
                  g.phase([&](Item i) {
                    when(i.global(1) < c.extent(0) && i.global(0) < c.extent(1),
                         [&] { c(i.global(1), i.global(0)) = sum; });
                  });
                });
}

/// Sizes are `int` arguments, as in most C code.
auto product_tiled_flat() {
  return kernel(
      "product_tiled_flat", in<float>("a"), in<float>("b"), out<float>("c"), value<int>("m"),
      value<int>("n"), value<int>("depth"),
      [](Group& g, auto a, auto b, auto c, auto m, auto n, auto depth) {
        g.launch(groups(ceil_div(n, 16), ceil_div(m, 16)), items(16, 16));
        g.require(m >= 0 && n >= 0 && depth >= 0);
        g.require(a.size() >= cast<Index>(m) * depth && b.size() >= cast<Index>(depth) * n &&
                  c.size() >= cast<Index>(m) * n);
        auto a_tile = g.local<float>("a_tile", 256);
        auto b_tile = g.local<float>("b_tile", 256);
        auto sum = g.per_item<float>("sum", 0);
        loop(range(ceil_div(depth, 16)), [&](auto t) {
          g.phase([&](Item i) {
            auto row = let("row", i.global(1));
            auto column = let("column", i.global(0));
            a_tile[i.y * 16 + i.x] =
                select(row < m && t * 16 + i.x < depth, a[row * depth + t * 16 + i.x], 0);
            b_tile[i.y * 16 + i.x] =
                select(t * 16 + i.y < depth && column < n, b[(t * 16 + i.y) * n + column], 0);
          });
          g.phase([&](Item i) {
            loop(range(16), [&](auto k) { sum += a_tile[i.y * 16 + k] * b_tile[k * 16 + i.x]; });
          });
        });
        g.phase([&](Item i) {
          when(i.global(1) < m && i.global(0) < n, [&] { c[i.global(1) * n + i.global(0)] = sum; });
        });
      });
}

/// Each of 8 x 8 items keeps 4 x 4 sums of a 32 x 32 tile.
auto product_blocked() {
  return kernel(
      "product_blocked", in<float, 2>("a"), in<float, 2>("b"), out<float, 2>("c"),
      [](Group& g, auto a, auto b, auto c) {
        g.launch(groups(ceil_div(c.extent(1), 32), ceil_div(c.extent(0), 32)), items(8, 8));
        require_product_shapes(g, a, b, c);
        auto a_tile = g.local<float>("a_tile", 8, 32);
        auto b_tile = g.local<float>("b_tile", 8, 32);
        auto sums = g.per_item_array<float>("sums", 4, 4, 0);
        auto top = let("top", g.id(1) * 32);
        auto left = let("left", g.id(0) * 32);
        const auto for_each_sum = [](auto action) {
          loop(range(4), [&](auto y) { loop(range(4), [&](auto x) { action(y, x); }); });
        };
        loop(range(0, a.extent(1), 8), [&](auto start) {
          g.phase([&](Item i) {
            loop(range(i, 256, 64), [&](auto k) {
              a_tile(k % 8, k / 8) = a.at_or(top + k / 8, start + k % 8, 0);
              b_tile(k / 32, k % 32) = b.at_or(start + k / 32, left + k % 32, 0);
            });
          });
          g.phase([&](Item i) {
            loop(range(8), [&](auto k) {
              for_each_sum([&](auto y, auto x) {
                sums(y, x) += a_tile(k, i.y + 8 * y) * b_tile(k, i.x + 8 * x);
              });
            });
          });
        });
        g.phase([&](Item i) {
          for_each_sum([&](auto y, auto x) {
            auto row = let("row", top + i.y + 8 * y);
            auto column = let("column", left + i.x + 8 * x);
            when(row < c.extent(0) && column < c.extent(1), [&] { c(row, column) = sums(y, x); });
          });
        });
      });
}

/// One step of Gaussian elimination, on the part past the pivot.
auto eliminate() {
  return kernel("eliminate", inout<float>("a"), value<Index>("n"), value<Index>("pivot"),
                [](Group& g, auto a, auto n, auto pivot) {
                  g.launch(groups(ceil_div(n, 16), ceil_div(n, 16)), items(16, 16));
                  g.require(a.size() == n * n && pivot < n);
                  g.phase([&](Item i) {
                    auto row = let("row", pivot + 1 + i.global(1));
                    auto column = let("column", pivot + 1 + i.global(0));
                    when(row < n && column < n, [&] {
                      a[row * n + column] -=
                          a[row * n + pivot] / a[pivot * n + pivot] * a[pivot * n + column];
                    });
                  });
                });
}

auto transpose_problem(bool flat) {
  return [flat](Size size) -> Problem {
    const auto [rows, columns] = Shape(size);
    const auto a = random_values<float>(rows * columns, -999, 999);
    std::vector<float> t(a.size());
    for (Size k = 0; k < rows * columns; ++k) t[k % columns * rows + k / columns] = a[k];
    if (flat) return {input(a), output(t), scalar(rows), scalar(columns)};
    return {input(a, {rows, columns}), output(t, {columns, rows})};
  };
}

auto product_problem(bool flat) {
  return [flat](Size size) -> Problem {
    const auto [m, n] = Shape(size);
    const Size depth = m + size % 8;
    const auto a = random_values<float>(m * depth, -4, 4);
    const auto b = random_values<float>(depth * n, -4, 4, 2);
    std::vector<float> c(m * n);
    for (Size k = 0; k < m * depth; ++k) {
      const float factor = a[k];
      const float* from = &b[k % depth * n];
      float* to = &c[k / depth * n];
      for (Size x = 0; x < n; ++x) to[x] += factor * from[x];
    }
    if (!flat) return {input(a, {m, depth}), input(b, {depth, n}), output(c, {m, n})};
    return {input(a), input(b), output(c), scalar(int(m)), scalar(int(n)), scalar(int(depth))};
  };
}

Problem eliminate_problem(Size size) {
  const Size n = Shape(size).rows;
  const Size pivot = n / 8;
  auto a = random_values<float>(n * n, -9, 9);
  a[pivot * n + pivot] = 4;
  auto after = a;
  for (Size y = pivot + 1; y < n; ++y) {
    for (Size x = pivot + 1; x < n; ++x)
      after[y * n + x] -= a[y * n + pivot] / 4 * a[pivot * n + x];
  }
  return {update(a, after), scalar(n), scalar(pivot)};
}

}  // namespace

std::vector<Entry> matrices() {
  return {{transpose_naive_flat().ir(), transpose_problem(true)},
          {transpose_tiled().ir(), transpose_problem(false)},
          {transpose_tiled_flat().ir(), transpose_problem(true)},
          {product_naive().ir(), product_problem(false)},
          {product_tiled().ir(), product_problem(false)},
          {product_tiled_flat().ir(), product_problem(true)},
          {product_blocked().ir(), product_problem(false)},
          {eliminate().ir(), eliminate_problem}};
}

}  // namespace corpus
