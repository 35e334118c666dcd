#include "tests/corpus/device.hpp"

#include <phasecl/launch/generate.hpp>

namespace corpus {

using namespace phasecl;

OnDevice::OnDevice(const cl::CommandQueue& queue, const ir::Kernel& kernel, const Problem& problem)
    : problem_(problem), buffers_(problem.size()) {
  for (std::size_t k = 0; k < problem.size(); ++k) {
    if (problem[k].extents.empty()) continue;
    buffers_[k].emplace(queue, ir::size_of(kernel.symbols[k].type), problem[k].extents);
  }
  reset();
}

std::vector<launch::Argument> OnDevice::arguments() const {
  std::vector<launch::Argument> arguments;
  for (std::size_t k = 0; k < problem_.size(); ++k) {
    arguments.push_back(buffers_[k] ? launch::Argument{&*buffers_[k]}
                                    : launch::Argument{nullptr, problem_[k].bytes});
  }
  return arguments;
}

void OnDevice::reset() const {
  for (std::size_t k = 0; k < problem_.size(); ++k) {
    if (buffers_[k]) buffers_[k]->write_bytes(problem_[k].bytes);
  }
}

Results OnDevice::results() const {
  Results results;
  for (std::size_t k = 0; k < problem_.size(); ++k) {
    results.push_back(problem_[k].bytes);
    if (buffers_[k]) buffers_[k]->read_bytes(results.back());
  }
  return results;
}

AnyLauncher build(const cl::CommandQueue& queue, const ir::Kernel& kernel,
                  const LaunchOptions& options) {
  return {queue, launch::generate(kernel, options.target(queue)), options};
}

Results run(const AnyLauncher& launcher, const ir::Kernel& kernel, const Problem& problem) {
  const OnDevice operands(launcher.queue(), kernel, problem);
  launcher.launch(operands.arguments());
  return operands.results();
}

}  // namespace corpus
