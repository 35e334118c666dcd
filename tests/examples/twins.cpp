// What the tutorial says of each example's barriers, and the faulty twin of each.
#include <doctest/doctest.h>

#include <algorithm>

#include "examples/03_reuse_local/kernels.cpp"
#include "examples/04_shared_bins/kernels.cpp"
#include "examples/05_ring_exchange/kernels.cpp"
#include "examples/06_vector_lanes/kernels.cpp"
#include "examples/07_scan_in_place/kernels.cpp"

namespace {

using Fences = std::vector<Fence>;

Fences fences_of(const AnyKernel& proved) {
  const Report report = verify(proved);
  REQUIRE_MESSAGE(report.verdict == Verdict::proved, report.text());
  Fences fences;
  for (const PlacedBarrier& barrier : report.barriers) fences.push_back(barrier.fence);
  return fences;
}

/// The report of a one-group kernel over `x`, which must be refuted with a race.
doctest::String race_in(int size, const auto& body) {
  const Report report = verify(kernel("twin", inout<int>("x"), [&](Group& g, auto x) {
    g.launch(groups(1), items(size));
    g.require(x.size() == size);
    body(g, x);
  }));
  REQUIRE_MESSAGE(report.verdict == Verdict::refuted, report.text());
  for (const Fault& fault : report.faults) CHECK(fault.kind == FaultKind::race);
  // Without the quoted source lines, which could hold the words that a test looks for.
  std::string text;
  for (const Fault& fault : report.faults) text += fault.message + "\n" + fault.cure + "\n";
  return text.c_str();
}

}  // namespace

TEST_CASE("reuse_local gets a barrier between the read and the refill") {
  CHECK(fences_of(reuse_local) == Fences(3, Fence::local));
}

TEST_CASE("reuse_local with the read and the refill in one phase races") {
  CHECK(race_in(64, [](Group& g, auto x) {
          auto a = g.local<int>("a", 64);
          auto v = g.per_item<int>("v", 0);
          g.phase([&](Item i) { a[i] = x[i]; });
          g.phase([&](Item i) {
            v = a[(5 * i + 3) % 64];
            when(x[0] != 0, [&] { a[i] = 2 * v; });
          });
        }) == doctest::Contains("a["));
}

TEST_CASE("count_keys needs no barrier, and lists its atomic_store") {
  CHECK(fences_of(count_keys).empty());
  CHECK(verify(count_keys).not_proved.size() == 1);
}

TEST_CASE("a plain addition to shared bins is pointed to atomic_add") {
  CHECK(race_in(256, [](Group& g, auto bins) { g.phase([&](Item i) { bins[i % 10] += 1; }); }) ==
        doctest::Contains("atomic_add"));
}

TEST_CASE("a plain store to a shared flag is pointed to atomic_store") {
  const doctest::String text = race_in(256, [](Group& g, auto flag) {
    g.phase([&](Item i) { when(i % 7 == 0, [&] { flag[0] = 1; }); });
  });
  CHECK(text == doctest::Contains("same value"));
  CHECK(text == doctest::Contains("atomic_store"));
}

TEST_CASE("a flag that the other arm clears depends on the order") {
  CHECK(race_in(256, [](Group& g, auto flag) {
          g.phase([&](Item i) {
            when(
                i % 7 == 0, [&] { flag[0] = 1; }, [&] { flag[0] = 0; });
          });
        }) == doctest::Contains("depends on the order"));
}

TEST_CASE("the ring's back edge gets a barrier, unless a second copy of the ring replaces it") {
  CHECK(fences_of(ring_exchange(1)).empty());
  for (const int size : {32, 64, 256}) {
    CHECK(fences_of(ring_exchange(size, size * sizeof(float))) == Fences(2, Fence::local));
    CHECK(fences_of(ring_exchange(size)) == Fences(1, Fence::local));
  }
}

TEST_CASE("the ring with its store and its read in one phase races") {
  CHECK(race_in(32, [](Group& g, auto x) {
          auto ring = g.local<int>("ring", 32, fill(0));
          loop(range(12), [&](auto) {
            g.phase([&](Item i) {
              ring[i] = x[i];
              x[i] += ring[(i + 1) % 32];
            });
          });
        }) == doctest::Contains("ring["));
}

TEST_CASE("a whole vector's write beside another item's component races") {
  CHECK_FALSE(fences_of(vector_lanes).empty());
  CHECK(race_in(64, [](Group& g, auto) {
          auto cells = g.local<Vec<float, 4>>("cells", 32);
          g.phase([&](Item i) {
            when(
                i < 32, [&] { cells[i] = vec(1.0f, 1.0f, 1.0f, 1.0f); },
                [&] { cells[i - 32].y() = 2.0f; });
          });
        }) == doctest::Contains("].y"));
}

TEST_CASE("scan_in_place gets global fences only") {
  CHECK(fences_of(scan_in_place) == Fences(2, Fence::global));
}

TEST_CASE("a scan step in one phase races") {
  CHECK(race_in(256, [](Group& g, auto x) {
          loop(doubling(1, 256),
               [&](auto s) { g.phase([&](Item i) { when(i >= s, [&] { x[i] += x[i - s]; }); }); });
        }) == doctest::Contains("x["));
}

TEST_CASE("a phase in each arm of an item's branch is refused") {
  const auto hangs = kernel("hangs", [](Group& g) {
    g.launch(groups(1), items(256));
    const auto barrier = [&] { g.phase([](Item) {}); };
    g.phase([&](Item i) { when(i >= 1, barrier, barrier); });
  });
  CHECK_THROWS_WITH_AS(verify(hangs), doctest::Contains("phase"), UsageError);
}
