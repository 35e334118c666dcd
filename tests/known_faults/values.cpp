// Subscripts, reads and arithmetic that go wrong at the edges.
#include <limits>

#include "tests/known_faults/outcome.hpp"
#include "verify/interpreter/interpreter.hpp"

namespace known_faults {

TEST_CASE("one unguarded read in the last, partial group") {
  const auto pattern = [](bool guarded) {
    return tiled([&](Group& g, auto x, auto sums) {
      auto s = g.local<int>("s", 64);
      g.phase([&](Item i) { s[i] = x.at_or(i.global(), 0); });
      g.phase([&](Item i) {
        when(i == 63, [&] {
          if (guarded) sums[g.id()] = s[0] + x.at_or(i.global(), 0);
          if (!guarded) sums[g.id()] = s[0] + x[i.global()];
        });
      });
    });
  };
  CHECK(verify(pattern(false)).faults.size() == 1);
  const Fault fault = refuted(pattern(false), FaultKind::bounds);
  CHECK(fault.sites[0].expression == "x[i.global()]");
  CHECK(setting(fault.witness->arguments, "x.size()") == "1");
  CHECK(fault.witness->actors[0].item == 63);
  CHECK(fault.witness->subscripts[0] == 63);
  CHECK(outline(pattern(true)) == "PLP");
}

template <class T>
AnyKernel count_into_bins(bool both_sides) {
  return kernel("pattern", in<T>("x"), inout<int>("h"), [&](Group& g, auto x, auto h) {
    g.launch(groups(1), items(64));
    g.require(x.size() >= 64);
    g.phase([&](Item i) {
      auto b = let("b", x[i]);
      when((b >= 0 || !both_sides) && b < h.size(), [&] { atomic_add(h[b], 1); });
    });
  });
}

TEST_CASE("a subscript from data is checked on one side only") {
  const Fault fault = refuted(count_into_bins<int>(false), FaultKind::bounds);
  CHECK(fault.sites[0].buffer == "h");
  CHECK(setting(fault.witness->data, "x[0]") == "-1");
  CHECK(needs_no_barrier(count_into_bins<int>(true)));
  CHECK(needs_no_barrier(count_into_bins<unsigned>(false)));
}

TEST_CASE("the guard on a load also skips the local store") {
  const auto pattern = [](bool fills_all, bool sums_all) {
    return tiled([&](Group& g, auto x, auto sums) {
      auto s = g.local<int>("s", 64);
      auto acc = g.per_item<int>("acc", 0);
      g.phase([&](Item i) {
        if (fills_all) s[i] = x.at_or(i.global(), 0);
        if (!fills_all) when(i.global() < x.size(), [&] { s[i] = x[i.global()]; });
      });
      g.phase([&](Item i) {
        when(i == 0, [&] {
          const auto add = [&](auto k) { acc += s[k]; };
          if (sums_all) loop(range(64), add);
          if (!sums_all) loop(range(min(64, x.size() - g.id() * 64)), add);
          sums[g.id()] = acc;
        });
      });
    });
  };
  const Witness witness = *refuted(pattern(false, true), FaultKind::uninitialized).witness;
  CHECK(setting(witness.arguments, "x.size()") == "1");
  CHECK(witness.element == "s[1]");
  CHECK(outline(pattern(true, true)) == "PLP");
  CHECK(outline(pattern(false, false)) == "PLP");
}

TEST_CASE("another item's write in the same phase initialises nothing") {
  const auto by_atomics = [](Group& g, auto, auto) {
    auto s = g.local<int>("s", 1);
    g.phase([&](Item i) {
      when(i == 0, [&] { atomic_store(s[0], 0); });
      atomic_add(s[0], 1);
    });
  };
  const auto in_a_trip_that_never_comes = [](Group& g, auto, auto y) {
    auto s = g.local<int>("s", 1);
    g.phase([&](Item i) {
      auto k = var<Index>("k", i);
      loop_while([&] { return k < 1; },
                 [&] {
                   when(i == 1, [&] { s[0] = 1; });
                   y[i] = s[0];
                   k += 1;
                 });
    });
  };
  refuted(one_group(by_atomics), FaultKind::uninitialized);
  refuted(one_group(in_a_trip_that_never_comes), FaultKind::uninitialized);
}

template <class T>
AnyKernel stride_with_counter() {
  return tiled([](Group& g, auto x, auto y) {
    g.require(x.size() <= std::numeric_limits<T>::max());
    g.phase([&](Item i) {
      auto k = var<T>("k", cast<T>(i.global()));
      loop_while([&] { return k < x.size(); },
                 [&] {
                   y[k] = 0;
                   k = cast<T>(k + cast<T>(g.count() * 64));
                 });
    });
  });
}

TEST_CASE("a strided counter wraps on its last step") {
  for (const AnyKernel& pattern : {stride_with_counter<int>(), stride_with_counter<short>()}) {
    const Report report = verify(pattern);
    INFO(report.text());
    REQUIRE(report.verdict == Verdict::refuted);
    CHECK(std::any_of(report.faults.begin(), report.faults.end(), [](const Fault& fault) {
      return fault.kind == FaultKind::bounds && fault.witness && fault.witness->subscripts[0] < 0;
    }));
  }

  const codegen::Lowered twin = proved(tiled([](Group& g, auto x, auto y) {
    g.phase([&](Item i) {
      loop(range(i.global(), x.size(), g.count() * 64), [&](auto k) { y[k] = 0; });
    });
  }));
  // In the largest small launch, the last item's last step must still fit the 32-bit form.
  const verifier::Argument buffer{{small_size_limit}};
  const verifier::Outcome outcome =
      verifier::interpret(twin.kernel, {.arguments = {buffer, buffer},
                                        .contents = {},
                                        .groups = {{small_size_limit / 64 - 1, 0, 0}},
                                        .narrow_index = true});
  CHECK(outcome.faults.empty());
  CHECK(outcome.written.size() == 64);
}

template <class T, class Remainder>
AnyKernel remainders(Remainder remainder) {
  return kernel("pattern", in<T>("x"), in<T>("d"), out<T>("y"),
                [&](Group& g, auto x, auto d, auto y) {
                  g.launch(groups(1), items(64));
                  g.require(x.size() >= 64 && d.size() >= 64 && y.size() >= 64);
                  g.phase([&](Item i) {
                    auto q = let("q", d[i]);
                    y[i] = remainder(x[i], q);
                  });
                });
}

TEST_CASE("a divisor comes from data") {
  const auto bare = [](auto a, auto q) { return a % q; };
  const auto guarded = [](auto a, auto q) { return select(q != 0, a % q, 0); };
  const auto raised = [](auto a, auto q) { return a % max(q, 1); };
  CHECK(setting(refuted(remainders<unsigned>(bare), FaultKind::division).witness->data, "d[0]") ==
        "0");
  CHECK(needs_no_barrier(remainders<unsigned>(guarded)));
  CHECK(needs_no_barrier(remainders<unsigned>(raised)));

  const Witness witness = *refuted(remainders<int>(guarded), FaultKind::division).witness;
  CHECK(setting(witness.data, "x[0]") == "-2147483648");
  CHECK(setting(witness.data, "d[0]") == "-1");
}

}  // namespace known_faults
