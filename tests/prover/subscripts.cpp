#include <cstdint>

#include "tests/prover/expect.hpp"

using namespace prover_tests;

namespace {

template <class Body>
AnyKernel flat_image(Body body) {
  return kernel(
      "image", in<float>("a"), out<float>("b"), value<int>("w"), value<int>("h"),
      [&](Group& g, auto a, auto b, auto w, auto h) {
        g.launch(groups(ceil_div(w, 16), ceil_div(h, 16)), items(16, 16));
        g.require(w > 0 && h > 0 && a.size() == cast<Index>(w) * h && b.size() == a.size());
        g.require(a.size() <= 1 << 30);
        g.phase([&](Item i) {
          auto x = let(cast<int>(i.global(0)));
          auto y = let(cast<int>(i.global(1)));
          when(x < w && y < h, [&] { body(a, b, x, y, w, h); });
        });
      });
}

}  // namespace

#define PIXEL [](In<float> a, Out<float> b, auto x, auto y, auto w, [[maybe_unused]] auto h)

TEST_CASE("flat images, indexed in int") {
  proved(flat_image(PIXEL { b[x * h + y] = a[y * w + x]; }));
  proved(flat_image(PIXEL { b[(h - 1 - y) * w + (w - 1 - x)] = a[y * w + x]; }));
  proved(flat_image(PIXEL { b[y * w + x] = a[(y + 1) % h * w + (x + w - 1) % w]; }));
  proved(flat_image(PIXEL {
    auto sum = var<float>(0);
    loop(range(-2, 3), [&](auto dy) {
      loop(range(-2, 3),
           [&](auto dx) { sum += a[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)]; });
    });
    b[y * w + x] = sum;
  }));
  refuted(FaultKind::bounds, flat_image(PIXEL { b[y * w + x] = a[x * w + y]; }));
  refuted(FaultKind::race, flat_image(PIXEL { b[y * (w - 1) + x] = a[0]; }));
}

TEST_CASE("rows and columns recovered from a flat id") {
  proved(tiled(BODY {
    g.require(n >= 1 && x.size() % n == 0);
    g.phase([&](Item i) {
      auto id = i.global();
      when(id < x.size(), [&] { y[id % n * (x.size() / n) + id / n] = x[id]; });
    });
  }));
  proved(tiled(BODY {
    g.phase([&](Item i) {
      when(i.global() < x.size(), [&] { y[(i.global() + n) % x.size()] = x[i.global()]; });
    });
  }));
  proved(single(BODY {
    auto chunk = ceil_div(y.size(), 64);
    g.phase([&](Item i) {
      loop(range(i * chunk, min((i + 1) * chunk, y.size())), [&](auto k) { y[k] = 0; });
    });
  }));
  proved(kernel("parts", out<int>("y"), value<Index>("parts"), [](Group& g, auto y, auto parts) {
    g.launch(groups(parts), items(64));
    g.require(y.size() <= 1 << 30 && parts <= 1 << 20);
    g.phase([&](Item i) {
      auto begin = g.id() * y.size() / parts;
      loop(range(begin + i, (g.id() + 1) * y.size() / parts, 64), [&](auto k) { y[k] = 0; });
    });
  }));
}

TEST_CASE("masks, hashes and narrow types bound data") {
  proved(single(BODY {
    g.phase([&](Item i) {
      auto hash = let(cast<unsigned>(x[i]) * 2654435761U);
      atomic_add(t[hash >> 20], 1U);
      atomic_add(t[(hash ^ (hash >> 7)) & (t.size() - 1)], 1U);
      atomic_add(t[cast<std::uint64_t>(hash) * 0x9E3779B97F4A7C15U % t.size()], 1U);
      atomic_add(t[mul_hi(hash, 4096U)], 1U);
      atomic_add(t[popcount(hash) + cast<std::uint8_t>(hash)], 1U);
    });
  }));
  refuted(FaultKind::bounds,
          single(BODY { g.phase([&](Item i) { atomic_add(t[x[i] % 64], 1U); }); }));
  refuted(FaultKind::race, single(BODY {
            g.phase([&](Item i) { y[cast<unsigned>(i) * 0x80000000U / 0x80000000U] = 0; });
          }));
}

TEST_CASE("clamps and guards on floats bound a cast") {
  const auto binned = [](auto bin_of) {
    return kernel("binned", in<float>("x"), inout<int>("bins"), [&](Group& g, auto x, auto bins) {
      g.launch(groups(x.size()), items(1));
      g.require(bins.size() == 256);
      g.once([&] {
        bin_of(let(x[g.id()]), [&](const Value<int>& bin) { atomic_add(bins[bin], 1); });
      });
    });
  };
  proved(binned([](auto v, auto count) { count(cast<int>(clamp(v * 256, 0, 255))); }));
  proved(binned([](auto v, auto count) { count(cast<int>(floor(clamp(v, 0, 1) * 255 + 0.5F))); }));
  proved(binned(
      [](auto v, auto count) { when(v >= 0 && v < 1, [&] { count(cast<int>(v * 256)); }); }));
  refuted(FaultKind::bounds, binned([](auto v, auto count) {
            when(v >= 0 && v <= 1, [&] { count(cast<int>(v * 256)); });
          }));
}

TEST_CASE("one address read twice gives one value, unless it is written between") {
  proved(single(BODY { g.phase([&](Item i) { when(t[i] < 64, [&] { y[i] = x[t[i]]; }); }); }));
  refuted(FaultKind::bounds, single(BODY {
            g.phase([&](Item i) {
              when(t[i] < 64, [&] {
                t[i] += 5000;
                y[i] = x[t[i]];
              });
            });
          }));
  refuted(FaultKind::bounds, single(BODY {
            auto small = g.per_item<bool>("small", false);
            g.phase([&](Item i) { small = t[i] < 64; });
            g.phase([&](Item i) { t[63 - i] = 1U << 20; });
            g.phase([&](Item i) { when(small, [&] { y[i] = x[t[i]]; }); });
          }));
}

TEST_CASE("subscripts kept in a local or per-item array keep their range") {
  proved(single(BODY {
    auto order = g.local<int>("order", 64);
    g.phase([&](Item i) { order[i] = x[i] & 1023; });
    g.phase([&](Item i) { y[i] = x[order[63 - i]]; });
  }));
  proved(single(BODY {
    auto at = g.local<int>("at", 64);
    g.phase([&](Item i) { at[i] = cast<int>(i); });
    loop(halving(32), [&](auto s) {
      g.phase([&](Item i) { when(i < s && x[at[i + s]] > x[at[i]], [&] { at[i] = at[i + s]; }); });
    });
    g.once([&] { y[0] = x[at[0]]; });
  }));
}

TEST_CASE("a bounds fault offers the require that cures it") {
  const auto cure = [](auto body) { return refuted(FaultKind::bounds, tiled(body)).cure; };
  CHECK(has(cure(BODY {
              g.phase([&](Item i) { when(i.global() < x.size(), [&] { t[i.global()] = 0; }); });
            }),
            "g.require(t.size() >= x.size())"));
  CHECK(has(cure(BODY { g.once([&] { t[g.id()] = 0; }); }), "g.require(t.size() >= g.count())"));
  CHECK(has(cure(BODY {
              auto s = g.local<int>("s", 100);
              g.once([&] { loop(range(n), [&](auto k) { s[k] = 0; }); });
            }),
            "g.require(n <= 100)"));
}

TEST_CASE("a witness is small") {
  const Fault fault =
      refuted(FaultKind::bounds, tiled(BODY { g.phase([&](Item i) { y[i.global()] = 0; }); }));
  CHECK(has(fault.message, "item 1 of group 0 writes y[1]"));
  CHECK(has(fault.message, "x.size() = 1,"));
}

TEST_CASE("requirements that can never hold are refused") {
  CHECK_THROWS_AS(verify(tiled(BODY { g.require(x.size() > y.size() + n + t.size()); })),
                  UsageError);
  CHECK_THROWS_AS(verify(tiled(BODY { g.require(n % 2 == 1 && n % 4 == 0); })), UsageError);
}

TEST_CASE("a guard on a sum that may be fused says nothing of one that may not") {
  const auto binned = [](bool names_the_product) {
    return single(BODY {
      g.once([&] {
        auto v = let(as_float(t[0]));
        auto bin = cast<int>(v * v + v);
        auto same_bin = names_the_product ? cast<int>(let(v * v) + v) : cast<int>(v * v + v);
        when(bin >= 0 && bin < 64, [&] { y[same_bin] = 0; });
      });
    });
  };
  proved(binned(false));
  not_proved(binned(true));
}

TEST_CASE("a fault that needs a large size is shown, whatever other buffers there are") {
  const Fault fault =
      refuted(FaultKind::bounds,
              kernel("narrowed", inout<int, 2>("m"), out<int, 2>("sums"), value<Index>("n"),
                     [](Group& g, auto m, auto sums, auto n) {
                       g.launch(groups(ceil_div(n, 3)), items(3));
                       g.require(sums.extent(0) == g.count() && sums.extent(1) == 3);
                       g.require(m.extent(0) == 4 && m.extent(1) >= g.count());
                       g.phase([&](Item i) { sums(g.id(), i) = m(cast<short>(n) % 4, g.id()); });
                     }));
  CHECK(has(fault.message, "n = 32769"));
}
