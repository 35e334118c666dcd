#include <phasecl/jit.hpp>

#include "support.hpp"

using namespace phasecl;

TEST_CASE("jit proves, builds and launches") {
  const auto scale = kernel(
      "scale", inout<float>("x"), value<float>("by"), value<Index>("first"),
      [](Group& g, auto x, auto by, auto first) {
        g.launch(groups(x.size() - first), items(1));
        g.require(first <= x.size());
        g.once([&] { x[first + g.id()] *= by; });
      });
  const cl::CommandQueue queue = default_queue();
  const auto run = jit(scale, queue);
  CHECK(run.form().target == target_for(test_device()));

  const Buffer<float> x(queue, {1, 2, 3});
  run(x, 2, 1);
  CHECK(x.read() == std::vector<float>{1, 4, 6});
  CHECK_REFUSED(run(x, 2.0f, 4), "first = 4");
}

TEST_CASE("jit refuses a race and a misuse") {
  const auto racy = kernel("racy", out<int>("y"), [](Group& g, auto y) {
    g.launch(groups(1), items(2));
    g.require(y.size() == 1);
    g.phase([&](Item i) { y[0] = cast<int>(i); });
  });
  CHECK_THROWS_AS(jit(racy, default_queue()), ProofError);
  CHECK_THROWS_AS(jit(kernel("no_launch", [](Group&) {}), default_queue()), UsageError);
}

TEST_CASE("arrays that are too large for a stack get scratch memory") {
  const auto large = kernel("large", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(x.size() / 64), items(64));
    auto table = g.local<int>("table", 1 << 17, fill(1));
    g.phase([&](Item i) { x[i.global()] += table[x[i.global()] & 0x1ffff]; });
  });
  const cl::CommandQueue queue = default_queue();
  const auto run = jit(large, queue, {.form = Target::cpu});
  CHECK(run.form().scratch_bytes > 0);
  const Buffer<int> x(queue, counting(64 * 9));
  run(Buffer<int>(queue, 64));
  run(x);
  run(x);
  CHECK(x.read() == counting(64 * 9, 2));
}

TEST_CASE("the loop form counts the kernel's items, though it runs a group as one") {
  const auto idle = [](int size) {
    return kernel("idle", value<Index>("n"), [=](Group& g, auto n) {
      g.launch(groups(n), items(size));
      g.phase([](Item) {});
    });
  };
  const LaunchOptions loop_form{.form = Target::cpu};
  CHECK_REFUSED(jit(idle(64), default_queue(), loop_form)(size_limit / 2), "at most 2^40 items");
  const int too_many = 2 * static_cast<int>(test_device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>());
  CHECK_REFUSED(jit(idle(too_many), default_queue(), loop_form), "its group size is");
}

TEST_CASE("the first large launch builds the 64-bit form") {
  const auto third =
      kernel("third", value<Index>("n"), out<std::int64_t>("y"), [](Group& g, auto n, auto y) {
        g.launch(groups(y.size()), items(1));
        g.once([&] { y[g.id()] = cast<std::int64_t>(n / 3); });
      });
  const auto run = jit(third, default_queue());
  const Buffer<std::int64_t> y(default_queue(), 1);
  for (const std::int64_t n : {small_size_limit, size_limit, std::int64_t{7}}) {
    run(n, y);
    CHECK(y.read().at(0) == n / 3);
  }
}
