#pragma once

#include <functional>

#include "tests/corpus/corpus.hpp"
#include "tests/corpus/device.hpp"

namespace bench {

/// The hand-written kernels, built for one queue. A launch returns without waiting.
class Peers {
 public:
  explicit Peers(const cl::CommandQueue& queue);

  /// The peer of a corpus kernel, on the same operands and in the same range.
  std::function<void()> launch_of(const phasecl::ir::Kernel& kernel,
                                  const corpus::OnDevice& operands) const;

  /// The best bytes a second, read and written, of a kernel that copies `bytes`.
  double copy_ceiling(std::size_t bytes, double seconds) const;

 private:
  cl::CommandQueue queue_;
  cl::Program program_;
};

}  // namespace bench
