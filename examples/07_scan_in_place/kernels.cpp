// Lesson 7: items that share a global buffer.
#include <phasecl/phasecl.hpp>
using namespace phasecl;

inline const auto scan_in_place = kernel("scan_in_place", inout<int>("x"), [](Group& g, auto x) {
  g.launch(groups(1), items(256));
  g.require(x.size() <= 256);
  auto left = g.per_item<int>("left", 0);

  loop(doubling(1, x.size()), [&](auto s) {
    g.phase([&](Item i) { when(i >= s && i < x.size(), [&] { left = x[i - s]; }); });
    g.phase([&](Item i) { when(i >= s && i < x.size(), [&] { x[i] += left; }); });
  });
});
PHASECL_EXPORT(scan_in_place);
