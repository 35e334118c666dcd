#include "tests/prover/expect.hpp"

using namespace prover_tests;

TEST_CASE("sparse rows, pointer chasing and Fenwick trees") {
  proved(tiled(BODY {
    g.require(t.size() == x.size() + 1);
    g.phase([&](Item i) {
      auto row = i.global();
      when(row < x.size(), [&] {
        auto sum = var<int>(0);
        loop(range(t[row], min(t[row + 1], x.size())), [&](auto k) { sum += x.at_or(x[k], 0); });
        auto at = var<int>(cast<int>(row) & 0xFFFF);
        loop_while([&] { return x[at] >= 0 && x[at] < x.size() && x[at] != at; },
                   [&] { at = x[at]; });
        auto k = var<Index>(row + 1);
        loop_while([&] { return k > 0; },
                   [&] {
                     sum += x[k - 1];
                     k -= k & -k;
                   });
        y[row] = sum + x[at];
      });
    });
  }));
}

TEST_CASE("wavefronts, red-black sweeps and triangles in global memory") {
  const auto square = [](auto body) {
    return kernel("square", inout<float, 2>("a"), [&](Group& g, auto a) {
      g.launch(groups(1), items(64));
      g.require(a.extent(0) == a.extent(1));
      body(g, a, a.extent(0));
    });
  };
  proved(square([](Group& g, auto a, auto n) {
    loop(range(2, 2 * n - 1), [&](auto d) {
      g.phase([&](Item i) {
        loop(range(max(1, d - n + 1) + i, min(d, n), 64),
             [&](auto r) { a(r, d - r) += a(r - 1, d - r) + a(r, d - r - 1); });
      });
    });
  }));
  proved(square([](Group& g, auto a, auto n) {
    loop(range(20), [&](auto sweep) {
      g.phase([&](Item i) {
        loop(range(i, n * n, 64), [&](auto k) {
          auto r = k / n;
          auto c = k % n;
          when(r > 0 && c > 0 && r < n - 1 && c < n - 1 && (r + c + sweep) % 2 == 0,
               [&] { a(r, c) = a(r - 1, c) + a(r + 1, c) + a(r, c - 1) + a(r, c + 1); });
        });
      });
    });
  }));
  proved(square([](Group& g, auto a, auto n) {
    g.phase([&](Item i) {
      loop(range(i, n, 64), [&](auto r) {
        loop(range(r), [&](auto c) {
          auto upper = a(c, r);
          a(c, r) = a(r, c);
          a(r, c) = upper;
        });
      });
    });
  }));
}

TEST_CASE("batches, channels and strided windows in one flat buffer") {
  proved(kernel("pool", in<float>("x"), out<float>("y"), value<Index>("channels"),
                value<Index>("h"), value<Index>("w"),
                [](Group& g, auto x, auto y, auto channels, auto h, auto w) {
                  auto rows = h / 2;
                  auto columns = w / 2;
                  g.launch(groups(ceil_div(y.size(), 128)), items(128));
                  g.require(x.size() == channels * h * w && y.size() == channels * rows * columns);
                  g.phase([&](Item i) {
                    auto id = i.global();
                    when(id < y.size(), [&] {
                      auto c = id / (rows * columns);
                      auto r = id / columns % rows;
                      auto at = let((c * h + 2 * r) * w + 2 * (id % columns));
                      y[id] = max(max(x[at], x[at + 1]), max(x[at + w], x[at + w + 1]));
                    });
                  });
                }));
  proved(kernel("batched", in<float>("a"), out<float>("b"), value<Index>("batches"),
                value<Index>("n"), [](Group& g, auto a, auto b, auto batches, auto n) {
                  g.launch(groups(ceil_div(n, 8), ceil_div(n, 8), batches), items(8, 8));
                  g.require(a.size() >= batches * n * n && b.size() >= batches * n * n);
                  g.phase([&](Item i) {
                    auto base = g.id(2) * n * n;
                    when(i.global(0) < n && i.global(1) < n, [&] {
                      b[base + i.global(0) * n + i.global(1)] =
                          a[base + i.global(1) * n + i.global(0)];
                    });
                  });
                }));
  proved(kernel("stockham", in<float>("a"), out<float>("b"), value<Index>("stage"),
                [](Group& g, auto a, auto b, auto stage) {
                  g.launch(groups(a.size() / 128), items(64));
                  g.require(stage < 30 && a.size() == b.size() && a.size() % 128 == 0 &&
                            a.size() % (2 << stage) == 0);
                  g.phase([&](Item i) {
                    auto p = let(1 << stage);
                    auto k = let(i.global() & (p - 1));
                    auto j = let(((i.global() - k) << 1) + k);
                    b[j] = a[i.global()];
                    b[j + p] = a[i.global() + a.size() / 2];
                  });
                }));
}

TEST_CASE("a size that is required to be a power of two") {
  proved(tiled(BODY {
    g.require((x.size() & (x.size() - 1)) == 0);
    g.phase([&](Item i) {
      when(i.global() < x.size(), [&] { y[(i.global() + n) & (x.size() - 1)] = x[i.global()]; });
    });
  }));
  proved(tiled(BODY {
    g.require(n >= 1 && (n & (n - 1)) == 0 && y.size() % (2 * n) == 0);
    g.phase([&](Item i) {
      auto mine = i.global();
      auto other = mine ^ n;
      when(mine < y.size() && other > mine, [&] {
        auto low = min(y[mine], y[other]);
        y[other] = max(y[mine], y[other]);
        y[mine] = low;
      });
    });
  }));
}

TEST_CASE("a bitonic sort of any length, and a radix-2 transform, by one group in global memory") {
  proved(single(BODY {
    loop(doubling(2, 2 * y.size()), [&](auto size) {
      loop(halving(size / 2), [&](auto stride) {
        g.phase([&](Item i) {
          loop(range(i, y.size(), 64), [&](auto k) {
            auto other = let(k ^ stride);
            when(other > k && other < y.size() && (y[k] > y[other]) == ((k & size) == 0), [&] {
              auto mine = y[k];
              y[k] = y[other];
              y[other] = mine;
            });
          });
        });
      });
    });
  }));
  proved(tiled(BODY {
    g.require(x.size() == 1 << 16);
    g.phase([&](Item i) {
      auto reversed = var<unsigned>(0);
      auto rest = var<unsigned>(cast<unsigned>(i.global()));
      loop(range(16), [&](auto) {
        reversed = reversed << 1 | (rest & 1);
        rest >>= 1;
      });
      y[reversed] = x[i.global()];
    });
  }));
}

TEST_CASE("blocks that are handed out in turn, and tiles that are walked by a while loop") {
  proved(kernel("persistent", in<float, 2>("a"), out<float, 2>("b"), value<Index>("teams"),
                [](Group& g, auto a, auto b, auto teams) {
                  g.launch(groups(teams), items(8, 8));
                  g.require(b.extent(0) == a.extent(1) && b.extent(1) == a.extent(0));
                  auto across = ceil_div(a.extent(1), 8);
                  auto tile = g.local<float>("tile", 8, 9);
                  loop(range(g.id(), across * ceil_div(a.extent(0), 8), g.count()), [&](auto k) {
                    auto top = let(k / across * 8);
                    auto left = let(k % across * 8);
                    g.phase([&](Item i) { tile(i.y, i.x) = a.at_or(top + i.y, left + i.x, 0); });
                    g.phase([&](Item i) {
                      when(left + i.y < b.extent(0) && top + i.x < b.extent(1),
                           [&] { b(left + i.y, top + i.x) = tile(i.x, i.y); });
                    });
                  });
                }));
  proved(tiled(BODY {
    g.require(t.size() == 1 && x.size() <= 1 << 30);
    auto next = g.local<unsigned>("next", 1);
    g.once([&] { next[0] = atomic_add(t[0], 1U); });
    g.phase([&](Item i) {
      auto k = let(cast<Index>(next[0]) * 64 + i);
      when(k < x.size(), [&] { y[k] = x[k]; });
    });
  }));
}

TEST_CASE("a radix pass, a median filter and a longest common subsequence") {
  proved(single(BODY {
    auto counts = g.local<int>("counts", 16, 64, fill(0));
    auto keys = g.local<int>("keys", 256, fill(0));
    g.phase([&](Item i) {
      loop(range(4), [&](auto k) { counts(x[4 * i + k] >> n % 32 & 15, i) += 1; });
    });
    g.phase([&](Item i) {
      loop(range(4), [&](auto k) {
        atomic_store(keys[counts(x[4 * i + k] & 15, 63 - i) & 255], x[4 * i + k]);
      });
    });
    g.phase([&](Item i) { store(y, 4 * i, load<4>(keys, 4 * i)); });
  }));
  proved(tiled(BODY {
    auto window = g.per_item_array<int>("window", 9, 0);
    g.phase([&](Item i) {
      auto count = var<int>(0);
      loop(range(-1, 2), [&](auto dy) {
        loop(range(-1, 2), [&](auto dx) {
          when(i.global() + dy * n + dx >= 0, [&] {
            window[count] = x.at_or(i.global() + dy * n + dx, 0);
            ++count;
          });
        });
      });
      when(i.global() < y.size(), [&] { y[i.global()] = window[count / 2]; });
    });
  }));
  proved(single(BODY {
    auto diagonals = g.local<int>("diagonals", 3, 65, fill(0));
    loop(range(2, n + 65), [&](auto d) {
      g.phase([&](Item i) {
        diagonals(d % 3, i + 1) =
            max(diagonals((d - 2) % 3, i) + 1,
                max(diagonals((d - 1) % 3, i), diagonals((d + 2) % 3, i + 1)));
      });
    });
    g.once([&] { y[0] = diagonals((n + 64) % 3, 64); });
  }));
}

TEST_CASE("a stack, a heap and Euclid's algorithm") {
  proved(single(BODY {
    auto stack = g.per_item_array<int>("stack", 32, 0);
    g.phase([&](Item i) {
      auto top = var<int>(1);
      loop_while([&] { return top > 0; },
                 [&] {
                   --top;
                   auto node = let(stack[top] & 2047);
                   when(x[node] > i && top + 2 <= 32, [&] {
                     stack[top] = x[2 * node];
                     stack[top + 1] = x[2 * node + 1];
                     top += 2;
                   });
                 });
      auto at = var<int>(0);
      loop_while(
          [&] { return 2 * at + 2 < 32; },
          [&] { at = select(stack[2 * at + 1] < stack[2 * at + 2], 2 * at + 1, 2 * at + 2); });
      auto a = var<unsigned>(t[i]);
      auto b = var<unsigned>(t[i + 64]);
      loop_while([&] { return b != 0; },
                 [&] {
                   auto rest = a % b;
                   a = b;
                   b = rest;
                 });
      y[i] = stack[at] + cast<int>(a);
    });
  }));
}
