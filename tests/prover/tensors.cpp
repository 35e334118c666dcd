// Flat subscripts with three and more symbolic factors, each beside a faulty twin.
#include "tests/prover/expect.hpp"

using namespace prover_tests;

namespace {

AnyKernel box_filter(int margin) {
  return kernel(
      "box_filter", in<float>("a"), out<float>("b"), value<Index>("nz"), value<Index>("ny"),
      value<Index>("nx"), [&](Group& g, auto a, auto b, auto nz, auto ny, auto nx) {
        g.launch(groups(ceil_div(nx, 8), ceil_div(ny, 8), ceil_div(nz, 4)), items(8, 8, 4));
        g.require(a.size() == nx * ny * nz && b.size() == a.size());
        g.phase([&](Item i) {
          const auto x = i.global(0), y = i.global(1), z = i.global(2);
          when(x > 0 && y > 0 && z > 0 && x < nx - 1 && y < ny - 1 && z < nz - margin, [&] {
            auto sum = var<float>(0);
            for (int k = 0; k < 27; ++k)
              sum += a[((z + k / 9 - 1) * ny + y + k / 3 % 3 - 1) * nx + x + k % 3 - 1];
            b[(z * ny + y) * nx + x] = sum;
          });
        });
      });
}

AnyKernel channels_last(bool is_right) {
  return kernel("channels_last", in<float>("x"), out<float>("y"), value<Index>("n"),
                value<Index>("c"), value<Index>("h"), value<Index>("w"),
                [&](Group& g, auto x, auto y, auto n, auto c, auto h, auto w) {
                  g.launch(groups(ceil_div(w, 64), h, n), items(64));
                  g.require(x.size() == n * c * h * w && y.size() == x.size());
                  g.phase([&](Item i) {
                    when(i.global() < w, [&] {
                      loop(range(c), [&](auto k) {
                        y[((g.id(2) * h + g.id(1)) * (is_right ? w : w - 1) + i.global()) * c + k] =
                            x[((g.id(2) * c + k) * h + g.id(1)) * w + i.global()];
                      });
                    });
                  });
                });
}

/// Each of the windows, `stride` apart, that fit along a side.
AnyKernel pooling(int overhang) {
  return kernel("pooling", in<float>("x"), out<float>("y"), value<Index>("h"), value<Index>("w"),
                value<Index>("stride"), [&](Group& g, auto x, auto y, auto h, auto w, auto stride) {
                  const auto rows = h / stride, columns = w / stride;
                  g.require(stride >= 1 && x.size() == h * w && y.size() == rows * columns);
                  g.launch(groups(ceil_div(columns, 16), ceil_div(rows, 16)), items(16, 16));
                  g.phase([&](Item i) {
                    const auto column = i.global(0), row = i.global(1);
                    when(column < columns && row < rows, [&] {
                      auto most = var<float>(0);
                      loop(range(stride + overhang), [&](auto dy) {
                        loop(range(stride), [&](auto dx) {
                          most = max(most, x[(row * stride + dy) * w + column * stride + dx]);
                        });
                      });
                      y[row * columns + column] = most;
                    });
                  });
                });
}

AnyKernel windows_as_columns() {
  return kernel("windows_as_columns", in<float>("x"), out<float>("y"), value<Index>("c"),
                value<Index>("h"), value<Index>("w"), value<Index>("k"),
                [](Group& g, auto x, auto y, auto c, auto h, auto w, auto k) {
                  const auto rows = h - k + 1, columns = w - k + 1;
                  g.require(k >= 1 && h >= k && w >= k);
                  g.require(x.size() == c * h * w && y.size() == c * k * k * rows * columns);
                  g.launch(groups(ceil_div(columns, 16), ceil_div(rows, 16), c), items(16, 16));
                  g.phase([&](Item i) {
                    const auto column = i.global(0), row = i.global(1);
                    when(column < columns && row < rows, [&] {
                      loop(range(k), [&](auto dy) {
                        loop(range(k), [&](auto dx) {
                          y[(((g.id(2) * k + dy) * k + dx) * rows + row) * columns + column] =
                              x[(g.id(2) * h + row + dy) * w + column + dx];
                        });
                      });
                    });
                  });
                });
}

}  // namespace

TEST_CASE("a flat volume with 27 neighbours") {
  CHECK_FALSE(has(proved(box_filter(1), Target::cpu).text(), "undecided"));
  refuted(FaultKind::bounds, box_filter(0));
}

TEST_CASE("a flat tensor with its four axes permuted") {
  proved(channels_last(true));
  refuted(FaultKind::group_race, channels_last(false));
}

TEST_CASE("windows whose size is an argument") {
  proved(pooling(0));
  refuted(FaultKind::bounds, pooling(1));
  proved(windows_as_columns());
}
