// Lesson 2: proving at run time, and what a refusal looks like.
#include <iostream>
#include <phasecl/jit.hpp>

#include "../check.hpp"
using namespace phasecl;

// Reverses 64 numbers: every item reads, and only then does any item write.
const auto reverse = kernel("reverse", inout<int>("x"), [](Group& g, auto x) {
  g.launch(groups(1), items(64));
  g.require(x.size() == 64);
  auto mirror = g.per_item<int>("mirror", 0);
  g.phase([&](Item i) { mirror = x[63 - i]; });
  g.phase([&](Item i) { x[i] = mirror; });
});

// In one phase, item 0 may overwrite x[0] before item 63 has read it.
const auto racy_reverse = kernel("racy_reverse", inout<int>("x"), [](Group& g, auto x) {
  g.launch(groups(1), items(64));
  g.require(x.size() == 64);
  g.phase([&](Item i) { x[i] = x[63 - i]; });
});

int main() {
  const cl::CommandQueue queue = default_queue();
  std::vector<int> numbers(64);
  for (int k = 0; k < 64; ++k) numbers[k] = k * k;

  Buffer<int> x(queue, numbers);
  auto run = jit(reverse, queue);
  run(x);
  check("reverse", x.read(), {numbers.rbegin(), numbers.rend()});

  try {
    run(Buffer<int>(queue, 60));
    return 1;
  } catch (const LaunchError& error) {
    std::cout << "\nA launch that breaks a requirement is refused:\n" << error.what() << '\n';
  }

  const Report report = verify(racy_reverse);
  std::cout << "\nA racy kernel is refused:\n" << report.text();
  return report.verdict == Verdict::refuted ? 0 : 1;
}
