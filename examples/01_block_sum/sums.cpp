// Lesson 1: a kernel, proved by the build. Each group adds up 256 numbers.
#include <phasecl/phasecl.hpp>
using namespace phasecl;

inline const auto block_sum =
    kernel("block_sum", in<float>("x"), out<float>("sums"), [](Group& g, auto x, auto sums) {
      g.launch(groups(ceil_div(x.size(), 256)), items(256));
      g.require(sums.size() >= g.count());
      auto partial = g.local<float>("partial", 256);

      g.phase([&](Item i) { partial[i] = x.at_or(i.global(), 0); });
      loop(halving(128), [&](auto s) {
        g.phase([&](Item i) { when(i < s, [&] { partial[i] += partial[i + s]; }); });
      });
      g.phase([&](Item i) { when(i == 0, [&] { sums[g.id()] = partial[0]; }); });
    });
PHASECL_EXPORT(block_sum);
