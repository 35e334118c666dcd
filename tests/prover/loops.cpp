#include "tests/prover/expect.hpp"

using namespace prover_tests;

TEST_CASE("a hand-stepped counter has a closed form") {
  proved(tiled(BODY {
    g.require(x.size() <= 1 << 30);
    g.phase([&](Item i) {
      auto k = var<int>(cast<int>(i.global()));
      loop_while([&] { return k < x.size(); },
                 [&] {
                   y[k] = x[k];
                   k += cast<int>(g.count() * 64);
                 });
    });
  }));
  proved(single(BODY {
    auto s = g.local<int>("s", 324);
    g.phase([&](Item i) {
      auto k = var<Index>(i);
      loop_while([&] { return k < 324; },
                 [&] {
                   s[k] = x[k];
                   k += 64;
                 });
    });
    g.phase([&](Item i) { y[i] = s[323 - i] + s[5 * i]; });
  }));
  proved(single(BODY {
    g.phase([&](Item i) {
      auto k = var<int>(63);
      loop_while([&] { return k >= 0; },
                 [&] {
                   y[i * 64 + k] = x[k];
                   k -= 1;
                 });
    });
  }));
  proved(single(BODY {
    g.require(n <= 64);
    g.phase([&](Item i) {
      auto k = var<unsigned>(0);
      loop_while([&] { return k != n; },
                 [&] {
                   y[i * 64 + k] = 0;
                   ++k;
                 });
    });
  }));
  refuted(FaultKind::bounds, single(BODY {
            g.phase([&](Item i) {
              auto k = var<unsigned>(63);
              loop_while([&] { return k >= 0; },
                         [&] {
                           when(i == 0, [&] { y[k] = 0; });
                           k -= 1;
                         });
            });
          }));
}

TEST_CASE("a pointer that steps with a counted loop") {
  proved(kernel("rows", in<float>("a"), out<float>("sums"), value<int>("w"), value<int>("h"),
                [](Group& g, auto a, auto sums, auto w, auto h) {
                  g.launch(groups(ceil_div(w, 64)), items(64));
                  g.require(w >= 0 && h >= 0 && a.size() == cast<Index>(w) * h &&
                            a.size() <= 1 << 30 && sums.size() == w);
                  g.phase([&](Item i) {
                    auto column = let(cast<int>(i.global()));
                    when(column < w, [&] {
                      auto at = var<int>(column);
                      auto sum = var<float>(0);
                      loop(range(h), [&](auto) {
                        sum += a[at];
                        at += w;
                      });
                      sums[column] = sum;
                    });
                  });
                }));
}

TEST_CASE("searches, merges and insertions need no annotation") {
  proved(tiled(BODY {
    g.phase([&](Item i) {
      auto low = var<Index>(0);
      auto high = var<Index>(x.size() - 1);
      loop_while([&] { return low <= high; },
                 [&] {
                   auto middle = let((low + high) >> 1);
                   when(
                       x[middle] < i, [&] { low = middle + 1; }, [&] { high = middle - 1; });
                 });
      when(i.global() < y.size() && low < x.size(), [&] { y[i.global()] = x[low]; });
    });
  }));
  proved(single(BODY {
    g.phase([&](Item i) {
      auto a = var<int>(0);
      auto b = var<int>(0);
      loop(range(64), [&](auto k) {
        when(
            b >= 32 || (a < 32 && x[a] <= x[32 + b]),
            [&] {
              y[i * 64 + k] = x[a];
              ++a;
            },
            [&] {
              y[i * 64 + k] = x[32 + b];
              ++b;
            });
      });
    });
  }));
  proved(single(BODY {
    auto keys = g.per_item_array<int>("keys", 9, 0);
    g.phase([&](Item i) {
      loop(range(9), [&](auto k) {
        auto key = let(x[i * 9 + k]);
        auto at = var<Index>(k);
        loop_while([&] { return at > 0 && keys[at - 1] > key; },
                   [&] {
                     keys[at] = keys[at - 1];
                     --at;
                   });
        keys[at] = key;
      });
      y[i] = keys[4];
    });
  }));
  proved(tiled(BODY {
    g.phase([&](Item i) {
      auto best = var<Index>(0);
      loop(range(x.size()), [&](auto k) { when(x[k] > x[best], [&] { best = k; }); });
      when(i.global() < y.size(), [&] { y[i.global()] = x[best]; });
    });
  }));
  proved(single(BODY {
    g.phase([&](Item i) {
      auto kept = var<int>(0);
      loop(range(64), [&](auto k) {
        when(x[k] > i, [&] {
          y[i * 64 + kept] = x[k];
          ++kept;
        });
      });
    });
  }));
  refuted(FaultKind::bounds, tiled(BODY {
            g.phase([&](Item i) {
              auto low = var<Index>(0);
              auto high = var<Index>(x.size());
              loop_while([&] { return low <= high; },
                         [&] {
                           auto middle = let((low + high) / 2);
                           when(
                               x[middle] < i, [&] { low = middle + 1; },
                               [&] { high = middle - 1; });
                         });
            });
          }));
}

TEST_CASE("trees whose size or stride is known only at the launch") {
  proved(single(BODY {
    g.require(n <= 64);
    auto s = g.local<int>("s", 64);
    g.phase([&](Item i) { when(i < n, [&] { s[i] = x[i]; }); });
    loop(doubling(1, n), [&](auto d) {
      g.phase([&](Item i) { when(i % (2 * d) == 0 && i + d < n, [&] { s[i] += s[i + d]; }); });
    });
    g.once([&] { when(n > 0, [&] { y[0] = s[0]; }); });
  }));
  proved(single(BODY {
    loop(doubling(1, y.size()), [&](auto d) {
      g.phase([&](Item i) {
        loop(range(2 * d * i, y.size() - d, 2 * d * 64), [&](auto k) { y[k] += y[k + d]; });
      });
    });
  }));
  proved(single(BODY {
    auto left = var<Index>(y.size());
    loop_while([&] { return left > 1; },
               [&] {
                 auto half = let((left + 1) / 2);
                 g.phase([&](Item i) {
                   loop(range(i, left - half, 64), [&](auto k) { y[k] += y[k + half]; });
                 });
                 left = half;
               });
  }));
  proved(
      kernel("fft_pass", inout<float>("a"), value<Index>("half"), [](Group& g, auto a, auto half) {
        g.launch(groups(ceil_div(a.size() / 2, 64)), items(64));
        g.require(half >= 1 && a.size() % (2 * half) == 0);
        g.phase([&](Item i) {
          when(i.global() < a.size() / 2, [&] {
            auto top = let(i.global() / half * 2 * half + i.global() % half);
            auto u = let(a[top]);
            a[top] = u + a[top + half];
            a[top + half] = u - a[top + half];
          });
        });
      }));
  proved(single(BODY {
    loop(range(6), [&](auto level) {
      g.phase([&](Item i) {
        auto d = let(1 << level);
        when((i & (2 * d - 1)) == 0, [&] { y[i] += y[i + d]; });
      });
    });
  }));
}

TEST_CASE("a loop that does not move forward, or counts past 64 bits, is a fault") {
  refuted(FaultKind::overflow,
          single(BODY { g.once([&] { loop(range(0, 4, n), [&](auto k) { y[k] = 0; }); }); }));
  refuted(FaultKind::overflow, single(BODY {
            g.once([&] {
              auto size = var<Index>(1);
              loop(range(n), [&](auto) { size *= 2; });
              y[0] = cast<int>(size);
            });
          }));
  refuted(FaultKind::overflow, single(BODY { g.once([&] { y[0] = cast<int>(n * n); }); }));
}

TEST_CASE("a fault inside a loop that never ends is still found") {
  not_proved(single(
      BODY { g.phase([&](Item i) { loop_while([&] { return i >= 0; }, [&] { y[0] = 1; }); }); }));
}
