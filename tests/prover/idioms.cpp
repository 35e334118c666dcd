// Idioms of tuned kernels, each beside a faulty twin.
#include <phasecl/group.hpp>

#include "tests/prover/expect.hpp"

using namespace prover_tests;

TEST_CASE("a ragged tile, swizzled or skewed against bank conflicts") {
  const auto transpose = [](auto column_in_tile, int spare_rows) {
    return kernel("swizzled", in<float, 2>("a"), out<float, 2>("b"), [&](Group& g, auto a, auto b) {
      g.launch(groups(ceil_div(a.extent(1), 32), ceil_div(a.extent(0), 32)), items(32, 8));
      g.require(b.extent(0) == a.extent(1) && b.extent(1) == a.extent(0));
      auto tile = g.local<float>("tile", 1024);
      const auto top = g.id(1) * 32, left = g.id(0) * 32;
      g.phase([&](Item i) {
        loop(range(i.y, 32, 8), [&](auto r) {
          when(top + r < a.extent(0) - spare_rows && left + i.x < a.extent(1),
               [&] { tile[r * 32 + column_in_tile(r, i.x)] = a(top + r, left + i.x); });
        });
      });
      g.phase([&](Item i) {
        loop(range(i.y, 32, 8), [&](auto r) {
          when(left + r < b.extent(0) && top + i.x < b.extent(1),
               [&] { b(left + r, top + i.x) = tile[i.x * 32 + column_in_tile(i.x, r)]; });
        });
      });
    });
  };
  const auto swizzled = [](auto row, auto column) { return row ^ column; };
  proved(transpose(swizzled, 0));
  proved(transpose([](auto row, auto column) { return (row + column) % 32; }, 0));
  refuted(FaultKind::uninitialized, transpose(swizzled, 1));
}

TEST_CASE("a split by one bit, with the ranks from a prefix sum") {
  const auto split = [](int gap) {
    return single(BODY {
      auto is_low = g.per_item<unsigned>("is_low", 0);
      g.phase([&](Item i) { is_low = cast<unsigned>(x[i]) & 1U; });
      const auto lows = group_exclusive_scan(g, is_low);
      g.phase([&](Item i) {
        y[select(is_low == 1U, cast<Index>(lows.prefix),
                 max(lows.total + i - lows.prefix + gap, 0))] = x[i];
      });
    });
  };
  proved(split(0));
  not_proved(split(-1));
}

TEST_CASE("linear probing stays in its table") {
  const auto probe = [](int beyond) {
    return tiled(BODY {
      g.require(t.size() > 0);
      g.phase([&](Item i) {
        auto slot = var<Index>(i.global() % t.size());
        auto seen = var<unsigned>(1);
        loop_while([&] { return seen != 0U; },
                   [&] {
                     seen = atomic_compare_exchange(t[slot], 0U, 1U);
                     slot = (slot + 1) % (t.size() + beyond);
                   });
      });
    });
  };
  proved(probe(0));
  not_proved(probe(1));
}

TEST_CASE("butterflies whose distance is a shift by an argument") {
  const auto step = [](int spread) {
    return kernel("butterfly", inout<float>("x"), value<Index>("bits"), value<Index>("k"),
                  [&](Group& g, auto x, auto bits, auto k) {
                    g.require(bits <= 30 && k < bits && x.size() == 1 << bits);
                    g.launch(groups(ceil_div(x.size() / 2, 128)), items(128));
                    g.phase([&](Item i) {
                      const auto pair = i.global();
                      when(pair < x.size() / 2, [&] {
                        const auto low = let(pair >> k << (k + spread) | (pair & ((1 << k) - 1)));
                        x[low] += x[low | 1 << k];
                      });
                    });
                  });
  };
  proved(step(1));
  refuted(FaultKind::race, step(0));
}
