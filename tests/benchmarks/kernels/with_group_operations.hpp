#pragma once

#include <phasecl/group.hpp>
#include <phasecl/phasecl.hpp>

// Two kernels of the corpus, with a group operation in place of their loops.
namespace bench {

inline phasecl::AnyKernel sum_by_group_reduce() {
  using namespace phasecl;
  return kernel("group_reduce", in<float>("x"), out<float>("sums"),
                [](Group& g, auto x, auto sums) {
                  g.launch(groups(ceil_div(x.size(), 256)), items(256));
                  g.require(sums.size() >= g.count());
                  auto mine = g.per_item<float>("mine", 0);
                  g.phase([&](Item i) { mine = x.at_or(i.global(), 0); });
                  auto total = group_reduce(g, mine);
                  g.once([&] { sums[g.id()] = total; });
                });
}

inline phasecl::AnyKernel scan_by_group_scan() {
  using namespace phasecl;
  return kernel("group_scan", in<int>("x"), out<int>("y"), [](Group& g, auto x, auto y) {
    g.launch(groups(ceil_div(x.size(), 256)), items(256));
    g.require(y.size() == x.size());
    auto mine = g.per_item<int>("mine", 0);
    g.phase([&](Item i) { mine = x.at_or(i.global(), 0); });
    auto scanned = group_inclusive_scan(g, mine);
    g.phase([&](Item i) { when(i.global() < y.size(), [&] { y[i.global()] = scanned.prefix; }); });
  });
}

}  // namespace bench
