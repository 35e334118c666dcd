#include <doctest/doctest.h>

#include <future>

#include <phasecl/phasecl.hpp>

#include "codegen/lower.hpp"
#include "tests/corpus/corpus.hpp"

using namespace phasecl;

namespace {

/// All of a report but its time.
std::string findings(const ir::Kernel& kernel) {
  Report report = codegen::lower(kernel, Target::portable).report;
  report.milliseconds = 0;
  return report.json();
}

template <class Body>
AnyKernel on_one_item(Body body) {
  return kernel("k", inout<int>("x"), [&](Group& g, auto x) {
    g.launch(groups(1), items(1));
    g.require(x.size() >= 1);
    g.once([&] { body(x); });
  });
}

/// It is safe only because no two cubes add up to a third.
AnyKernel too_hard() {
  return kernel("cubes", out<int>("y"), value<Index>("a"), value<Index>("b"), value<Index>("c"),
                [](Group& g, auto y, auto a, auto b, auto c) {
                  g.launch(groups(1), items(1));
                  for (const auto& side : {a, b, c}) g.require(side > 0 && side < 1'000'000);
                  g.once([&] { when(a * a * a + b * b * b == c * c * c, [&] { y[0] = 1; }); });
                });
}

void nest(int depth, const InOut<int>& x) {
  if (depth == 0) return x[0] += 1;
  loop(range(x[0] & 1), [&](auto) { nest(depth - 1, x); });
}

Value<int> chain(int length, const Value<int>& start) {
  return length == 0 ? start : chain(length - 1, start ^ length);
}

Value<int> doubled(int times, const Value<int>& start) {
  return times == 0 ? start : doubled(times - 1, start + start);
}

}  // namespace

TEST_CASE("threads verify at once and find what one alone finds") {
  std::vector<ir::Kernel> kernels;
  for (const char* name : {"sum_first_add", "histogram_global", "stencil_1d"}) {
    kernels.push_back(corpus::entry(name).kernel);
    kernels.push_back(kernels.back());
    kernels.back().requirements.clear();
  }
  std::vector<std::future<std::string>> together;
  for (std::size_t k = 0; k < 2 * kernels.size(); ++k) {
    together.push_back(std::async(std::launch::async, findings, std::cref(kernels[k / 2])));
  }
  for (const auto& result : together) result.wait();
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    const std::string alone = findings(kernels[k]);
    CHECK(together[2 * k].get() == alone);
    CHECK(together[2 * k + 1].get() == alone);
  }
}

TEST_CASE("a question that is too hard ends as unknown") {
  const Report report = verify(too_hard());
  CHECK(report.verdict == Verdict::unknown);
  REQUIRE(report.faults.size() == 1);
  CHECK(report.faults[0].sites[0].expression == "y[0]");
  CHECK(!report.faults[0].witness);
  CHECK(!report.faults[0].cure.empty());
}

TEST_CASE("deep nesting and long expressions are proved within the limits") {
  CHECK(verify(on_one_item([](auto x) { nest(60, x); })).verdict == Verdict::proved);
  CHECK(verify(on_one_item([](auto x) { x[0] = chain(250, x[0]); })).verdict == Verdict::proved);
  CHECK(verify(on_one_item([](auto x) {
          auto sum = var<int>(0);
          for (int k = 0; k < 5000; ++k) sum = sum * 3 + x[0];
          x[0] = sum;
        })).verdict == Verdict::proved);
}

TEST_CASE("a kernel past a limit is refused") {
  CHECK_THROWS_AS(verify(on_one_item([](auto x) { nest(100, x); })), UsageError);
  CHECK_THROWS_AS(verify(on_one_item([](auto x) { x[0] = chain(1000, x[0]); })), UsageError);
  CHECK_THROWS_AS(verify(on_one_item([](auto x) { x[0] = doubled(60, x[0]); })), UsageError);
  CHECK_THROWS_AS(verify(on_one_item([](auto x) {
                    for (;;) x[0] = 1;
                  })),
                  UsageError);
}
