#pragma once

#include "codegen/tools/simplify.hpp"
#include "ir/kernel.hpp"

namespace phasecl::codegen::loop_form {

/// Simplifies each expression, writes small Index and bool `let`s out where they are used, and
/// removes the branches and loops that run once or never.
void tidy(const ir::Kernel& kernel, ir::Block& block, Ranges& ranges, const Oracle& oracle = {});
void tidy(ir::Kernel& kernel);

}  // namespace phasecl::codegen::loop_form
