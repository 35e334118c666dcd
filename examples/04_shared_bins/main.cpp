#include <shared_bins_kernels.hpp>

#include "../check.hpp"

int main() {
  const cl::CommandQueue queue = phasecl::default_queue();
  const shared_bins_kernels::count_keys run(queue);

  std::vector<int> keys(100'003);
  for (std::size_t k = 0; k < keys.size(); ++k) keys[k] = static_cast<int>(k * k % 17);

  // The keys go up to 16, so 10 bins are too few.
  for (const int bin_count : {17, 10}) {
    std::vector<unsigned> expected(bin_count);
    for (const int key : keys) {
      if (key < bin_count) ++expected[key];
    }
    const phasecl::Buffer<unsigned> bins(queue, bin_count);
    const phasecl::Buffer<int> flag(queue, 1);
    run(phasecl::Buffer<int>(queue, keys), bins, flag);
    check(std::to_string(bin_count) + " bins", bins.read(), expected);
    check("the flag", flag.read(), {bin_count < 17 ? 1 : 0});
  }
}
