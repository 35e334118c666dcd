#include <complex>
#include <numbers>

#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

constexpr int fft_bits = 7;
constexpr int fft_points = 1 << fft_bits;
using Complex = Vec<float, 2>;

Value<Index> reversed_by_loop(Value<Index> k) {
  auto reversed = var<Index>("reversed", 0);
  loop(range(fft_bits), [&](auto bit) { reversed = (reversed << 1) | ((k >> bit) & 1); });
  return let(reversed);
}

Value<Index> reversed_by_masks(Value<Index> k) {
  auto v = var<unsigned>("v", cast<unsigned>(k));
  v = ((v & 0x55U) << 1) | ((v >> 1) & 0x55U);
  v = ((v & 0x33U) << 2) | ((v >> 2) & 0x33U);
  v = ((v & 0x0fU) << 4) | (v >> 4);
  return let(cast<Index>(v >> (8 - fft_bits)));
}

/// Radix 2, one group for each row, which is scattered in bit-reversed order.
auto fft(const char* name, Value<Index> (*reversed)(Value<Index>)) {
  return kernel(name, in<Complex, 2>("x"), out<Complex, 2>("y"), [&](Group& g, auto x, auto y) {
    g.launch(groups(x.extent(0)), items(fft_points / 2));
    g.require(x.extent(1) == fft_points && y.extent(1) == fft_points && y.extent(0) == x.extent(0));
    auto data = g.local<Complex>("data", fft_points);
    g.phase([&](Item i) {
      data[reversed(let(i))] = x(g.id(), i);
      data[reversed(let(i + fft_points / 2))] = x(g.id(), i + fft_points / 2);
    });
    loop(doubling(1, fft_points), [&](auto half) {
      g.phase([&](Item i) {
        auto k = let("k", i % half);
        auto top = let("top", i / half * 2 * half + k);
        auto angle = let("angle", -std::numbers::pi_v<float> * cast<float>(k) / cast<float>(half));
        auto a = let("a", data[top]);
        auto b = let("b", data[top + half]);
        auto t = let("t", vec(b.x() * cos(angle) - b.y() * sin(angle),
                              b.x() * sin(angle) + b.y() * cos(angle)));
        data[top] = a + t;
        data[top + half] = a - t;
      });
    });
    g.phase([&](Item i) {
      y(g.id(), i) = data[i];
      y(g.id(), i + fft_points / 2) = data[i + fft_points / 2];
    });
  });
}

auto haar() {
  return kernel("haar", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(x.size() / 128), items(64));
    g.require(x.size() % 128 == 0);
    auto level = g.local<int>("level", 128);
    auto sum = g.per_item<int>("sum", 0);
    auto base = let("base", g.id() * 128);
    g.phase([&](Item i) {
      level[2 * i] = x[base + 2 * i];
      level[2 * i + 1] = x[base + 2 * i + 1];
    });
    loop(halving(64), [&](auto pairs) {
      g.phase([&](Item i) {
        when(i < pairs, [&] {
          sum = level[2 * i] + level[2 * i + 1];
          x[base + pairs + i] = level[2 * i] - level[2 * i + 1];
        });
      });
      g.phase([&](Item i) { when(i < pairs, [&] { level[i] = sum; }); });
    });
    g.once([&] { x[base] = level[0]; });
  });
}

auto reverse_in_place() {
  return kernel("reverse_in_place", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(ceil_div(x.size() / 2, 256)), items(256));
    g.phase([&](Item i) {
      auto k = let("k", i.global());
      when(k < x.size() / 2, [&] {
        auto front = let("front", x[k]);
        x[k] = x[x.size() - 1 - k];
        x[x.size() - 1 - k] = front;
      });
    });
  });
}

auto rotate_left() {
  return kernel("rotate_left", in<int>("x"), out<int>("y"), value<Index>("by"),
                [](Group& g, auto x, auto y, auto by) {
                  g.launch(groups(ceil_div(x.size(), 256)), items(256));
                  g.require(y.size() == x.size());
                  g.phase([&](Item i) {
                    when(i.global() < x.size(),
                         [&] { y[i.global()] = x[(i.global() + by) % x.size()]; });
                  });
                });
}

/// The input is the inverse transform of whole numbers, none near zero.
Problem fft_problem(Size size) {
  const Size rows = tiles(size, fft_points);
  const auto y = random_values<float>(rows * fft_points * 2, 1, 9);
  std::vector<std::complex<double>> turns;
  for (int k = 0; k < fft_points; ++k) {
    turns.push_back(std::polar(1.0 / fft_points, 2 * std::numbers::pi * k / fft_points));
  }
  std::vector<float> x;
  for (Size point = 0; point < rows * fft_points; ++point) {
    const float* row = &y[point / fft_points * fft_points * 2];
    std::complex<double> sum;
    for (Size k = 0; k < fft_points; ++k) {
      sum += std::complex<double>(row[2 * k], row[2 * k + 1]) * turns[k * point % fft_points];
    }
    x.insert(x.end(), {float(sum.real()), float(sum.imag())});
  }
  return {input(x, {rows, fft_points}), output(y, {rows, fft_points})};
}

Problem haar_problem(Size size) {
  const auto x = random_values<int>(tiles(size, 128) * 128, -99, 99);
  auto y = x;
  for (auto block = y.begin(); block != y.end(); block += 128) {
    for (Size pairs = 64; pairs > 0; pairs /= 2) {
      const std::vector<int> level(block, block + 2 * pairs);
      for (Size k = 0; k < pairs; ++k) {
        block[k] = level[2 * k] + level[2 * k + 1];
        block[pairs + k] = level[2 * k] - level[2 * k + 1];
      }
    }
  }
  return {update(x, y)};
}

Problem reverse_problem(Size size) {
  const auto x = random_values<int>(size, -999, 999);
  return {update(x, std::vector(x.rbegin(), x.rend()))};
}

Problem rotate_problem(Size size) {
  const Size by = 1001;
  const auto x = random_values<int>(size, -999, 999);
  auto y = x;
  std::rotate(y.begin(), y.begin() + by % size, y.end());
  return {input(x), output(y), scalar(by)};
}

}  // namespace

std::vector<Entry> transforms() {
  return {{fft("fft_reversed_by_loop", reversed_by_loop).ir(), fft_problem},
          {fft("fft_reversed_by_masks", reversed_by_masks).ir(), fft_problem},
          {haar().ir(), haar_problem},
          {reverse_in_place().ir(), reverse_problem},
          {rotate_left().ir(), rotate_problem}};
}

}  // namespace corpus
