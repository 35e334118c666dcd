#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <thread>

#include <phasecl/algorithms.hpp>

#include "tests/algorithms/support.hpp"

using namespace phasecl;
using namespace algorithm_tests;

TEST_CASE("sums and scans of integers are right at every size") {
  const auto queue = default_queue();
  for (const LaunchOptions& form : forms) {
    for (const std::size_t size : sizes) {
      CAPTURE(size);
      const auto host = random_integers<unsigned>(size);
      std::vector<unsigned> expected(size);
      const Buffer<unsigned> x(queue, host), y(queue, size);
      CHECK(reduce({queue, form}, x) == std::accumulate(host.begin(), host.end(), 0U));

      inclusive_scan({queue, form}, x, y);
      std::inclusive_scan(host.begin(), host.end(), expected.begin());
      CHECK(y.read() == expected);

      exclusive_scan({queue, form}, x, x);
      std::exclusive_scan(host.begin(), host.end(), expected.begin(), 0U);
      CHECK(x.read() == expected);
    }
  }
}

TEST_CASE("reduce and scan keep the order of structs under an operator that does not commute") {
  const auto queue = default_queue();
  for (const LaunchOptions& form : forms) {
    for (const std::size_t size : {0, 5, 2003, 900'001}) {
      CAPTURE(size);
      const auto host = random_maps(size);
      std::vector<Affine> expected(size);
      std::inclusive_scan(host.begin(), host.end(), expected.begin(), Then{});
      const Buffer<Affine> x(queue, host);
      CHECK(reduce({queue, form}, x, unchanged, Then{}) ==
            (size == 0 ? unchanged : expected.back()));
      inclusive_scan({queue, form}, x, x, unchanged, Then{});
      CHECK(x.read() == expected);
    }
  }
}

TEST_CASE("reduce and scan keep the order of numbers under an operator that does not commute") {
  const auto queue = default_queue();
  const auto last_odd = [](auto a, auto b) { return select((b & 1) != 0, b, a); };
  const auto on_host = [](std::int16_t a, std::int16_t b) { return (b & 1) != 0 ? b : a; };
  for (const std::size_t size : {15, 16, 1009, 400'009}) {
    CAPTURE(size);
    auto host = random_integers<std::int16_t>(size);
    for (std::int16_t& v : host) v = on_host(0, v);  // so that 0 is an identity
    std::vector<std::int16_t> expected(size);
    std::exclusive_scan(host.begin(), host.end(), expected.begin(), std::int16_t{0}, on_host);
    const Buffer<std::int16_t> x(queue, host);

    CHECK(reduce(queue, x, 0, last_odd) == on_host(expected.back(), host.back()));
    exclusive_scan(queue, x, x, 0, last_odd);
    CHECK(x.read() == expected);
  }
}

TEST_CASE("sums of reals are close and repeat exactly") {
  const auto queue = default_queue();
  const auto host = random_reals<double>(3'000'017);
  const Buffer<double> x(queue, host), y(queue, host.size());
  const double sum = reduce(queue, x);
  inclusive_scan(queue, x, y);
  const auto prefixes = y.read();
  CHECK(sum == doctest::Approx(std::accumulate(host.begin(), host.end(), 0.0)).epsilon(1e-10));
  CHECK(prefixes.back() == doctest::Approx(sum).epsilon(1e-10));
  for (int run = 0; run < 3; ++run) {
    CHECK(reduce(queue, x) == sum);
    inclusive_scan(queue, x, y);
    CHECK(y.read() == prefixes);
  }
}

TEST_CASE("a long scan of floats does not swallow its elements") {
  const auto queue = default_queue();
  constexpr std::size_t size = 1 << 21;
  std::vector<float> host(size, 0.25F);
  host[0] = 1 << 24;
  const Buffer<float> x(queue, host), y(queue, size);
  const auto last = doctest::Approx(0x1p24 + 0.25 * size).epsilon(1e-3);
  inclusive_scan(queue, x, y);
  CHECK(y.read().back() == last);
  inclusive_scan(queue, x, y, 0, [](auto a, auto b) { return a + b; });
  CHECK(y.read().back() == last);
}

TEST_CASE("a sum of signed integers wraps") {
  const auto queue = default_queue();
  const auto host = random_integers<std::int64_t>(4'200'001);
  std::uint64_t sum = 0;
  for (const std::int64_t element : host) sum += element;
  const Buffer<std::int64_t> x(queue, host);
  for (const LaunchOptions& form : forms) CHECK(reduce({queue, form}, x) == std::int64_t(sum));
}

TEST_CASE("a relay scans and filters with any number of cores") {
  using namespace algorithms;
  const auto queue = default_queue();
  const auto scan = jit(scan_in_relay<false, unsigned>({}, ScanKind::inclusive), queue);
  const auto is_odd = [](auto v) { return v % 2U == 1U; };
  const auto filter = jit(copy_if_in_relay<unsigned>(is_odd), queue);
  for (const std::size_t units : {1, 3, 7, 12, 64}) {
    const auto host = random_integers<unsigned>(units == 64 ? 8'257'537 : 1'500'007);
    const Buffer<unsigned> x(queue, host), y(queue, host.size()), odd(queue, host.size());
    const auto [cores, head, share] = tuning::relay(host.size(), units, 0.015 * double(units));
    const Buffer<unsigned> totals(queue, cores);
    const Buffer<Count> counts(queue, cores), kept(queue, 1);
    for (std::size_t pass = 0; pass < std::min<std::size_t>(cores, 2); ++pass) {
      scan(x, y, 0U, totals, head + pass * share, share, pass);
      filter(x, odd, kept, counts, head + pass * share, share, pass);
    }
    std::vector<unsigned> sums(host.size()), odd_ones(host.size());
    std::inclusive_scan(host.begin(), host.end(), sums.begin());
    CHECK(y.read() == sums);
    CHECK(kept.read()[0] ==
          std::ranges::copy_if(host, odd_ones.begin(), is_odd).out - odd_ones.begin());
    CHECK(odd.read() == odd_ones);
  }
}

TEST_CASE("copy_if keeps the order and leaves the rest of y alone") {
  const auto queue = default_queue();
  const auto keep = [](auto v) { return v % 8U > 2U; };
  for (const LaunchOptions& form : forms) {
    for (const std::size_t size : sizes) {
      for (const auto& host :
           {random_integers<unsigned>(size), std::vector(size, 7U), std::vector(size, 0U)}) {
        CAPTURE(size);
        std::vector<unsigned> expected(size, 99);
        const Buffer<unsigned> x(queue, host), y(queue, expected);
        const auto end = std::copy_if(host.begin(), host.end(), expected.begin(), keep);
        CHECK(copy_if({queue, form}, x, y, keep) == std::size_t(end - expected.begin()));
        CHECK(y.read() == expected);
      }
    }
  }
}

TEST_CASE("copy_if takes structs") {
  const auto queue = default_queue();
  auto host = random_maps(5003);
  const Buffer<Affine> x(queue, host), y(queue, host.size());
  const std::size_t kept =
      copy_if(queue, x, y, [](auto map) { return field(map, &Affine::shift) % 2; });
  CHECK(std::erase_if(host, [](const Affine& map) { return map.shift % 2 == 0; }) ==
        x.size() - kept);
  host.resize(y.size());
  CHECK(y.read() == host);
}

TEST_CASE("a function's host values are read again at each call") {
  const auto queue = default_queue();
  const Buffer<float> x(queue, {1.5, 2.5, 3.5}), y(queue, 3);
  static float least = 0;
  const auto keep = [](auto v) { return v > least; };
  CHECK(copy_if(queue, x, y, keep) == 3);
  least = 3;
  CHECK(copy_if(queue, x, y, keep) == 1);
  CHECK(y.read() == std::vector<float>{3.5, 2.5, 3.5});
}

TEST_CASE("an operator that may fault is refused at every call") {
  const auto queue = default_queue();
  const Buffer<unsigned> x(queue, std::vector(200'000, 1U));
  const auto divide = [](auto a, auto b) { return a / b; };
  for (int call = 0; call < 2; ++call) {
    CHECK_THROWS_AS(inclusive_scan(queue, x, x, 1, divide), ProofError);
  }
}

TEST_CASE("histogram replaces the counts") {
  const auto queue = default_queue();
  const Buffer<unsigned> counts(queue, 256);
  for (const LaunchOptions& form : forms) {
    for (const std::size_t size : {0, 1, 15, 16, 1009, 32'768, 32'769, 65'536, 65'537, 1'200'007}) {
      for (const auto& host :
           {random_integers<std::uint8_t>(size), std::vector<std::uint8_t>(size, 255)}) {
        CAPTURE(size);
        std::vector<unsigned> expected(256);
        for (const std::uint8_t byte : host) ++expected[byte];
        histogram({queue, form}, Buffer<std::uint8_t>(queue, host), counts);
        CHECK(counts.read() == expected);
      }
    }
  }
}

TEST_CASE("buffers that do not fit are refused and nothing is written") {
  const auto queue = default_queue();
  const std::vector<unsigned> ones(256, 1), nines(255, 9);
  const Buffer<unsigned> x(queue, ones), y(queue, nines);
  const auto keep = [](auto v) { return v % 8U > 2U; };
  CHECK_THROWS_AS(inclusive_scan(queue, x, y), LaunchError);
  CHECK_THROWS_AS(exclusive_scan(queue, x, y), LaunchError);
  CHECK_THROWS_AS(copy_if(queue, x, y, keep), LaunchError);
  CHECK_THROWS_AS(copy_if(queue, x, x, keep), LaunchError);
  CHECK_THROWS_AS(histogram(queue, Buffer<std::uint8_t>(queue, 5), y), LaunchError);
  CHECK_THROWS_AS(histogram(queue, Buffer<std::uint8_t>(queue, x.memory()), x), LaunchError);
  CHECK_THROWS_AS(sort_by_key(queue, x, y), LaunchError);
  CHECK_THROWS_AS(sort_by_key(queue, x, x), LaunchError);
  CHECK(x.read() == ones);
  CHECK(y.read() == nines);
}

TEST_CASE("threads share a queue's scratch memory safely") {
  const auto queue = default_queue();
  std::vector<unsigned> wrong(4);
  std::vector<std::thread> threads;
  for (unsigned t = 0; t < wrong.size(); ++t) {
    threads.emplace_back([&, t] {
      const Buffer<unsigned> x(queue, std::vector(200'000, t));
      for (int call = 0; call < 20; ++call) wrong[t] += reduce(queue, x) != 200'000 * t ? 1 : 0;
      release_workspace(queue);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == std::vector<unsigned>(4));
}

TEST_CASE("the algorithms keep their order on an out-of-order queue") {
  const auto home = default_queue();
  const cl::CommandQueue queue(home.getInfo<CL_QUEUE_CONTEXT>(), home.getInfo<CL_QUEUE_DEVICE>(),
                               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  constexpr unsigned size = 1'000'000;
  const Buffer<unsigned> x(home, std::vector(size, 1U)), y(queue, size);
  inclusive_scan(queue, x, y);
  inclusive_scan(queue, y, x);
  CHECK(x.read().back() == size / 2 * (size + 1));
}

TEST_CASE("scratch memory is reused between calls") {
  const auto queue = default_queue();
  const auto scratch = [&](int size) {
    return algorithms::Runner(queue).scratch<float>(shape(size)).memory();
  };
  const cl::Buffer first = scratch(1000);
  CHECK(scratch(500)() == first());
  release_workspace(queue);
  CHECK(scratch(500)() != first());
}
