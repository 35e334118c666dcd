#pragma once

#include "ir/kernel.hpp"
#include "verify/logic/solver.hpp"

namespace phasecl::codegen {

/// Leaves `Scalar::index` on the values that are proved to fit 32 bits in every small launch, and
/// makes the others `Scalar::wide_index`.
ir::Kernel choose_widths(ir::Kernel kernel, logic::Solver& solver);

}  // namespace phasecl::codegen
