#pragma once

#include "ir/kernel.hpp"

// Rough counts of instructions, for choosing how an independent loop runs.
namespace phasecl::codegen::vectors {

/// Of one trip, without vectors.
double scalar_cost(const ir::Block& body);

/// Whether a compiler that is told to vectorise the loop, with masks, gathers and scatters, will
/// make it faster.
bool compiler_gains(const ir::Kernel& kernel, const ir::Stmt& loop);

}  // namespace phasecl::codegen::vectors
