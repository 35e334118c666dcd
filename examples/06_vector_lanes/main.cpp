#include <vector_lanes_kernels.hpp>

#include "../check.hpp"

int main() {
  const cl::CommandQueue queue = phasecl::default_queue();
  const phasecl::Buffer<float, 2> sums(queue, phasecl::shape(9, 32));
  const vector_lanes_kernels::vector_lanes run(queue);
  run(sums);
  check("every sum is 255", sums.read(), std::vector<float>(sums.size(), 255));
}
