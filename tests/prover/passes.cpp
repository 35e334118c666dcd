#include <cstdint>
#include <string>

#include "codegen/lower.hpp"
#include "tests/prover/expect.hpp"
#include "verify/interpreter/interpreter.hpp"

using namespace prover_tests;

namespace {

/// A letter for each barrier's fence.
std::string fences(const AnyKernel& kernel) {
  std::string letters;
  for (const PlacedBarrier& barrier : proved(kernel).barriers) letters += name_of(barrier.fence)[0];
  return letters;
}

AnyKernel exchange(std::size_t budget) {
  return single(BODY {
    g.local_budget(budget);
    auto s = g.local<int>("s", 64);
    loop(range(n), [&](auto) {
      g.phase([&](Item i) { s[i] = y[i]; });
      g.phase([&](Item i) { y[i] = s[(i + 1) % 64]; });
    });
  });
}

}  // namespace

TEST_CASE("no barrier stands where the branches, trips or operations rule a conflict out") {
  CHECK(fences(single(BODY {
          when(n == 0, [&] { g.phase([&](Item i) { y[i] = 0; }); });
          when(n != 0, [&] { g.phase([&](Item i) { y[63 - i] = 1; }); });
        })).empty());
  CHECK(fences(single(BODY {
          loop(range(n), [&](auto) { g.phase([&](Item i) { atomic_add(t[x[i] & 63], 1U); }); });
        })).empty());
  CHECK(fences(single(BODY {
          g.phase([&](Item) { atomic_add(t[0], 1U); });
          g.phase([&](Item i) { y[i] = cast<int>(atomic_load(t[0])); });
        })) == "g");
  // In the last trip item 0 alone writes.
  CHECK(fences(single(BODY {
          loop(halving(32), [&](auto s) {
            g.phase([&](Item i) {
              when(i < s, [&] {
                y[s + i] = y[2 * s + i];
                y[s + i] += y[3 * s + i];
              });
            });
          });
          g.once([&] { t[0] = cast<unsigned>(y[1]); });
        })) == "g");
}

TEST_CASE("a barrier two trips back is not forgotten") {
  CHECK(fences(single(BODY {
          loop(range(8),
               [&](auto k) { g.phase([&](Item i) { y[(k + 2) * 64 + i] = y[k * 64 + 63 - i]; }); });
        })) == "g");
}

TEST_CASE("one barrier with both fences stands for a local and a global one") {
  CHECK(fences(single(BODY {
          auto s = g.local<int>("s", 64);
          auto v = g.per_item<int>("v", 0);
          g.phase([&](Item i) {
            s[i] = x[i];
            t[i] = 1;
          });
          g.phase([&](Item i) { v = s[63 - i]; });
          g.phase([&](Item i) { y[i] = v + cast<int>(t[63 - i]); });
        })) == "b");
}

TEST_CASE("a second copy saves a barrier a trip, within the budget") {
  CHECK(fences(exchange(511)) == "ll");
  const Report report = proved(exchange(512));
  CHECK(report.barriers.size() == 1);
  CHECK(report.local_bytes == 512);
  CHECK(has(report.text(), "from 2 barriers a trip to 1, and local memory from 256 bytes to 512"));
}

TEST_CASE("buffers share storage for free, or at a barrier's cost if the budget needs it") {
  const auto two_buffers = [](std::size_t budget, bool has_barrier_between) {
    return proved(single(BODY {
      g.local_budget(budget);
      auto a = g.local<int>("a", 64);
      auto b = g.local<std::uint8_t>("b", 64);
      auto v = g.per_item<int>("v", 0);
      g.phase([&](Item i) { a[i] = x[i]; });
      g.phase([&](Item i) {
        v = a[63 - i];
        t[i] = 0;
      });
      if (has_barrier_between) g.phase([&](Item i) { v += cast<int>(t[63 - i]); });
      g.phase([&](Item i) { b[i] = cast<std::uint8_t>(v); });
      g.phase([&](Item i) { y[i] = b[63 - i]; });
    }));
  };
  CHECK(two_buffers(1024, false).local_bytes == 320);
  CHECK(two_buffers(1024, false).barriers.size() == 2);
  CHECK(two_buffers(256, false).local_bytes == 256);
  CHECK(two_buffers(256, false).barriers.size() == 3);
  CHECK(two_buffers(1024, true).local_bytes == 256);
}

TEST_CASE("cells that belong to one item become private") {
  const auto bytes = [](auto cell) {
    return proved(single(BODY {
             auto s = g.local<int>("s", 256);
             g.phase([&](Item i) { loop(range(4), [&](auto k) { s[cell(i, k)] = x[i + k]; }); });
             g.phase([&](Item i) { y[i] = s[cell(i, n % 4)]; });
           }))
        .local_bytes;
  };
  CHECK(bytes([](auto i, auto) { return 255 - 3 * i; }) == 0);
  CHECK(bytes([](auto i, auto k) { return 4 * i + k; }) == 0);
  CHECK(bytes([](auto i, auto k) { return 64 * k + i; }) == 0);
}

TEST_CASE("a guard that always passes is dropped, and one that may not stays") {
  const auto source = [](bool whole_tiles) {
    return to_opencl(tiled(BODY {
      if (whole_tiles) g.require(x.size() % 64 == 0);
      g.phase([&](Item i) {
        when(i.global() < y.size(), [&] { y[i.global()] = x.at_or(i.global(), 7); });
      });
    }));
  };
  CHECK(!has(source(true), "if ("));
  CHECK(has(source(false), "if ("));
  CHECK(!has(source(false), "?"));
}

TEST_CASE("on NVIDIA, short groups of a crowded launch run four to a work group") {
  ir::Kernel mirror = tiled(BODY {
                        auto cells = g.local<int>("cells", 64);
                        g.phase([&](Item i) { cells[i] = x.at_or(i.global(), 0); });
                        g.phase([&](Item i) {
                          when(i.global() < y.size(), [&] { y[i.global()] = cells[63 - i]; });
                        });
                      }).ir();
  mirror.crowded_items = std::int64_t{3} * 64;
  const ir::Kernel joined = codegen::lower(mirror, Target::nvidia).kernel;
  for (const auto& [size, work_groups] :
       {std::pair(100, 2), std::pair(129, 1), std::pair(555, 3)}) {
    verifier::Launch launch{{{{size}}, {{size}}, {{0}}, {{}, {{0}}}},
                            [](const verifier::Cell& cell) { return ir::Number{cell.element}; }};
    const verifier::Outcome meant = verifier::interpret(mirror, launch);
    launch.as_lowered = true;
    const verifier::Outcome got = verifier::interpret(joined, launch);
    CHECK(verifier::group_counts(joined, launch.arguments).value()[0] == work_groups);
    CHECK(got.faults.empty());
    CHECK(std::ranges::equal(got.written, meant.written, [](const auto& a, const auto& b) {
      return a.first == b.first && a.second.integer == b.second.integer;
    }));
  }
}

TEST_CASE("on NVIDIA, a barrier within one sub-group is a cheaper one") {
  const auto source = [](int partner) {
    return to_opencl(single(BODY {
                       auto s = g.local<int>("s", 64);
                       g.phase([&](Item i) { s[i] = x[i]; });
                       g.phase([&](Item i) { y[i] = s[i ^ partner]; });
                     }),
                     Target::nvidia);
  };
  CHECK(has(source(31), "bar.warp.sync"));
  CHECK(!has(source(32), "bar.warp.sync"));
}
