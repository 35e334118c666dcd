// Races that no barrier cures.
#include "tests/known_faults/outcome.hpp"

namespace known_faults {

TEST_CASE("the last tile slides back over its neighbour") {
  const auto sliding = [](bool whole_tiles) {
    return tiled([&](Group& g, auto x, auto y) {
      g.require(x.size() >= 64);
      if (whole_tiles) g.require(x.size() % 64 == 0);
      auto base = let("base", min(g.id() * 64, x.size() - 64));
      g.phase([&](Item i) { y[base + i] = 2 * x[base + i]; });
    });
  };
  const Witness witness = *refuted(sliding(false), FaultKind::group_race).witness;
  CHECK(std::stoll(setting(witness.arguments, "x.size()")) % 64 != 0);
  CHECK(witness.actors[0].group != witness.actors[1].group);

  CHECK(needs_no_barrier(sliding(true)));
  CHECK(needs_no_barrier(tiled([](Group& g, auto x, auto y) {
    g.phase(
        [&](Item i) { when(i.global() < x.size(), [&] { y[i.global()] = 2 * x[i.global()]; }); });
  })));
}

TEST_CASE("time steps inside a kernel of several groups") {
  enum Form { several_groups, single_group, single_step };
  const auto pattern = [](Form form) {
    return kernel("pattern", inout<int, 2>("u"), value<Index>("steps"), value<Index>("w"),
                  value<Index>("now"), [&](Group& g, auto u, auto steps, auto w, auto now) {
                    g.launch(groups(w / 64), items(64));
                    g.require(w % 64 == 0 && u.extent(0) == steps + 1 && u.extent(1) == w + 2);
                    if (form == single_group) g.require(w == 64);
                    const auto step = [&](auto t) {
                      g.phase([&](Item i) {
                        u(t + 1, i.global() + 1) = u(t, i.global()) + u(t, i.global() + 2);
                      });
                    };
                    if (form == single_step) {
                      g.require(now < steps);
                      step(now);
                    } else {
                      loop(range(steps), step);
                    }
                  });
  };
  CHECK(refuted(pattern(several_groups), FaultKind::group_race).sites[0].buffer == "u");
  const std::string placed = outline(pattern(single_group));
  CHECK_MESSAGE((placed == "(GP)" || placed == "(PG)"), placed);
  CHECK(needs_no_barrier(pattern(single_step)));
}

TEST_CASE("two items write different components of one vector") {
  const auto pattern = [](bool whole) {
    return kernel("pattern", inout<Vec<int, 2>>("p"), [&](Group& g, auto p) {
      g.launch(groups(1), items(64));
      g.require(p.size() >= 65);
      g.phase([&](Item i) {
        p[i].y() = 1;
        if (whole) p[i + 1] = vec(2, 2);
        if (!whole) p[i + 1].x() = 2;
      });
    });
  };
  CHECK(needs_no_barrier(pattern(false)));
  const std::string source = to_opencl(pattern(false));
  for (const char* vector_store : {"].x =", "].y =", "].s0 =", "].s1 ="}) {
    CHECK(source.find(vector_store) == std::string::npos);
  }
  CHECK(refuted(pattern(true), FaultKind::race).witness->element == "p[1].y");
}

}  // namespace known_faults
