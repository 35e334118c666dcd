#pragma once

#include <optional>
#include <vector>

#include <phasecl/launch.hpp>

#include "tests/corpus/interpret.hpp"

namespace corpus {

/// A problem's operands in device memory, for any form of its kernel.
class OnDevice {
 public:
  OnDevice(const cl::CommandQueue& queue, const phasecl::ir::Kernel& kernel,
           const Problem& problem);

  /// For `AnyLauncher::launch`.
  std::vector<phasecl::launch::Argument> arguments() const;
  /// Puts back what the buffers held before the first launch.
  void reset() const;
  Results results() const;

 private:
  const Problem& problem_;
  std::vector<std::optional<phasecl::AnyBuffer>> buffers_;
};

/// Proves, generates and builds.
phasecl::AnyLauncher build(const cl::CommandQueue& queue, const phasecl::ir::Kernel& kernel,
                           const phasecl::LaunchOptions& options = {});

Results run(const phasecl::AnyLauncher& launcher, const phasecl::ir::Kernel& kernel,
            const Problem& problem);

}  // namespace corpus
