#include <doctest/doctest.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <phasecl/phasecl.hpp>

#include "verify/interpreter/interpreter.hpp"

using namespace phasecl;

namespace {

struct Pair {
  BOOST_HANA_DEFINE_STRUCT(Pair, (int, key), (float, weight));
};

/// One group of four items over `a`, which starts as 10, 11, 12, 13, and `y`.
template <class Body>
AnyKernel small(Body body) {
  return kernel("small", inout<int>("a"), out<int>("y"), [&](Group& g, auto a, auto y) {
    g.launch(groups(1), items(4));
    body(g, a, y);
  });
}

using Ints = std::vector<std::int64_t>;

template <class Body>
Ints result_of(Body body) {
  const verifier::Outcome outcome =
      verifier::interpret(small(body).ir(), {.arguments = {{.extents = {4}}, {.extents = {4}}},
                                             .contents = [](const verifier::Cell& cell) {
                                               return ir::Number{.integer = 10 + cell.element};
                                             }});
  CHECK(outcome.faults.empty());
  Ints y;
  for (const auto& [cell, value] : outcome.written) {
    if (cell.symbol == 1) y.push_back(value.integer);
  }
  return y;
}

template <class Body>
Ints each_item(Body body) {
  return result_of([&](Group& g, auto a, auto y) { g.phase([&](Item i) { y[i] = body(i, a); }); });
}

template <class Body>
void check_refused(const char* phrase, Body body) {
  const AnyKernel recorded = small(body);
  std::string message;
  try {
    recorded.ir();
  } catch (const UsageError& error) {
    message = error.what();
  }
  INFO(message);
  CHECK(message.find(phrase) != std::string::npos);
  CHECK(message.find("recording.cpp:") != std::string::npos);
}

}  // namespace

#define BODY \
  [&]([[maybe_unused]] Group & g, [[maybe_unused]] InOut<int> a, [[maybe_unused]] Out<int> y)
#define ITEM [&]([[maybe_unused]] Item i, [[maybe_unused]] InOut<int> a)

TEST_CASE("a named expression keeps the value that it had where it was written") {
  CHECK(each_item(ITEM {
          auto old = a[i];
          a[i] = 0;
          return old + a[i];
        }) == Ints{10, 11, 12, 13});
  CHECK(each_item(ITEM {
          auto v = var<int>(1);
          auto twice = v * 2;
          auto sum = var<int>(0);
          loop(range(3), [&](auto) {
            sum += twice;
            v += 5;
          });
          return sum;
        }) == Ints{6, 6, 6, 6});
  CHECK(result_of(BODY {
          auto first = a[0];
          g.phase([&](Item i) {
            a[i] = 0;
            y[i] = first;
          });
        }) == Ints{10, 10, 10, 10});
}

TEST_CASE("a copy of a variable is a new variable, as in C++") {
  CHECK(each_item(ITEM {
          auto v = var<int>(1);
          auto w = v;
          w += 1;
          std::swap(v, w);
          return v * 10 + w;
        }) == Ints{21, 21, 21, 21});
  CHECK(result_of(BODY {
          auto kept = g.per_item<int>("kept", 3);
          auto alias = kept;
          g.phase([&](Item i) {
            auto before = kept;
            alias = cast<int>(i);
            y[i] = before * 10 + kept;
          });
        }) == Ints{30, 31, 32, 33});
}

TEST_CASE("numbers promote as in C++, and an Index compares by value") {
  CHECK(each_item(ITEM { return select(i - 2 < 1u, 1, 0); }) == Ints{1, 1, 1, 0});
  CHECK(each_item(ITEM { return select(i - 2 < ~cast<std::uint64_t>(i), 1, 0); }) ==
        Ints{1, 1, 1, 1});
  CHECK(each_item(ITEM { return cast<int>(~cast<std::uint64_t>(i) % (i + 5)); }) ==
        Ints{0, 2, 6, 4});
  CHECK(each_item(ITEM { return cast<int>(ceil_div(i - 2, 2)); }) == Ints{-1, 0, 0, 1});
  CHECK(each_item(ITEM { return cast<std::uint8_t>(a[i] * 25) + 200; }) ==
        Ints{450, 219, 244, 269});
  CHECK(each_item(ITEM { return cast<int>(abs(a[i] - 12)); }) == Ints{2, 1, 0, 1});
  CHECK(each_item(ITEM {
          using std::min;
          const auto left = a[i];
          const auto right = a[3 - i];
          return clamp(min(left, right), 0, 10) + cast<int>(sqrt(cast<float>(i) * 3) * 2.0F);
        }) == Ints{10, 13, 14, 16});
}

TEST_CASE("vectors and structs have assignable parts") {
  CHECK(each_item(ITEM {
          auto v = var<Vec<int, 4>>(load<4>(a, 0));
          v.y() = 0;
          v.lane(i) += 100;
          return dot(select(v > 50, v, -v), vec(1, 1, 1, 1));
        }) == Ints{85, 65, 89, 91});
  CHECK(result_of(BODY {
          auto pairs = g.local<Pair>("pairs", 2, 3, fill(Pair{7, 0.5F}));
          g.phase([&](Item i) {
            auto pair = var<Pair>(make<Pair>(a[i], 2));
            field(pair, &Pair::key) += field(pairs.at_or(1, i, Pair{0, 0}), &Pair::key);
            y[i] = field(pair, &Pair::key);
          });
        }) == Ints{17, 18, 19, 13});
  CHECK(result_of(BODY { g.once([&] { store(y, 0, load<4>(a, 0) * 2); }); }) ==
        Ints{20, 22, 24, 26});
}

TEST_CASE("a loop's bounds are worked out once, and loop_while tests on each trip") {
  CHECK(each_item(ITEM {
          auto end = var<Index>(i);
          loop(range(end), [&](auto) { end += 1; });
          loop_while([&] { return end % 4 != 0; }, [&] { ++end; });
          return cast<int>(end);
        }) == Ints{0, 4, 4, 8});
}

TEST_CASE("misuse is kept, and reported with its line") {
  check_refused(
      "a phase inside a phase",
      BODY { g.phase([&](Item i) { when(i < 2, [&] { g.phase([&](Item j) { y[j] = 0; }); }); }); });
  check_refused(
      "written outside a phase", BODY { y[0] = 1; });
  check_refused(
      "written outside a phase", BODY { atomic_add(a[0], 1); });
  check_refused(
      "outside its scope", BODY {
        std::optional<Value<int>> leaked;
        g.phase([&](Item i) { leaked.emplace(a[i] + 1); });
        g.phase([&](Item i) { y[i] = *leaked; });
      });
  check_refused(
      "does nothing", BODY { g.phase([&](Item i) { when(i > 2, [&] { return; }); }); });
  check_refused(
      "arm of select",
      BODY { g.phase([&](Item i) { y[i] = select(i < 2, atomic_add(a[0], 1) + 1, 0); }); });
  check_refused(
      "right of && or ||", BODY {
        g.phase([&](Item i) { when(i < 2 && atomic_add(a[0], 1) == 0, [&] { y[i] = 0; }); });
      });
  check_refused(
      "two atomics",
      BODY { g.phase([&](Item) { y[atomic_add(a[0], 1)] = atomic_add(a[1], 1); }); });
  check_refused(
      "belongs to the group", BODY {
        auto total = var<int>(0);
        g.phase([&](Item i) { total += a[i]; });
      });
  check_refused(
      "inside a phase", BODY {
        auto mine = g.per_item<int>("mine", 0);
        when(mine > 0, [&] { g.once([&] { y[0] = 0; }); });
      });
  check_refused(
      "pass the variable as Var<T>&", BODY {
        const auto add = [](Var<int> sum, const Value<int>& part) { sum += part; };
        g.phase([&](Item i) {
          auto sum = var<int>(0);
          add(sum, a[i]);
          y[i] = sum;
        });
      });
  check_refused(
      "does not fit", BODY { g.phase([&](Item i) { y[i] = 3'000'000'000; }); });
  check_refused(
      "from sizes and value arguments alone", BODY { g.require(a[0] > 0); });
  check_refused(
      "top level", BODY { g.phase([&](Item) { g.require(a.size() > 0); }); });
  check_refused(
      "one g.launch", BODY { g.launch(groups(1), items(1)); });
  check_refused(
      "step must be 1 or more", BODY { loop(range(4, 0, -1), [](auto) {}); });
  check_refused(
      "no axis 1", BODY { g.require(a.extent(1) > 0); });
}

TEST_CASE("a named atomic may stand in a select") {
  CHECK(each_item(ITEM {
          auto slot = atomic_add(a[0], 1);
          return select(i < 2, slot, 0);
        }) == Ints{10, 11, 0, 0});
}

TEST_CASE("a kernel past a limit is refused at once") {
  check_refused(
      "nest 64 deep", BODY {
        const auto nest = [&](const auto& again) -> void {
          when(g.id() == 0, [&] { again(again); });
        };
        nest(nest);
      });
  check_refused(
      "name its parts with let", BODY {
        std::vector<Value<Index>> powers{g.id()};
        for (;;) powers.push_back(powers.back() + powers.back());
      });
  check_refused(
      "100000 statements", BODY {
        for (;;) let(g.id());
      });
}
