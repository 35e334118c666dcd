#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

auto saxpy_grid_stride() {
  return kernel("saxpy_grid_stride", value<float>("a"), in<float>("x"), inout<float>("y"),
                value<Index>("blocks"), [](Group& g, auto a, auto x, auto y, auto blocks) {
                  g.launch(groups(blocks), items(128));
                  g.require(y.size() >= x.size());
                  g.phase([&](Item i) {
                    loop(range(i.global(), x.size(), g.count() * g.size()),
                         [&](auto k) { y[k] = fma(a, x[k], y[k]); });
                  });
                });
}

/// Four elements at a time, and the last few one by one.
auto scale_by_fours() {
  return kernel("scale_by_fours", value<float>("a"), inout<float>("x"),
                [](Group& g, auto a, auto x) {
                  g.launch(groups(ceil_div(x.size(), 4 * 64)), items(64));
                  g.phase([&](Item i) {
                    auto first = let("first", 4 * i.global());
                    when(
                        first + 4 <= x.size(), [&] { store(x, first, load<4>(x, first) * a); },
                        [&] { loop(range(first, x.size()), [&](auto k) { x[k] *= a; }); });
                  });
                });
}

/// A body is (x, y, z, mass); the result is the potential at each.
auto n_body() {
  using Body = Vec<float, 4>;
  return kernel("n_body", in<Body>("bodies"), out<float>("potential"),
                [](Group& g, auto bodies, auto potential) {
                  g.launch(groups(ceil_div(bodies.size(), 64)), items(64));
                  g.require(potential.size() == bodies.size());
                  auto tile = g.local<Body>("tile", 64);
                  auto sum = g.per_item<float>("sum", 0);
                  loop(range(0, bodies.size(), 64), [&](auto start) {
                    g.phase([&](Item i) {
                      when(start + i < bodies.size(), [&] { tile[i] = bodies[start + i]; });
                    });
                    g.phase([&](Item i) {
                      when(i.global() < bodies.size(), [&] {
                        auto own = let("own", bodies[i.global()]);
                        loop(range(min(64, bodies.size() - start)), [&](auto k) {
                          auto r = let("r", tile[k] - own);
                          sum += tile[k].w() *
                                 rsqrt(r.x() * r.x() + r.y() * r.y() + r.z() * r.z() + 1);
                        });
                      });
                    });
                  });
                  g.phase([&](Item i) {
                    when(i.global() < bodies.size(), [&] { potential[i.global()] = sum; });
                  });
                });
}

/// Combines the cells of `scratch`, which has one for each item.
Value<float> combined(Group& g, Local<float, 1>& scratch, auto combine) {
  loop(halving(g.size() / 2), [&](auto s) {
    g.phase(
        [&](Item i) { when(i < s, [&] { scratch[i] = combine(scratch[i], scratch[i + s]); }); });
  });
  return let(scratch[0]);
}

auto softmax() {
  return kernel("softmax", in<float, 2>("x"), out<float, 2>("y"), [](Group& g, auto x, auto y) {
    g.launch(groups(x.extent(0)), items(64));
    g.require(y.extent(0) == x.extent(0) && y.extent(1) == x.extent(1));
    auto scratch = g.local<float>("scratch", 64);
    const auto for_each_column = [&](auto action) {
      g.phase([&](Item i) { loop(range(i, x.extent(1), 64), [&](auto k) { action(i, k); }); });
    };
    g.phase([&](Item i) { scratch[i] = -INFINITY; });
    for_each_column([&](Item i, auto k) { scratch[i] = max(scratch[i], x(g.id(), k)); });
    auto top = combined(g, scratch, [](auto a, auto b) { return max(a, b); });
    g.phase([&](Item i) { scratch[i] = 0; });
    for_each_column([&](Item i, auto k) { scratch[i] += exp(x(g.id(), k) - top); });
    auto total = combined(g, scratch, [](auto a, auto b) { return a + b; });
    for_each_column([&](Item, auto k) { y(g.id(), k) = exp(x(g.id(), k) - top) / total; });
  });
}

/// Scales each row of a flat matrix, in place, to unit length.
auto normalise_rows() {
  return kernel("normalise_rows", inout<float>("a"), value<Index>("rows"), value<Index>("width"),
                [](Group& g, auto a, auto rows, auto width) {
                  g.launch(groups(rows), items(64));
                  g.require(a.size() >= rows * width);
                  auto scratch = g.local<float>("scratch", 64, fill(0));
                  auto row = let("row", g.id() * width);
                  g.phase([&](Item i) {
                    loop(range(i, width, 64),
                         [&](auto k) { scratch[i] += a[row + k] * a[row + k]; });
                  });
                  auto squares = combined(g, scratch, [](auto p, auto q) { return p + q; });
                  g.phase([&](Item i) {
                    loop(range(i, width, 64), [&](auto k) { a[row + k] *= rsqrt(squares); });
                  });
                });
}

auto collatz() {
  return kernel("collatz", out<int>("steps"), [](Group& g, auto steps) {
    g.launch(groups(ceil_div(steps.size(), 64)), items(64));
    g.phase([&](Item i) {
      auto n = var<std::uint64_t>("n", cast<std::uint64_t>(i.global() + 1));
      auto count = var<int>("count", 0);
      loop_while([&] { return n != 1; },
                 [&] {
                   n = select(n % 2 == 0, n / 2, 3 * n + 1);
                   count += 1;
                 });
      when(i.global() < steps.size(), [&] { steps[i.global()] = count; });
    });
  });
}

Problem saxpy_problem(Size size) {
  const auto x = random_values<float>(size, -99, 99);
  const auto y = random_values<float>(size, -99, 99, 2);
  auto after = y;
  for (Size k = 0; k < size; ++k) after[k] += 3 * x[k];
  return {scalar(3.0F), input(x), update(y, after), scalar(std::min<Size>(size / 256 + 1, 1024))};
}

Problem scale_problem(Size size) {
  const auto x = random_values<float>(size, -99, 99);
  auto after = x;
  for (float& value : after) value *= 3;
  return {scalar(3.0F), update(x, after)};
}

/// `size` counts the pairs of bodies, in sixteens.
Problem n_body_problem(Size size) {
  const Size count = 4 * Shape(size).rows + size % 2;
  const auto bodies = random_values<float>(4 * count, 1, 30);
  std::vector<float> potential(count);
  for (Size own = 0; own < count; ++own) {
    for (Size other = 0; other < count; ++other) {
      const float* p = &bodies[4 * own];
      const float* q = &bodies[4 * other];
      potential[own] += q[3] / std::hypot(std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]), 1.0F);
    }
  }
  return {input(bodies, {count}), output(potential)};
}

/// Up to 200 columns for small sizes, so that a row takes several trips.
Shape wide_shape(Size size) {
  Shape shape(size);
  shape.columns = std::max(shape.columns, std::min<Size>(size, 200));
  shape.rows = size / shape.columns;
  return shape;
}

Problem softmax_problem(Size size) {
  const Shape shape = wide_shape(size);
  const auto x = random_values<float>(shape.size(), 100, 103);
  auto y = x;
  for (Size row = 0; row < shape.rows; ++row) {
    const auto values = std::span(y).subspan(row * shape.columns, shape.columns);
    double total = 0;
    for (const double value : values) total += std::exp(value);
    for (float& value : values) value = float(std::exp(double(value)) / total);
  }
  return {input(x, shape.extents()), output(y, shape.extents())};
}

Problem normalise_problem(Size size) {
  const Shape shape = wide_shape(size);
  const auto a = random_values<float>(shape.size(), 1, 9);
  auto after = a;
  for (Size row = 0; row < shape.rows; ++row) {
    const auto values = std::span(after).subspan(row * shape.columns, shape.columns);
    float squares = 0;
    for (const float value : values) squares += value * value;
    for (float& value : values) value /= std::sqrt(squares);
  }
  return {update(a, after), scalar(shape.rows), scalar(shape.columns)};
}

Problem collatz_problem(Size size) {
  std::vector<int> steps(size);
  for (Size k = 0; k < size; ++k) {
    for (Size n = k + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++steps[k];
  }
  return {output(steps)};
}

}  // namespace

std::vector<Entry> numerics() {
  return {{saxpy_grid_stride().ir(), saxpy_problem},
          {scale_by_fours().ir(), scale_problem},
          {n_body().ir(), n_body_problem},
          {softmax().ir(), softmax_problem},
          {normalise_rows().ir(), normalise_problem},
          {collatz().ir(), collatz_problem}};
}

}  // namespace corpus
