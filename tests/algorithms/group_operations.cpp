#include <doctest/doctest.h>

#include <bit>
#include <numeric>

#include <phasecl/group.hpp>

#include "tests/algorithms/forms.hpp"
#include "tests/algorithms/support.hpp"

using namespace phasecl;
using namespace algorithm_tests;

TEST_CASE("reduce and the scans keep the items' order at any group size") {
  for (const int size : {1, 37, 96}) {
    CAPTURE(size);
    const auto scans =
        kernel("scans", in<Affine>("x"), out<Affine, 2>("y"), [&](Group& g, auto x, auto y) {
          g.launch(groups(1), items(size));
          g.require(x.size() == size && y.extent(0) == 4 && y.extent(1) == size);
          const auto own = g.per_item<Affine>("own", unchanged);
          g.phase([&](Item i) { own = x[i]; });
          const auto inclusive = group_inclusive_scan(g, own, Then{});
          const auto exclusive = group_exclusive_scan(g, own, unchanged, Then{});
          const auto total = group_reduce(g, own, Then{});
          g.phase([&](Item i) {
            y(0, i) = inclusive.prefix;
            y(1, i) = exclusive.prefix;
            y(2, i) = exclusive.total;
            y(3, i) = total;
          });
        });
    const auto x = random_maps(size);
    std::vector<Affine> y;
    std::inclusive_scan(x.begin(), x.end(), std::back_inserter(y), Then{});
    std::exclusive_scan(x.begin(), x.end(), std::back_inserter(y), unchanged, Then{});
    y.resize(4 * x.size(), Affine(y[size - 1]));
    check_every_form(scans, {corpus::input(x), exactly(y, {4, size})});
  }
}

TEST_CASE("broadcast, any and all give every item one answer") {
  const auto votes =
      kernel("votes", in<int, 2>("x"), out<int, 2>("y"), [](Group& g, auto x, auto y) {
        g.launch(groups(x.extent(0)), items(8, 8));
        g.require(x.extent(1) == 64 && y.extent(0) == x.extent(0) && y.extent(1) == 3);
        const auto own = g.per_item<int>("own", 0);
        const auto is_odd = g.per_item<bool>("is_odd", false);
        g.phase([&](Item i) {
          own = x(g.id(), i);
          is_odd = own % 2 != 0;
        });
        const auto sent = group_broadcast(g, own, 41);
        const auto some = group_any(g, is_odd);
        const auto every = group_all(g, is_odd);
        g.phase(
            [&](Item i) { when(i == 63, [&] { store(y, g.id(), 0, vec(sent, some, every)); }); });
      });
  std::vector<int> x(3 * 64, 2);
  x[64 + 41] = 7;
  std::fill(x.begin() + 128, x.end(), -3);
  check_every_form(votes,
                   {corpus::input(x, {3, 64}), exactly<int>({2, 0, 0, 7, 1, 0, -3, 1, 1}, {3, 3})});
}

TEST_CASE("sub-groups shuffle, vote and match") {
  const auto lanes =
      kernel("lanes", in<unsigned>("x"), out<unsigned, 2>("y"), [](Group& g, auto x, auto y) {
        g.launch(groups(1), items(64));
        g.require(x.size() == 64 && y.extent(0) == 64 && y.extent(1) == 4);
        const auto own = g.per_item<unsigned>("own", 0);
        const auto real = g.per_item<double>("real", 0);
        const auto is_odd = g.per_item<bool>("is_odd", false);
        g.phase([&](Item i) {
          own = x[i];
          real = own;
          is_odd = own % 2 != 0;
        });
        const auto shuffled = subgroup_shuffle(g, real, [](Item i) { return i - 3; });
        const auto odd = subgroup_ballot(g, is_odd);
        const auto equal = subgroup_match(g, own);
        const auto alike = subgroup_match(g, own, 2);
        g.phase([&](Item i) { store(y, i, 0, vec(cast<unsigned>(shuffled), odd, equal, alike)); });
      });
  const auto x = corpus::random_values<unsigned>(64, 0, 11);
  std::vector<unsigned> y;
  for (unsigned i = 0; i < 64; ++i) {
    const auto lanes_where = [&](auto test) {
      unsigned mask = 0;
      for (unsigned lane = 0; lane < 32; ++lane)
        mask |= unsigned(test(x[i / 32 * 32 + lane])) << lane;
      return mask;
    };
    y.insert(y.end(), {x[i / 32 * 32 + (i - 3) % 32], lanes_where([](unsigned v) { return v % 2; }),
                       lanes_where([&](unsigned v) { return v == x[i]; }),
                       lanes_where([&](unsigned v) { return v % 4 == x[i] % 4; })});
  }
  check_every_form(lanes, {corpus::input(x), exactly(y, {64, 4})});
}

TEST_CASE("the tile product multiplies what TF32 holds of its factors") {
  const auto product =
      kernel("product", in<float, 2>("a"), in<float, 2>("b"), inout<float, 2>("c"),
             [](Group& g, auto a, auto b, auto c) {
               g.launch(groups(1), items(32));
               g.require(c.extent(0) == 16 && c.extent(1) == 8);
               const auto left = g.per_item<Vec<float, 4>>("left", 0);
               const auto right = g.per_item<Vec<float, 2>>("right", 0);
               const auto sum = g.per_item<Vec<float, 4>>("sum", 0);
               g.phase([&](Item i) {
                 const auto r = i / 4, t = i % 4;
                 left = vec(a.at_or(r, t, 0), a.at_or(r + 8, t, 0), a.at_or(r, t + 4, 0),
                            a.at_or(r + 8, t + 4, 0));
                 right = vec(b.at_or(t, r, 0), b.at_or(t + 4, r, 0));
                 sum = vec(c(r, 2 * t), c(r, 2 * t + 1), c(r + 8, 2 * t), c(r + 8, 2 * t + 1));
               });
               const auto result = subgroup_tile_product(g, left, right, sum);
               g.phase([&](Item i) {
                 for (int k = 0; k < 4; ++k)
                   c(i / 4 + k / 2 * 8, i % 4 * 2 + k % 2) = result.lane(k);
               });
             });
  auto a = corpus::random_values<float>(128, -9, 9, 1);
  const auto b = corpus::random_values<float>(64, -9, 9, 2);
  const auto c = corpus::random_values<float>(128, -9, 9, 3);
  auto expected = c;
  for (int at = 0; at < 128; ++at) {
    for (int k = 0; k < 8; ++k) expected[at] += a[at / 8 * 8 + k] * b[k * 8 + at % 8];
  }
  for (float& element : a) element *= 1 + 0x1p-12F;
  check_every_form(product, {corpus::input(a, {16, 8}), corpus::input(b, {8, 8}),
                             exactly(expected, {16, 8}, c)});
}

namespace {

/// Keeps the positive numbers, if it reserves room for all of them.
auto compaction(bool reserves_too_little) {
  return kernel("compact", in<int>("x"), out<int>("y"), inout<unsigned>("count"),
                [=](Group& g, auto x, auto y, auto count) {
                  g.launch(groups(ceil_div(x.size(), 64)), items(64));
                  g.require(count.size() == 1);
                  const auto keep = g.per_item<unsigned>("keep", 0);
                  const auto slot = g.per_item<unsigned>("slot", 0);
                  g.phase([&](Item i) { keep = x.at_or(i.global(), 0) > 0; });
                  const auto kept = group_exclusive_scan(g, keep);
                  g.once([&] {
                    slot = atomic_add(count[0], reserves_too_little ? kept.total / 2 : kept.total);
                  });
                  const auto base = group_broadcast(g, slot);
                  g.phase([&](Item i) {
                    const auto at = cast<Index>(base) + kept.prefix;
                    when(keep != 0 && at < y.size(), [&] { y[at] = x.at_or(i.global(), 0); });
                  });
                });
}

}  // namespace

TEST_CASE("a compaction is proved with plain stores") {
  const auto x = corpus::random_values<int>(300, -5, 5);
  auto y = x;
  std::erase_if(y, [](int v) { return v <= 0; });
  check_every_form(compaction(false), {corpus::input(x), corpus::output(y, {}, corpus::Order::any),
                                       corpus::output(std::vector{unsigned(y.size())})});
  CHECK(verify(compaction(true)).verdict != Verdict::proved);
}

TEST_CASE("sub-group operations refuse a group of partial sub-groups") {
  const auto partial = kernel("partial", [](Group& g) {
    g.launch(groups(1), items(48));
    subgroup_ballot(g, g.per_item<bool>("flag", true));
  });
  CHECK_THROWS_WITH_AS(verify(partial), doctest::Contains("multiple of 32"), UsageError);
}
