#include <sstream>

#include <doctest/doctest.h>
#include <phasecl/tune.hpp>

namespace {

using namespace phasecl;

/// Adds `step` to each element. With `size` 3 two items race, and with 5 the sum is off by `error`.
auto add_step(int size, float error) {
  return kernel("add_step", inout<float>("x"), value<float>("step"),
                [=](Group& g, auto x, auto step) {
                  g.launch(groups(ceil_div(x.size(), size)), items(size));
                  g.phase([&](Item i) {
                    when(i.global() < x.size(), [&] {
                      x[size == 3 ? let(i.global() / 2) : let(i.global())] +=
                          step + (size == 5 ? error : 0.0F);
                    });
                  });
                });
}

const std::vector<float> ones(1000, 1);
const TuneOptions silent{.seconds = 0, .progress = nullptr};

TEST_CASE("tune skips what is not proved or cannot run, and leaves the buffers alone") {
  const cl::CommandQueue queue = default_queue();
  const Buffer x(queue, ones);
  std::ostringstream progress;
  const auto tuned = tune({.seconds = 0, .progress = &progress}, queue,
                          combinations({3, 64, 5}, {1e-6F}), add_step, x, 2);
  REQUIRE(tuned.trials.size() == 3);
  CHECK(tuned.trials[0].status == Trial::Status::not_proved);
  CHECK(tuned.milliseconds == std::min(tuned.trials[1].milliseconds, tuned.trials[2].milliseconds));
  CHECK(std::get<0>(tuned.best) == tuned.run.program().group_size);
  CHECK(progress.str().find("[2/3] (64, 1e-06): ") != std::string::npos);
  CHECK(x.read() == ones);
  tuned.run(x, 2);
  CHECK(x.read()[999] == doctest::Approx(3));
}

TEST_CASE("tune refuses candidates that disagree") {
  const cl::CommandQueue queue = default_queue();
  const Buffer x(queue, ones);
  const auto wrong = [](int size) { return add_step(size, 0.5F); };
  CHECK_THROWS_WITH_AS(tune(silent, queue, std::vector{64, 5}, wrong, x, 2),
                       "the candidates disagree: with 5, x[0] is 3.5, not 3 as with 64", TuneError);
  CHECK(x.read() == ones);
}

TEST_CASE("tune says why no candidate runs") {
  const cl::CommandQueue queue = default_queue();
  const Buffer x(queue, ones);
  const auto needs_more = [](int size) {
    return kernel("needs_more", out<float>("x"), [=](Group& g, auto x) {
      g.launch(groups(1), items(1));
      g.require(x.size() >= size);
      g.once([&] { x[size - 1] = 0; });
    });
  };
  CHECK_THROWS_WITH_AS(tune(silent, queue, std::vector{2000}, needs_more, x),
                       doctest::Contains("2000: needs_more: the requirement"), TuneError);
  CHECK_THROWS_AS(tune(silent, queue, std::vector<int>{}, needs_more, x), TuneError);
}

}  // namespace
