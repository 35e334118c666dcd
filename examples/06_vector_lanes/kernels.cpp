// Lesson 6: different items write different components of one vector.
#include <phasecl/phasecl.hpp>
using namespace phasecl;

inline const auto vector_lanes =
    kernel("vector_lanes", out<float, 2>("sums"), [](Group& g, auto sums) {
      g.launch(groups(1), items(256));
      g.require(sums.extent(0) == 9 && sums.extent(1) == 32);
      auto cells = g.local<Vec<float, 4>>("cells", 64);

      loop(range(9), [&](auto trip) {
        g.phase([&](Item i) {
          cells[i % 32 + 32 * (i / 128)].lane(i / 32 % 4) = cast<float>(1 << (i / 32));
        });
        g.phase([&](Item i) {
          when(i < 32, [&] {
            auto both = let(cells[i] + cells[i + 32]);
            sums(trip, i) = both.x() + both.y() + both.z() + both.w();
          });
        });
      });
    });
PHASECL_EXPORT(vector_lanes);
