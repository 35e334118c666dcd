#pragma once

#include <functional>
#include <string_view>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// Sees the kernel after each pass.
using PassObserver = std::function<void(std::string_view pass, const ir::Kernel&)>;

struct Lowered {
  Report report;
  /// Ready to print, if the verdict is `proved`. Its requirements include those that the proof
  /// added.
  ir::Kernel kernel;
};

/// Proves a kernel for one target, runs that target's passes, and checks the result again.
Lowered lower(const ir::Kernel& kernel, Target target, const PassObserver& observe = {});

/// Whether the kernel has a form for NVIDIA that differs from the portable one.
bool has_nvidia_form(const ir::Kernel& kernel);

}  // namespace phasecl::codegen
