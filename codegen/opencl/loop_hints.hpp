#pragma once

#include "ir/kernel.hpp"

// What the device's compiler is told about a loop.
namespace phasecl::codegen::opencl {

bool has_barrier(const ir::Block& block);

/// Whether to unroll a loop whole. Private arrays and vectors stay in a GPU's registers only under
/// constant subscripts.
bool should_unroll(const ir::Kernel& kernel, const ir::For& loop, Target target);

/// Whether the trips take turns on two copies of a buffer. Two at a time, each has a fixed one.
bool alternates(const ir::For& loop);

/// How many trips of an independent loop to run side by side.
int vector_width(const ir::For& loop);

}  // namespace phasecl::codegen::opencl
