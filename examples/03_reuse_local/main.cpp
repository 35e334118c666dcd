#include <reuse_local_kernels.hpp>

#include "../check.hpp"

int main() {
  constexpr int size = 64 * 100;
  std::vector<int> input(size);
  for (int k = 0; k < size; ++k) input[k] = k * 7 % 1001;

  const cl::CommandQueue queue = phasecl::default_queue();
  const phasecl::Buffer<int> x(queue, input), y(queue, size);
  const reuse_local_kernels::reuse_local run(queue);

  for (const int mix : {0, 1}) {
    std::vector<int> expected(size);
    for (int k = 0; k < size; ++k) {
      const auto permuted = [&](int i) { return input[k / 64 * 64 + (5 * i + 3) % 64]; };
      expected[k] = permuted(k % 64) + mix * 2 * permuted(63 - k % 64);
    }
    run(x, y, mix);
    check(mix != 0 ? "with the refill" : "without the refill", y.read(), expected);
  }
}
