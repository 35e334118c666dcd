#include "tests/prover/expect.hpp"

using namespace prover_tests;

TEST_CASE("another item's write in the same phase initialises nothing") {
  refuted(FaultKind::uninitialized, single(BODY {
            auto s = g.local<int>("s", 1);
            g.phase([&](Item i) {
              when(i == 63, [&] { atomic_store(s[0], 0); });
              atomic_add(s[0], 1);
            });
          }));
  not_proved(single(BODY {
    auto s = g.local<int>("s", 1);
    g.phase([&](Item i) {
      auto k = var<int>(0);
      loop_while([&] { return k < 1 - i; },
                 [&] {
                   when(i == 1, [&] { s[0] = 1; });
                   y[i] = s[0];
                   k += 1;
                 });
    });
  }));
}

TEST_CASE("a write in a loop or a branch that may not run initialises nothing") {
  refuted(FaultKind::uninitialized, single(BODY {
            auto s = g.local<int>("s", 64);
            loop(range(n), [&](auto) { g.phase([&](Item i) { s[i] = x[i]; }); });
            g.phase([&](Item i) { y[i] = s[63 - i]; });
          }));
  refuted(FaultKind::uninitialized, single(BODY {
            loop(range(2), [&](auto k) {
              auto s = g.local<int>("s", 64);
              when(k == 0, [&] { g.phase([&](Item i) { s[i] = x[i]; }); });
              g.phase([&](Item i) { y[i] = s[63 - i]; });
            });
          }));
}

TEST_CASE("writers are found through rotations, both arms, earlier trips and ragged halos") {
  proved(single(BODY {
    auto s = g.local<int>("s", 64);
    g.phase([&](Item i) { s[(i + n) % 64] = x[i]; });
    g.phase([&](Item i) { y[i] = s[i]; });
  }));
  proved(single(BODY {
    auto s = g.local<int>("s", 64);
    g.phase([&](Item i) {
      when(
          x[i] > 0, [&] { s[i] = 1; }, [&] { s[i] = 0; });
    });
    g.phase([&](Item i) { y[i] = s[x[i] & 63]; });
  }));
  proved(single(BODY {
    auto s = g.local<int>("s", 64);
    loop(range(n), [&](auto k) {
      when(k > 0, [&] { g.phase([&](Item i) { y[i] += s[63 - i]; }); });
      g.phase([&](Item i) { s[i] = y[i]; });
    });
  }));
  proved(single(BODY {
    g.require(n <= 1000);
    auto s = g.local<int>("s", 1000);
    g.phase([&](Item i) { loop(range(i, n, 64), [&](auto k) { s[k] = x[k]; }); });
    g.phase([&](Item i) { loop(range(n), [&](auto k) { y[i] += s[n - 1 - k]; }); });
  }));
  proved(kernel("halo", in<float, 2>("a"), out<float, 2>("b"), [](Group& g, auto a, auto b) {
    auto h = a.extent(0);
    auto w = a.extent(1);
    g.launch(groups(ceil_div(w, 16), ceil_div(h, 16)), items(16, 16));
    g.require(b.extent(0) == h && b.extent(1) == w);
    auto tile = g.local<float>("tile", 18, 18);
    g.phase([&](Item i) {
      loop(range(i, 18 * 18, 256), [&](auto k) {
        auto y = g.id(1) * 16 + k / 18 - 1;
        auto x = g.id(0) * 16 + k % 18 - 1;
        when(y >= 0 && y < h && x >= 0 && x < w, [&] { tile(k / 18, k % 18) = a(y, x); });
      });
    });
    g.phase([&](Item i) {
      auto y = i.global(1);
      auto x = i.global(0);
      when(y > 0 && y < h - 1 && x > 0 && x < w - 1, [&] {
        b(y, x) = tile(i.y, i.x + 1) + tile(i.y + 2, i.x + 1) + tile(i.y + 1, i.x) +
                  tile(i.y + 1, i.x + 2);
      });
    });
  }));
}

TEST_CASE("fill reaches every cell of a buffer that is too large to mark") {
  for (const int size : {1, 48}) {
    proved(kernel("filled", out<int>("y"), [&](Group& g, auto y) {
      g.launch(groups(1), items(size));
      g.require(y.size() == 700);
      auto flat = g.local<int>("flat", 700, 7001, fill(0));
      auto deep = g.local<int>("deep", 700, 9, 777, fill(0));
      g.once(
          [&] { loop(range(700), [&](auto k) { y[k] = flat(k, 10 * k) + deep(k, k % 9, k); }); });
    }));
  }
}
