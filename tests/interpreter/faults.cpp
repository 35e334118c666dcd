#include <doctest/doctest.h>

#include <phasecl/phasecl.hpp>

#include "verify/interpreter/interpreter.hpp"

using namespace phasecl;
using verifier::Outcome;
using Kinds = std::vector<FaultKind>;

namespace {

/// `x` starts as 0, 1, 2, ...
template <class Body>
ir::Kernel on_groups_of(int size, Body body) {
  return kernel("k", inout<int>("x"),
                [&](Group& g, auto x) {
                  g.launch(groups(ceil_div(x.size(), size)), items(size));
                  body(g, x);
                })
      .ir();
}

verifier::Launch launch_on(std::int64_t size) {
  return {{{{size}}}, [](const verifier::Cell& cell) { return ir::Number{cell.element % 1000}; }};
}

Kinds kinds_in(const Outcome& outcome) {
  Kinds kinds;
  for (const verifier::SeenFault& fault : outcome.faults) kinds.push_back(fault.kind);
  return kinds;
}

template <class Body>
Kinds faults_of(std::int64_t size, Body body) {
  return kinds_in(verifier::interpret(on_groups_of(4, body), launch_on(size)));
}

/// With `barrier` after each phase.
Kinds faults_as_lowered(ir::Kernel kernel, const ir::Barrier& barrier) {
  ir::Block body;
  for (const ir::Stmt& stmt : kernel.body) {
    body.push_back(stmt);
    if (stmt.as<ir::Phase>() != nullptr) body.push_back({barrier});
  }
  kernel.body = body;
  verifier::Launch launch = launch_on(kernel.group_size());
  launch.as_lowered = true;
  return kinds_in(verifier::interpret(kernel, launch));
}

}  // namespace

TEST_CASE("phases order the items of a group, and nothing orders groups") {
  const auto reverse = [](Group& g, auto x) {
    auto kept = g.per_item<int>("kept", 0);
    g.phase([&](Item i) { kept = x[x.size() - 1 - i.global()]; });
    g.phase([&](Item i) { x[i.global()] = kept; });
  };
  const ir::Kernel recorded = on_groups_of(4, reverse);
  const Outcome outcome = verifier::interpret(recorded, launch_on(4));
  CHECK(outcome.faults.empty());
  CHECK(outcome.written.at({0, 0, 0}).integer == 3);
  CHECK(outcome.written.at({0, 3, 0}).integer == 0);
  CHECK(faults_of(8, reverse) == Kinds{FaultKind::group_race});
}

TEST_CASE("a race names both items, in either order of running them") {
  const ir::Kernel recorded = on_groups_of(
      4, [](Group& g, auto x) { g.phase([&](Item i) { when(i >= 2, [&] { x[1] = 0; }); }); });
  for (const bool backwards : {false, true}) {
    verifier::Launch launch = launch_on(4);
    launch.last_item_first = backwards;
    const Outcome outcome = verifier::interpret(recorded, launch);
    REQUIRE(kinds_in(outcome) == Kinds{FaultKind::race});
    CHECK(outcome.faults[0].event.item == (backwards ? 2 : 3));
    CHECK(outcome.faults[0].earlier->item == (backwards ? 3 : 2));
    CHECK(outcome.faults[0].subscripts[0] == 1);
  }
}

TEST_CASE("atomics race only with plain accesses") {
  for (const bool reads : {false, true}) {
    const Kinds kinds = faults_of(4, [&](Group& g, auto x) {
      g.phase([&](Item) {
        atomic_add(x[0], 1);
        if (reads) atomic_add(x[1], x[0]);
      });
    });
    CHECK(kinds == (reads ? Kinds{FaultKind::race} : Kinds{}));
  }
}

TEST_CASE("each lane of an element is an address of its own") {
  CHECK(faults_of(4, [](Group& g, auto x) {
          auto v = g.local<Vec<int, 4>>("v", 1);
          g.phase([&](Item i) {
            v[0].lane(i) = 1;
            x[i] = v[0].lane(i);
          });
        }).empty());
}

TEST_CASE("a cell is unwritten if any order of the items finds it so") {
  CHECK(faults_of(4, [](Group& g, auto) {
          auto s = g.local<int>("s", 1);
          g.phase([&](Item i) {
            when(
                i == 0, [&] { atomic_store(s[0], 0); }, [&] { atomic_add(s[0], 1); });
          });
        }) == Kinds{FaultKind::uninitialized});
  CHECK(faults_of(4, [](Group& g, auto x) {
          loop(range(2), [&](auto trip) {
            auto s = g.local<int>("s", 4);
            g.phase([&](Item i) {
              when(
                  trip == 0, [&] { s[i] = 1; }, [&] { x[i] = s[i]; });
            });
          });
        }) == Kinds{FaultKind::uninitialized});
}

TEST_CASE("each subscript is checked on its own axis, and a run as a whole") {
  CHECK(faults_of(4, [](Group& g, auto x) {
          auto s = g.local<int>("s", 4, 2, fill(0));
          g.phase([&](Item i) { x[i] = s(0, i); });
        }) == Kinds{FaultKind::bounds});
  CHECK(faults_of(4, [](Group& g, auto x) { g.once([&] { x[0] = load<2>(x, 3).x(); }); }) ==
        Kinds{FaultKind::bounds});
}

TEST_CASE("a huge launch costs only the groups that run") {
  const ir::Kernel recorded = on_groups_of(4, [](Group& g, auto x) {
    g.phase([&](Item i) { x[i.global()] = cast<int>(i.global() * i.global()); });
  });
  verifier::Launch launch = launch_on(size_limit);
  launch.groups = {{size_limit / 4 - 1, 0, 0}};
  CHECK(kinds_in(verifier::interpret(recorded, launch)) == Kinds{FaultKind::overflow});
  CHECK(verifier::interpret(recorded, launch_on(size_limit + 1)).end ==
        Outcome::End::launch_refused);
}

TEST_CASE("an endless loop ends at the step limit") {
  const ir::Kernel recorded = on_groups_of(4, [](Group& g, auto x) {
    loop_while([&] { return x[0] == 0; }, [&] { g.once([&] { x[1] = 0; }); });
  });
  verifier::Launch launch = launch_on(4);
  launch.step_limit = 1000;
  CHECK(verifier::interpret(recorded, launch).end == Outcome::End::out_of_steps);
}

TEST_CASE("as lowered, only a barrier for the right space and reach orders items") {
  const auto exchange = [](int partner) {
    return on_groups_of(64, [&](Group& g, auto x) {
      auto s = g.local<int>("s", 64);
      g.phase([&](Item i) { s[i] = x[i]; });
      g.phase([&](Item i) { x[i] = s[i ^ partner]; });
    });
  };
  const Kinds race{FaultKind::race};
  CHECK(faults_as_lowered(exchange(1), {.local = true}).empty());
  CHECK(faults_as_lowered(exchange(1), {.global = true}) == race);
  CHECK(faults_as_lowered(exchange(1), {.local = true, .subgroup_only = true}).empty());
  CHECK(faults_as_lowered(exchange(32), {.local = true, .subgroup_only = true}) == race);
}

TEST_CASE("as lowered, the buffers of a pool overwrite each other") {
  ir::Kernel recorded = on_groups_of(4, [](Group& g, auto x) {
    auto wide = g.local<int>("wide", 4, fill(1));
    g.local<short>("narrow", 1, fill(2));
    g.phase([&](Item i) { x[i] = wide[i]; });
  });
  CHECK(faults_as_lowered(recorded, {.local = true}).empty());
  for (ir::Symbol& symbol : recorded.symbols)
    symbol.pool = symbol.storage == ir::Storage::local ? 0 : -1;
  CHECK(faults_as_lowered(recorded, {.local = true}) == Kinds{FaultKind::uninitialized});
}

TEST_CASE("primitives work within sub-groups, and contracts are checked") {
  const auto with_sum = [](int claimed) {
    return on_groups_of(64, [&](Group& g, auto x) {
      auto one = g.per_item<int>("one", 1);
      auto id = g.per_item<int>("id", 0);
      auto got = g.per_item<int>("got", 0);
      auto total = var<int>("total", claimed);
      g.phase([&](Item i) { id = cast<int>(i); });
      g.primitive(ir::PrimitiveOp::shuffle,
                  [&](Item) { return operands(got, id, cast<unsigned>(3)); });
      g.phase([&](Item i) { x[i] = got; });
      g.contract(ir::ContractKind::prefix_sum, [&](Item) { return operands(one, id, total); });
    });
  };
  const Outcome outcome = verifier::interpret(with_sum(64), launch_on(64));
  CHECK(outcome.end == Outcome::End::finished);
  CHECK(outcome.written.at({0, 31, 0}).integer == 3);
  CHECK(outcome.written.at({0, 32, 0}).integer == 35);
  CHECK(verifier::interpret(with_sum(63), launch_on(64)).end == Outcome::End::contract_broken);
}
