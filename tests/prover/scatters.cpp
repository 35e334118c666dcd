#include "tests/prover/expect.hpp"

using namespace prover_tests;

namespace {

template <class Take>
AnyKernel append(Take take) {
  return tiled(BODY {
    g.require(t.size() == 2);
    g.phase([&](Item i) {
      when(x.at_or(i.global(), 0) > n, [&] {
        auto slot = take(t, i);
        when(slot < y.size(), [&] { y[slot] = 1; });
      });
    });
  });
}

}  // namespace

TEST_CASE("a counter that only grows hands out distinct slots") {
  const Report report = proved(append([](auto t, auto) { return atomic_add(t[0], 1U); }));
  CHECK(has(report.text(), "assumes: g.count() * 64 <= 4294967296"));
  not_proved(append([](auto t, auto i) { return atomic_add(t[i % 2], 1U); }));
  not_proved(append([](auto t, auto i) { return atomic_add(t[0], cast<unsigned>(i % 2)); }));
  not_proved(append([](auto t, auto) { return atomic_add(t[0], 1U << 28); }));
  not_proved(append([](auto t, auto) { return atomic_add(t[0], 1U) / 2; }));
  not_proved(append([](auto t, auto) {
    atomic_sub(t[0], 1U);
    return atomic_add(t[0], 1U);
  }));
}

TEST_CASE("appends from a grid-stride loop, and of several slots at once") {
  proved(tiled(BODY {
    g.require(t.size() == 1);
    g.phase([&](Item i) {
      loop(range(i.global(), x.size(), g.count() * 64), [&](auto k) {
        auto slot = cast<Index>(atomic_add(t[0], 2U));
        when(slot + 1 < y.size(), [&] {
          y[slot] = x[k];
          y[slot + 1] = x[k];
        });
      });
    });
  }));
}

TEST_CASE("a group queues in local memory and then reserves its share") {
  const auto two_level = [](unsigned start) {
    return tiled(BODY {
      g.require(t.size() == 1 && x.size() <= 1 << 30);
      auto count = g.local<unsigned>("count", 1, fill(start));
      auto base = g.local<unsigned>("base", 1);
      auto queue = g.local<int>("queue", 64, fill(0));
      g.phase([&](Item i) {
        when(x.at_or(i.global(), 0) > 0, [&] { queue[atomic_add(count[0], 1U)] = x[i.global()]; });
      });
      g.once([&] { base[0] = atomic_add(t[0], count[0]); });
      g.phase([&](Item i) {
        when(i < count[0] && base[0] + i < y.size(), [&] { y[base[0] + i] = queue[i]; });
      });
    });
  };
  proved(two_level(0));
  refuted(FaultKind::bounds, two_level(1));
}

TEST_CASE("the first to claim a flag owns its element") {
  const auto claim = [](auto is_first) {
    return tiled(BODY {
      g.require(t.size() == y.size());
      g.phase([&](Item i) {
        auto k = let(x.at_or(i.global(), -1));
        when(k >= 0 && k < t.size(), [&] { when(is_first(t, k), [&] { y[k] = cast<int>(i); }); });
      });
    });
  };
  proved(claim([](auto t, auto k) { return atomic_exchange(t[k], 1U) == 0; }));
  proved(claim([](auto t, auto k) { return atomic_compare_exchange(t[k], 0U, 1U) == 0; }));
  not_proved(claim([](auto t, auto k) { return atomic_exchange(t[k], 1U) == 1; }));
  not_proved(claim([](auto t, auto k) { return atomic_compare_exchange(t[k], 0U, 0U) == 0; }));
}

TEST_CASE("the report lists each atomic_store") {
  const Report report =
      proved(single(BODY { g.phase([&](Item i) { atomic_store(y[x[i] & 63], 1); }); }));
  REQUIRE(report.not_proved.size() == 1);
  CHECK(has(report.not_proved[0], "atomic_store to 'y'"));
}
