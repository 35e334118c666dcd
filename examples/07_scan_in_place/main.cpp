#include <numeric>
#include <scan_in_place_kernels.hpp>

#include "../check.hpp"

int main() {
  const cl::CommandQueue queue = phasecl::default_queue();
  const scan_in_place_kernels::scan_in_place run(queue);

  for (const int size : {0, 1, 100, 256}) {
    std::vector<int> numbers(size);
    std::iota(numbers.begin(), numbers.end(), -20);
    const phasecl::Buffer<int> x(queue, numbers);
    run(x);
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    check("a scan of " + std::to_string(size), x.read(), numbers);
  }
}
