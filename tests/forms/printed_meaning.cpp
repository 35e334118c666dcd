// Where OpenCL C's own meaning differs from the language's, the device must give the language's.
#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

#include "tests/corpus/corpus.hpp"
#include "tests/corpus/device.hpp"
#include "tests/forms/both_forms.hpp"

namespace forms {

struct Tagged {
  BOOST_HANA_DEFINE_STRUCT(Tagged, (std::uint8_t, global), (Vec<float, 2>, half));
};

using Longs = std::vector<std::int64_t>;

TEST_CASE("integers wrap, shift and divide, and floats saturate, as the language says") {
  const auto edges =
      kernel("edges", in<int>("x"), in<float>("f"), value<Index>("far"), out<std::int64_t>("y"),
             [](Group& g, auto x, auto f, auto far, auto y) {
               g.launch(groups(1), items(1));
               g.require(x.size() == 3 && f.size() == 3 && y.size() == 18 && far < 63);
               g.phase([&](Item) {
                 int k = 0;
                 const auto put = [&](auto value) { y[k++] = cast<std::int64_t>(value); };
                 auto most = let(x[0]);
                 put(most + 1 > most);
                 put(most * 2 + 5);
                 put(-(-most - 1));
                 put(1 << x[2]);
                 put(cast<std::uint16_t>(most) * cast<std::uint16_t>(most));
                 put(min(cast<std::int8_t>(most), cast<std::int8_t>(3)));
                 put(ceil_div(most, 2));
                 put(ceil_div(x[1], 2));
                 put(cast<Index>(x[1]) >> far);
                 put(x.size() >> far);
                 put(select(x[1] < 0, x.size(), 1) * 2'000'000'000);
                 put(x[1] - -x[1]);
                 put(max(x[1], INT_MIN));
                 put(cast<int>(f[0]));
                 put(cast<int>(f[1]));
                 put(cast<std::int64_t>(f[1]));
                 put(cast<unsigned>(f[2]));
                 put(cast<std::int8_t>(f[2]));
               });
             });
  const cl::CommandQueue queue = default_queue();
  for (const LaunchOptions& form : device_forms()) {
    const Buffer<std::int64_t> y(queue, 18);
    jit(edges, queue, form)(Buffer(queue, std::vector{INT_MAX, -7, 33}),
                            Buffer(queue, std::vector{0x1p31F, NAN, -1e9F}), 33, y);
    CHECK(y.read() == Longs{0, 3, INT_MIN, 2, -131071, -1, 1 << 30, -3, -1, 0, 6'000'000'000, -14,
                            -7, INT_MAX, 0, 0, 0, -128});
  }
}

TEST_CASE("lanes, runs, structs and bools reach the right cells under any names") {
  const auto parts = kernel("dot", in<int>("min"), inout<Tagged>("M_PI_F"), out<int>("2 */ \\"),
                            [](Group& g, auto x, auto tagged, auto y) {
                              g.launch(groups(1), items(8));
                              g.require(x.size() == 16 && tagged.size() == 8 && y.size() == 8);
                              auto quads = g.local<Vec<int, 4>>("float4", 2);
                              auto odd = g.local<bool>("", 8);
                              g.phase([&](Item i) {
                                quads[i / 4].lane(i % 4) = x[i];
                                odd[i] = x[i] % 2 == 1;
                              });
                              g.phase([&](Item i) {
                                auto run = var<Vec<int, 4>>("kernel", load<4>(x, i + 1));
                                run.lane(i % 4) = quads[1 - i / 4].y();
                                auto same_name = let("kernel", run.lane((i + 1) % 4));
                                y[i] = 100 * min(run.lane(i % 4), 9) + same_name;
                                field(tagged[i], &Tagged::global) = cast<std::uint8_t>(odd[7 - i]);
                                field(tagged[i], &Tagged::half).y() = 0.1F;
                              });
                            });
  const cl::CommandQueue queue = default_queue();
  std::vector<int> x(16);
  std::iota(x.begin(), x.end(), 0);
  for (const LaunchOptions& form : device_forms()) {
    const Buffer<Tagged> tagged(queue, 8);
    const Buffer<int> y(queue, 8);
    jit(parts, queue, form)(Buffer(queue, x), tagged, y);
    CHECK(y.read() == std::vector{502, 504, 506, 504, 106, 108, 110, 108});
    const std::vector<Tagged> written = tagged.read();
    CHECK(written[0].global == 1);
    CHECK(written[1].global == 0);
    CHECK(written[7].half.x() == 0);
    CHECK(written[7].half.y() == 0.1F);
  }
}

TEST_CASE("a guarded store that ends a branch around a barrier is kept") {
  const auto late =
      kernel("late", inout<int>("t"), value<int>("skip"), [](Group& g, auto t, auto skip) {
        g.launch(groups(1), items(64));
        g.require(t.size() == 64);
        when(skip == 0, [&] {
          g.once([&] { t[1] = 1; });
          g.phase([&](Item i) { when(i > 0, [&] { when(t[i] == 0, [&] { t[i] = 5; }); }); });
        });
      });
  const cl::CommandQueue queue = default_queue();
  const Buffer<int> t(queue, 64);
  jit(late, queue, {.form = Target::portable})(t, 0);
  std::vector<int> expected(64, 5);
  expected[0] = 0;
  expected[1] = 1;
  CHECK(t.read() == expected);
}

TEST_CASE("a while loop that starts with a barrier and ends with a guarded store runs") {
  const corpus::Entry& entry = corpus::entry("sum_folding");
  const corpus::Problem problem = entry.problem(1000);
  const AnyLauncher run = corpus::build(default_queue(), entry.kernel, {.form = Target::portable});
  CHECK(corpus::first_error(entry.kernel, problem, corpus::run(run, entry.kernel, problem)) == "");
}

TEST_CASE("atomics work on floats and 64-bit integers, in local and global memory") {
  const auto tallies = kernel("tallies", inout<float>("sum"), inout<std::int64_t>("wide"),
                              out<int>("seen"), [](Group& g, auto sum, auto wide, auto seen) {
                                g.launch(groups(50), items(64));
                                g.require(sum.size() == 1 && wide.size() == 3 && seen.size() == 1);
                                auto own = g.local<float>("own", 1, fill(0));
                                auto first = g.local<int>("first", 1, fill(-1));
                                g.phase([&](Item i) {
                                  atomic_add(own[0], 0.5F);
                                  atomic_max(wide[0], cast<std::int64_t>(i.global() << 32));
                                  auto before =
                                      let(atomic_compare_exchange(first[0], -1, cast<int>(i)));
                                  when(before == -1, [&] { atomic_add(wide[1], 1); });
                                  auto zero = let(atomic_load(wide[2]));
                                  atomic_store(seen[0], cast<int>(zero) + 7);
                                });
                                g.once([&] { atomic_add(sum[0], own[0]); });
                              });
  const cl::CommandQueue queue = default_queue();
  for (const LaunchOptions& form : device_forms()) {
    const Buffer<float> sum(queue, 1);
    const Buffer<std::int64_t> wide(queue, 3);
    const Buffer<int> seen(queue, 1);
    jit(tallies, queue, form)(sum, wide, seen);
    CHECK(sum.read()[0] == 1600);
    CHECK(wide.read() == Longs{3199LL << 32, 50, 0});
    CHECK(seen.read()[0] == 7);
  }
}

}  // namespace forms
