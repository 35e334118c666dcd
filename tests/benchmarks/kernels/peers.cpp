#include "tests/benchmarks/kernels/peers.hpp"

#include <algorithm>
#include <stdexcept>

#include <phasecl/ir/evaluate.hpp>

#include "peers_source.hpp"
#include "tests/benchmarks/harness/harness.hpp"

namespace bench {

using namespace phasecl;

Peers::Peers(const cl::CommandQueue& queue)
    : queue_(queue), program_(queue.getInfo<CL_QUEUE_CONTEXT>(), peers_source) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  if (program_.build({device}, "-cl-std=CL1.2") != CL_SUCCESS) {
    throw std::runtime_error(program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
}

std::function<void()> Peers::launch_of(const ir::Kernel& kernel,
                                       const corpus::OnDevice& operands) const {
  const std::vector<launch::Argument> arguments = operands.arguments();
  cl::Kernel peer(program_, kernel.name.c_str());
  cl_uint position = 0;
  for (const launch::Argument& argument : arguments) {
    peer.setArg(position++, argument.buffer->memory());
    for (const std::int64_t extent : argument.buffer->extents())
      peer.setArg(position++, int(extent));
  }
  const auto items_in = [&](int dimension) {
    const auto groups = ir::evaluate(kernel.groups[dimension], [&](const ir::Node& extent, int) {
      return ir::Number{arguments[extent.symbol].buffer->extents()[extent.integer]};
    });
    return std::size_t(groups.value().integer * kernel.items[dimension]);
  };
  const cl::NDRange global(items_in(0), items_in(1));
  const cl::NDRange local(kernel.items[0], kernel.items[1]);
  return [queue = queue_, peer, global, local] {
    launch::check(queue.enqueueNDRangeKernel(peer, cl::NullRange, global, local), "launch a peer");
  };
}

double Peers::copy_ceiling(std::size_t bytes, double seconds) const {
  constexpr std::size_t loop_bytes = 1024 * sizeof(cl_float16);
  bytes = ir::round_up(bytes, loop_bytes);
  const std::vector<int> data = corpus::random_values<int>(bytes / sizeof(int), 1, 1 << 30);
  const Buffer<int> from(queue_, data);
  const Buffer<int> to(queue_, data.size());
  const auto copy = [&](const char* name, std::size_t items, std::size_t group) {
    cl::Kernel kernel(program_, name);
    kernel.setArg(0, from.memory());
    kernel.setArg(1, to.memory());
    const Contender contender{[=, this] {
      queue_.enqueueNDRangeKernel(kernel, cl::NullRange, items, group);
      queue_.finish();
    }};
    to.zero();
    contender.run();
    if (to.read() != data) throw std::runtime_error(std::string(name) + " is wrong");
    return contender;
  };
  const std::vector<double> times =
      median_seconds({copy("copy_by_items", bytes / sizeof(cl_float4), 256),
                      copy("copy_by_loops", bytes / loop_bytes, 1)},
                     seconds);
  return 2 * double(bytes) / std::min(times[0], times[1]);
}

}  // namespace bench
