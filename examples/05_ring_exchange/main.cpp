#include <ring_exchange_kernels.hpp>

#include "../check.hpp"

template <class Ring>
void exchange(int size) {
  // Small integers, halved twelve times, are exact in a float.
  std::vector<float> cells(256 * 20);
  for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = static_cast<float>(k * 37 % 101);

  const cl::CommandQueue queue = phasecl::default_queue();
  const phasecl::Buffer<float> on_device(queue, cells);
  const Ring run(queue);
  run(on_device);

  for (int trip = 0; trip < 12; ++trip) {
    const std::vector<float> old = cells;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      cells[k] = 0.5f * (old[k] + old[k / size * size + (k + 1) % size]);
    }
  }
  check("rings of " + std::to_string(size), on_device.read(), cells);
}

int main() {
  exchange<ring_exchange_kernels::ring_1>(1);
  exchange<ring_exchange_kernels::ring_32>(32);
  exchange<ring_exchange_kernels::ring_64>(64);
  exchange<ring_exchange_kernels::ring_256>(256);
}
