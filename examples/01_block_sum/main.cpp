#include <iostream>
#include <sums.hpp>
#include <vector>

int main() {
  cl::CommandQueue queue = phasecl::default_queue();
  phasecl::Buffer<float> x(queue, std::vector<float>(1000, 1.0f)), partial(queue, 4);

  sums::block_sum run(queue);
  run(x, partial);

  const std::vector<float> result = partial.read();
  for (float sum : result) std::cout << sum << ' ';
  const bool is_correct = result == std::vector<float>{256, 256, 256, 232};
  std::cout << (is_correct ? "(correct)\n" : "(WRONG)\n");
  return is_correct ? 0 : 1;
}
