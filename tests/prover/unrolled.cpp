#include "tests/prover/expect.hpp"

using namespace prover_tests;

TEST_CASE("one faulty access among hundreds of unrolled ones is found") {
  const auto rows = [](int length, int spare) {
    return tiled(BODY {
      g.require(t.size() >= g.count() * 64 * 300 + spare);
      g.phase([&](Item i) {
        for (int k = 0; k < length; ++k) t[i.global() * 300 + k] = 1;
      });
    });
  };
  proved(rows(300, 0));
  refuted(FaultKind::bounds, rows(301, 0));
  refuted(FaultKind::race, rows(301, 1));
  refuted(FaultKind::group_race, rows(301, 1));
}

TEST_CASE("many phases with unlike subscripts keep to their group's share") {
  const auto rotations = [](int share) {
    return tiled(BODY {
      g.require(t.size() >= g.count() * 64 + 1);
      for (int k = 0; k < 20; ++k) {
        g.phase([&](Item i) { t[g.id() * 64 + (i + k) % (k == 13 ? share : 64)] += 1; });
      }
    });
  };
  CHECK(proved(rotations(64)).barriers.size() == 19);
  refuted(FaultKind::group_race, rotations(65));
}
