// Lesson 10: one step of a heat solver, on one rank's strip of a plate.
#include <phasecl/phasecl.hpp>
using namespace phasecl;

// The outermost rows and columns are only read: they are a neighbour's cells, or the plate's edge.
inline const auto heat_step =
    kernel("heat_step", in<float, 2>("u"), out<float, 2>("next"), [](Group& g, auto u, auto next) {
      auto rows = u.extent(0);
      auto columns = u.extent(1);
      g.launch(groups(ceil_div(columns, 64), ceil_div(rows, 4)), items(64, 4));
      g.require(next.extent(0) == rows && next.extent(1) == columns);

      g.phase([&](Item i) {
        auto y = i.global(1);
        auto x = i.global(0);
        when(y >= 1 && y < rows - 1 && x >= 1 && x < columns - 1, [&] {
          next(y, x) = 0.25f * (u(y - 1, x) + u(y + 1, x) + u(y, x - 1) + u(y, x + 1));
        });
      });
    });
PHASECL_EXPORT(heat_step);
