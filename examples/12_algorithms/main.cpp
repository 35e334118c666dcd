// Lesson 12: the algorithms.
#include <climits>
#include <phasecl/algorithms.hpp>

#include "../check.hpp"
using namespace phasecl;

int main() {
  const cl::CommandQueue queue = default_queue();
  Buffer<int> x(queue, {5, -2, 9, 1}), y(queue, 4);

  int total = reduce(queue, x);                                                     // 13
  int least = reduce(queue, x, INT_MAX, [](auto a, auto b) { return min(a, b); });  // -2
  std::size_t kept = copy_if(queue, x, y, [](auto v) { return v > 1; });  // 2; y starts 5, 9
  sort(queue, x);                                                         // -2, 1, 5, 9
  inclusive_scan(queue, x, x);                                            // -2, -1, 4, 13

  check("reduce and copy_if", std::vector{total, least, static_cast<int>(kept)}, {13, -2, 2});
  check("copy_if", y.read(), {5, 9, 0, 0});
  check("sort and scan", x.read(), {-2, -1, 4, 13});
}
