#pragma once

#include <phasecl/launch/program.hpp>

#include "codegen/lower.hpp"

namespace phasecl::codegen {

/// With no form yet. It takes the kernel as recorded: the loop form's groups have one item each.
launch::Program program_for(const ir::Kernel& kernel);

/// Prints a proved kernel, and adds it to `program` as the form for `target`.
void add_form(launch::Program& program, const Lowered& lowered, Target target);

}  // namespace phasecl::codegen
