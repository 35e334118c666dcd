#pragma once

#include <string>

#include "codegen/lower.hpp"

namespace phasecl::codegen {

/// A self-contained HTML page: the source beside the generated code, the phases and barriers, and
/// which item touches which element. `lowered` is for `Target::portable`, with any verdict.
std::string print_page(const ir::Kernel& kernel, const Lowered& lowered);

}  // namespace phasecl::codegen
