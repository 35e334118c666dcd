#pragma once

#include <phasecl/launch/program.hpp>

#include "codegen/lower.hpp"

namespace phasecl::codegen {

/// Prints a proved kernel, and adds it to `program` as the form for `target`.
void add_form(launch::Program& program, const Lowered& lowered, Target target);

}  // namespace phasecl::codegen
