// Lesson 11: group operations, and a scatter that is proved.
#include <algorithm>
#include <phasecl/group.hpp>
#include <phasecl/jit.hpp>

#include "../check.hpp"
using namespace phasecl;

// Each group reserves room for its positive numbers with one atomic, and ranks them with a scan.
const auto keep_positive = kernel(
    "keep_positive", in<int>("x"), out<int>("y"), inout<unsigned>("count"),
    [](Group& g, auto x, auto y, auto count) {
      g.launch(groups(ceil_div(x.size(), 256)), items(256));
      g.require(count.size() == 1);
      auto number = g.per_item<int>("number", 0);
      auto keep = g.per_item<unsigned>("keep", 0);
      auto reserved = g.per_item<unsigned>("reserved", 0);

      g.phase([&](Item i) {
        number = x.at_or(i.global(), 0);
        keep = number > 0;
      });
      auto kept = group_exclusive_scan(g, keep);
      g.once([&] { reserved = atomic_add(count[0], kept.total); });
      auto base = group_broadcast(g, reserved);
      g.phase([&](Item) {
        auto slot = cast<Index>(base) + kept.prefix;
        when(keep != 0 && slot < y.size(), [&] { y[slot] = number; });
      });
    });

int main() {
  const cl::CommandQueue queue = default_queue();
  std::vector<int> numbers(1000);
  for (int k = 0; k < 1000; ++k) numbers[k] = k % 3 == 0 ? k : -k;

  Buffer<int> x(queue, numbers), y(queue, numbers.size());
  Buffer<unsigned> count(queue, 1);
  jit(keep_positive, queue)(x, y, count);

  std::vector<int> result = y.read();
  result.resize(count.read()[0]);
  std::sort(result.begin(), result.end());  // groups reserve in any order
  std::erase_if(numbers, [](int number) { return number <= 0; });
  check("keep_positive", result, numbers);
}
