#pragma once

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// Keeps what one target runs: answers each `g.on`, and drops the branches that are never taken.
ir::Kernel specialise(ir::Kernel kernel, Target target);

}  // namespace phasecl::codegen
