// Lesson 3: local memory that is used twice.
#include <phasecl/phasecl.hpp>
using namespace phasecl;

inline const auto reuse_local = kernel(
    "reuse_local", in<int>("x"), out<int>("y"), value<int>("mix"),
    [](Group& g, auto x, auto y, auto mix) {
      g.launch(groups(x.size() / 64), items(64));
      g.require(x.size() % 64 == 0 && y.size() == x.size());
      auto a = g.local<int>("a", 64);
      auto v = g.per_item<int>("v", 0);

      g.phase([&](Item i) { a[i] = x[i.global()]; });
      g.phase([&](Item i) { v = a[(5 * i + 3) % 64]; });
      when(mix != 0, [&] {
        // Slower items may still be reading `a`: this is the barrier that gets forgotten.
        g.phase([&](Item i) { a[i] = 2 * v; });
        g.phase([&](Item i) { v += a[63 - i]; });
      });
      g.phase([&](Item i) { y[i.global()] = v; });
    });
PHASECL_EXPORT(reuse_local);
