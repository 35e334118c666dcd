#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include <phasecl/algorithms/sort.hpp>

#include "tests/algorithms/support.hpp"

using namespace phasecl;
using namespace algorithm_tests;

TEST_CASE("sort orders random, sorted and constant keys at every size") {
  const auto queue = default_queue();
  for (const LaunchOptions& form : forms) {
    for (const std::size_t size : {0, 1, 2, 63, 4096, 8193, 140'009}) {
      CAPTURE(size);
      auto host = random_integers<unsigned>(size);
      const Buffer<unsigned> keys(queue, host);
      std::ranges::sort(host);
      for (int round = 0; round < 2; ++round) {
        sort({queue, form}, keys);
        CHECK(keys.read() == host);
      }
      host.assign(size, ~0U);
      keys.write(host);
      sort({queue, form}, keys);
      CHECK(keys.read() == host);
    }
  }
}

TEST_CASE("sort puts -0 before +0 and every NaN last") {
  const auto queue = default_queue();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const float nan = std::nanf("");
  const Buffer<float> keys(queue, {nan, 1, 0.0F, -infinity, -nan, -0.0F, infinity, -2, 1e-40F, -1});
  sort(queue, keys);
  const auto sorted = keys.read();
  CHECK(std::vector(sorted.begin(), sorted.begin() + 8) ==
        std::vector<float>{-infinity, -2, -1, 0, 0, 1e-40F, 1, infinity});
  CHECK((std::signbit(sorted[3]) && !std::signbit(sorted[4])));
  CHECK((std::isnan(sorted[8]) && std::isnan(sorted[9])));
}

TEST_CASE("sort_by_key is stable, with signed 64-bit keys and 64-bit offsets") {
  const auto queue = default_queue();
  auto host_keys = random_integers<std::int64_t>(140'009);
  for (std::int64_t& key : host_keys) key = key % 50 * 0x123'4567'89ab'cdef;
  std::vector<unsigned> positions(host_keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  auto order = positions;
  std::ranges::stable_sort(order, {}, [&](unsigned k) { return host_keys[k]; });

  const auto check = [&](const auto& sort_pairs) {
    const Buffer<std::int64_t> keys(queue, host_keys);
    const Buffer<unsigned> values(queue, positions);
    sort_pairs(keys, values);
    CHECK(values.read() == order);
    CHECK(std::ranges::is_sorted(keys.read()));
  };
  check([&](const auto& keys, const auto& values) { sort_by_key(queue, keys, values); });
  check([&](const auto& keys, const auto& values) {
    algorithms::radix_sort<std::int64_t>({queue, forms.back()}, keys, values);
  });
}

TEST_CASE("long sorts of doubles carry structs along") {
  const auto queue = default_queue();
  const auto host_keys = random_reals<double>(1'100'003);
  std::vector<Affine> host_values;
  host_values.reserve(host_keys.size());
  for (const double key : host_keys) host_values.push_back({7, std::bit_cast<std::uint64_t>(key)});
  const Buffer<double> keys(queue, host_keys), alone(queue, host_keys);
  const Buffer<Affine> values(queue, host_values);
  sort_by_key(queue, keys, values);
  sort(queue, alone);

  auto sorted = host_keys;
  std::ranges::sort(sorted);
  std::ranges::sort(host_values, {},
                    [](const Affine& v) { return std::bit_cast<double>(v.shift); });
  CHECK(keys.read() == sorted);
  CHECK(alone.read() == sorted);
  CHECK(values.read() == host_values);
}
