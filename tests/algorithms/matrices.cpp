#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <phasecl/algorithms/gemm.hpp>
#include <phasecl/algorithms/transpose.hpp>

#include "tests/algorithms/support.hpp"

using namespace phasecl;
using namespace algorithm_tests;

namespace {

template <class T>
struct Factors {
  std::size_t m, k, n;
  std::vector<T> a = random_reals<T>(m * k, 1);
  std::vector<T> b = random_reals<T>(k * n, 2);

  std::vector<T> on_device(const LaunchOptions& form) const {
    const auto queue = default_queue();
    const Buffer<T, 2> c(queue, std::vector<T>(m * n, 99), shape(m, n));
    gemm({queue, form}, Buffer<T, 2>(queue, a, shape(m, k)), Buffer<T, 2>(queue, b, shape(k, n)),
         c);
    return c.read();
  }

  template <class Sum>
  Sum on_host(std::size_t at) const {
    Sum sum = 0;
    for (std::size_t j = 0; j < k; ++j) sum += Sum(a[at / n * k + j]) * b[j * n + at % n];
    return sum;
  }

  /// Whether a sample of `c` errs no more than plain sums in `T` do, give or take chance.
  bool is_close(const std::vector<T>& c) const {
    long double error = 0, plain_error = 0;
    const std::size_t step = c.size() * k > 4'000'000 ? 251 : 1;
    for (std::size_t at = 0; at < c.size(); at += step) {
      error += std::abs(c[at] - on_host<long double>(at));
      plain_error += std::abs(on_host<T>(at) - on_host<long double>(at));
    }
    return error <= 1.2 * plain_error + 20 * std::numeric_limits<T>::epsilon();
  }
};

}  // namespace

TEST_CASE("transpose takes any shape") {
  const auto queue = default_queue();
  for (const LaunchOptions& form : forms) {
    for (const auto [rows, columns] : std::vector<std::array<std::size_t, 2>>{
             {0, 5}, {1, 1}, {1, 40'009}, {1031, 1}, {2, 3}, {64, 128}, {131, 257}}) {
      const auto host = random_reals<float>(rows * columns);
      CAPTURE(host.size());
      std::vector<float> expected(host.size());
      for (std::size_t k = 0; k < host.size(); ++k)
        expected[k % columns * rows + k / columns] = host[k];
      const Buffer<float, 2> at(queue, shape(columns, rows));
      transpose({queue, form}, Buffer<float, 2>(queue, host, shape(rows, columns)), at);
      CHECK(at.read() == expected);
    }
  }
}

TEST_CASE("gemm is as exact as plain sums on any shape") {
  for (const LaunchOptions& form : forms) {
    for (const auto [m, k, n] : std::vector<std::array<std::size_t, 3>>{{0, 3, 2},
                                                                        {3, 0, 2},
                                                                        {1, 1, 1},
                                                                        {1, 301, 70},
                                                                        {201, 33, 1},
                                                                        {70, 37, 131},
                                                                        {1, 4099, 8},
                                                                        {33, 1000, 3},
                                                                        {772, 260, 901},
                                                                        {770, 257, 900},
                                                                        {772, 260, 900},
                                                                        {770, 257, 901}}) {
      const Factors<float> factors{m, k, n};
      CAPTURE(factors.m);
      CHECK(factors.is_close(factors.on_device(form)));
    }
  }
  for (const LaunchOptions& form : forms) {
    for (const Factors<double>& doubles :
         {Factors<double>{199, 131, 67}, {5, 1000, 40}, {650, 20, 644}})
      CHECK(doubles.is_close(doubles.on_device(form)));
  }
}

TEST_CASE("gemm keeps infinities and NaN right") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Factors<float> factors{770, 257, 901};
  factors.a[0] = infinity;
  factors.a[200 * factors.k] = std::nanf("");
  const auto c = factors.on_device({});
  for (std::size_t column = 0; column < factors.n; ++column) {
    CHECK(c[column] == std::copysign(infinity, factors.b[column]));
    CHECK(std::isnan(c[200 * factors.n + column]));
  }
  CHECK(std::ranges::count_if(c, [](float v) { return !std::isfinite(v); }) == 2 * factors.n);
}

TEST_CASE("gemm keeps tiny values right") {
  Factors<float> factors{770, 257, 901};
  for (std::size_t j = 0; j < factors.k; ++j) factors.a[400 * factors.k + j] *= 0x1p-120F;
  const auto c = factors.on_device({});
  for (std::size_t at = 400 * factors.n; at < 401 * factors.n; ++at) {
    CHECK(std::abs(c[at] - factors.on_host<double>(at)) < 2e-5 * 0x1p-120);
  }
}

TEST_CASE("matrices that do not fit are refused and nothing is written") {
  const auto queue = default_queue();
  const std::vector<float> ones(6, 1);
  const Buffer<float, 2> wide(queue, ones, shape(2, 3)), tall(queue, ones, shape(3, 2));
  const Buffer<float, 2> result(queue, ones, shape(2, 3));
  CHECK_THROWS_AS(transpose(queue, wide, result), LaunchError);
  CHECK_THROWS_AS(gemm(queue, wide, tall, result), LaunchError);
  CHECK_THROWS_AS(gemm(queue, wide, wide, result), LaunchError);
  CHECK(result.read() == ones);

  const Buffer<float, 2> row(queue, shape(1, 5000)), column(queue, shape(5000, 1));
  for (const LaunchOptions& form : forms) {
    const Buffer<float, 2> inside(queue, row.memory(), shape(1, 1));
    CHECK_THROWS_AS(gemm({queue, form}, row, column, inside), LaunchError);
  }
}
