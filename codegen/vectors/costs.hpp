#pragma once

#include "ir/kernel.hpp"

// Rough counts of instructions, for choosing how an independent loop runs.
namespace phasecl::codegen::vectors {

/// Of one trip, without vectors.
double scalar_cost(const ir::Block& body);

/// Whether an item loop is best written as one vector after another. Each lane's id is then a
/// constant, so guards and wrap-arounds on it cost nothing, and local arrays stay in registers.
bool is_short(const ir::Kernel& kernel, const ir::Stmt& loop);

/// Whether a compiler that is told to vectorise the loop, with masks, gathers and scatters, will
/// make it faster.
bool compiler_gains(const ir::Kernel& kernel, const ir::Stmt& loop);

}  // namespace phasecl::codegen::vectors
