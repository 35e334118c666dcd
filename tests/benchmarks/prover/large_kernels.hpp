#pragma once

#include <vector>

#include "ir/kernel.hpp"

namespace bench {

/// Kernels of `phases` phases, and kernels with `accesses` unrolled accesses in one phase.
std::vector<phasecl::ir::Kernel> large_kernels(int phases, int accesses);

}  // namespace bench
