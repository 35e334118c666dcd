// Lesson 5: a loop around phases, and one source for several group sizes.
#include <phasecl/phasecl.hpp>
#include <string>
using namespace phasecl;

// A fluid on rings of `size` cells: in each of 12 trips, a cell takes in its neighbour's value.
inline auto ring_exchange(int size, std::size_t local_budget = 32768) {
  return kernel("ring_" + std::to_string(size), inout<float>("cells"), [=](Group& g, auto cells) {
    g.launch(groups(cells.size() / size), items(size));
    g.require(cells.size() % size == 0);
    g.local_budget(local_budget);
    auto ring = g.local<float>("ring", size);
    auto mine = g.per_item<float>("mine", 0);

    g.phase([&](Item i) { mine = cells[i.global()]; });
    loop(range(12), [&](auto) {
      g.phase([&](Item i) { ring[i] = mine; });
      g.phase([&](Item i) { mine = 0.5f * (mine + ring[(i + 1) % size]); });
    });
    g.phase([&](Item i) { cells[i.global()] = mine; });
  });
}
PHASECL_EXPORT(ring_exchange(1));
PHASECL_EXPORT(ring_exchange(32));
PHASECL_EXPORT(ring_exchange(64));
PHASECL_EXPORT(ring_exchange(256));
