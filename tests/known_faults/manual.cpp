// The faulty and the cured kernels of docs/faults.md.
#include "tests/known_faults/outcome.hpp"

namespace known_faults {

TEST_CASE("the manual's race") {
  const auto faulty = kernel("reverse", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(1), items(64));
    g.require(x.size() == 64);
    g.phase([&](Item i) { x[i] = x[63 - i]; });
  });
  const auto cured = kernel("reverse", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(1), items(64));
    g.require(x.size() == 64);
    auto mirrored = g.per_item<int>("mirrored", 0);
    g.phase([&](Item i) { mirrored = x[63 - i]; });
    g.phase([&](Item i) { x[i] = mirrored; });
  });
  refuted(faulty, FaultKind::race);
  CHECK(outline(cured) == "PGP");
}

TEST_CASE("the manual's group_race") {
  const auto faulty = kernel("count", inout<int>("total"), [](Group& g, auto total) {
    g.launch(groups(8), items(64));
    g.require(total.size() == 1);
    g.once([&] { total[0] += 1; });
  });
  const auto cured = kernel("count", inout<int>("total"), [](Group& g, auto total) {
    g.launch(groups(8), items(64));
    g.require(total.size() == 1);
    g.once([&] { atomic_add(total[0], 1); });
  });
  refuted(faulty, FaultKind::group_race);
  proved(cured);
}

TEST_CASE("the manual's bounds") {
  const auto faulty = kernel("clear", out<int>("y"), [](Group& g, auto y) {
    g.launch(groups(ceil_div(y.size(), 64)), items(64));
    g.phase([&](Item i) { y[i.global()] = 0; });
  });
  const auto cured = kernel("clear", out<int>("y"), [](Group& g, auto y) {
    g.launch(groups(ceil_div(y.size(), 64)), items(64));
    g.phase([&](Item i) { when(i.global() < y.size(), [&] { y[i.global()] = 0; }); });
  });
  refuted(faulty, FaultKind::bounds);
  proved(cured);
}

TEST_CASE("the manual's uninitialized") {
  const auto faulty = kernel("parity", in<unsigned>("x"), [](Group& g, auto x) {
    g.launch(groups(1), items(64));
    auto bins = g.local<int>("bins", 2);
    g.phase([&](Item i) { atomic_add(bins[x.at_or(i, 0) % 2], 1); });
  });
  const auto cured = kernel("parity", in<unsigned>("x"), [](Group& g, auto x) {
    g.launch(groups(1), items(64));
    auto bins = g.local<int>("bins", 2, fill(0));
    g.phase([&](Item i) { atomic_add(bins[x.at_or(i, 0) % 2], 1); });
  });
  refuted(faulty, FaultKind::uninitialized);
  proved(cured);
}

TEST_CASE("the manual's division") {
  const auto faulty =
      kernel("share", inout<int>("x"), value<int>("n"), [](Group& g, auto x, auto n) {
        g.launch(groups(x.size()), items(1));
        g.once([&] { x[g.id()] /= n; });
      });
  const auto cured =
      kernel("share", inout<int>("x"), value<int>("n"), [](Group& g, auto x, auto n) {
        g.launch(groups(x.size()), items(1));
        g.require(n > 0);
        g.once([&] { x[g.id()] /= n; });
      });
  refuted(faulty, FaultKind::division);
  proved(cured);
}

TEST_CASE("the manual's overflow") {
  const auto faulty = kernel("squares", out<double>("y"), [](Group& g, auto y) {
    g.launch(groups(y.size()), items(1));
    g.once([&] { y[g.id()] = cast<double>(g.id() * g.id()); });
  });
  const auto cured = kernel("squares", out<double>("y"), [](Group& g, auto y) {
    g.launch(groups(y.size()), items(1));
    g.require(y.size() <= 1 << 30);
    g.once([&] { y[g.id()] = cast<double>(g.id() * g.id()); });
  });
  refuted(faulty, FaultKind::overflow);
  proved(cured);
}

}  // namespace known_faults
