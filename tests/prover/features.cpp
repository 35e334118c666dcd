#include <array>
#include <cstdint>
#include <vector>

#include "tests/prover/expect.hpp"

using namespace prover_tests;

namespace {

struct Body {
  BOOST_HANA_DEFINE_STRUCT(Body, (Vec<float, 3>, position), (int, cell), (double, mass));
};

template <class T>
Value<T> squared(Value<T> v) {
  return v * v;
}

void add_up(Group& g, Local<int> s, PerItem<int> mine) {
  g.phase([&](Item i) { s[i] = mine; });
  for (int stride = g.size() / 2; stride > 0; stride /= 2) {
    g.phase([=](Item i) { when(i < stride, [&] { s[i] += s[i + stride]; }); });
  }
  g.phase([=](Item) { mine = s[0]; });
}

}  // namespace

TEST_CASE("functions over handles share code, phases included") {
  proved(single(BODY {
    auto mine = g.per_item<int>("mine", x[0]);
    std::vector<PerItem<int>> more;
    for (int k = 0; k < 3; ++k) more.push_back(g.per_item<int>("more", k));
    g.phase([&](Item i) {
      std::vector<Var<int>> parts;
      for (int k = 0; k < 3; ++k) parts.push_back(var<int>(squared(x[i + k])));
      parts[1] += squared(parts[0]) + squared(more[2]);
      mine = parts[1];
    });
    add_up(g, g.local<int>("s", g.size()), mine);
    g.phase([&](Item i) { y[i] = mine; });
  }));
}

TEST_CASE("each member and lane of an element is an address of its own") {
  const auto bodies = [](auto step) {
    return kernel("bodies", inout<Body>("b"), value<Body>("sun"), value<Vec<int, 2>>("limits"),
                  [&](Group& g, auto b, auto sun, auto limits) {
                    g.launch(groups(1), items(64));
                    g.require(b.size() == 65 && limits.x() >= 0 && field(sun, &Body::cell) < 65 &&
                              field(sun, &Body::cell) >= 0);
                    g.phase([&](Item i) { step(b, sun, i); });
                  });
  };
  proved(bodies([](auto b, auto sun, auto i) {
    field(b[i], &Body::position).x() = field(b[i + 1], &Body::position).y();
    field(b[i], &Body::mass) *= field(sun, &Body::mass) * 0.5;
    atomic_add(field(b[field(sun, &Body::cell)], &Body::cell), 1);
  }));
  const Fault fault = refuted(FaultKind::race, bodies([](auto b, auto, auto i) {
                                field(b[i], &Body::position).lane(i % 3) =
                                    length(field(b[i + 1], &Body::position));
                              }));
  CHECK(has(fault.message, "].position."));
  refuted(FaultKind::bounds,
          bodies([](auto b, auto, auto i) { field(b[i], &Body::position).lane(i % 4) = 0; }));
}

TEST_CASE("runs of elements overlap, and end in bounds") {
  proved(single(BODY { g.phase([&](Item i) { store(y, 4 * i + 1, load<4>(x, i)); }); }));
  refuted(FaultKind::race,
          single(BODY { g.phase([&](Item i) { store(y, 3 * i, load<4>(x, i)); }); }));
  refuted(FaultKind::bounds,
          single(BODY { g.once([&] { store(y, y.size() - 3, load<4>(x, 0)); }); }));
}

TEST_CASE("every family of built-in functions records and proves") {
  proved(kernel("builtins", inout<Vec<float, 4>>("v"), inout<std::uint8_t>("bytes"),
                inout<double>("d"), [](Group& g, auto v, auto bytes, auto d) {
                  g.launch(groups(1), items(1));
                  g.require(v.size() > 0 && bytes.size() > 0 && d.size() > 0);
                  g.once([&] {
                    auto a = let(v[0]);
                    auto f = let(a.x());
                    v[0] = fma(a, a, 1) + mix(a, normalize(a), 0.5F) +
                           cross(a, a) * distance(a, a + 1) + fmax(a, 0) + ldexp(a, 2);
                    v[0] = select(isnan(a), 0.0F, clamp(a, 0, f)) / 2 +
                           cast<Vec<float, 4>>(as<Vec<int, 4>>(a) >> 3);
                    v[0].y() = pow(f, 2) + atan2(1, f) + native_exp(f) + smoothstep(0, 1, f) +
                               abs(f) + as_float(as_uint(f) ^ 1U);
                    when(isfinite(f) && any(a > 0) && !all(a > 1),
                         [&] { d[0] = exp(d[0]) * 0.1 + f + ilogb(f); });
                    bytes[0] = add_sat(bytes[0], 200);
                    bytes[0] = min(rotate(bytes[0], 3), select(f > 0, clz(bytes[0]), 1));
                    bytes[0] = bitselect(bytes[0], abs_diff(bytes[0], 9), 15);
                    bytes[0] <<= g.id();
                    bytes[0]++;
                  });
                }));
}

TEST_CASE("data types wrap in the proof as on the device") {
  refuted(FaultKind::race, kernel("bytes", out<int>("y"), [](Group& g, auto y) {
            g.launch(groups(1), items(512));
            g.require(y.size() >= 512);
            g.phase([&](Item i) { y[cast<std::uint8_t>(i)] = 0; });
          }));
  refuted(FaultKind::bounds, tiled(BODY {
            g.phase([&](Item i) {
              auto k = let(cast<int>(i.global()));
              when(k < y.size(), [&] { y[k] = 0; });
            });
          }));
  refuted(FaultKind::race,
          single(BODY { g.phase([&](Item i) { y[popcount(1U << cast<unsigned>(i))] = 0; }); }));
  refuted(FaultKind::division,
          single(BODY { g.phase([&](Item i) { when(x[i] != 0, [&] { y[i] /= x[i]; }); }); }));
  proved(
      single(BODY { g.phase([&](Item i) { y[i] = select(x[i] > 0, y[i] / x[i], y[i] % 7); }); }));
}

TEST_CASE("a read between phases is a read by every item of every group") {
  refuted(FaultKind::group_race,
          tiled(BODY { when(y[0] > 0, [&] { g.once([&] { y[g.id()] = 0; }); }); }));
  refuted(FaultKind::bounds,
          tiled(BODY { loop(range(t[0]), [&](auto) { g.once([&] { y[g.id()] = 0; }); }); }));
}

TEST_CASE("writes of two values are not said to write one") {
  const Report report = verify(single(BODY {
    g.phase([&](Item i) {
      const auto raise = [&] { y[0] = 1; };
      const auto clear = [&] { y[0] = 0; };
      when(x[i] < 0, raise, clear);
    });
  }));
  CHECK(report.faults.size() == 3);
  for (const Fault& fault : report.faults) CHECK(has(fault.cure, "depends on the order"));
}

TEST_CASE("each racing pair of one line is reported") {
  const Report report =
      verify(single(BODY { g.phase([&](Item i) { y[i + 1] = y[i] + y[i + 2]; }); }));
  CHECK(report.faults.size() == 2);
}
