#pragma once

#include <optional>
#include <vector>

#include "verify/interpreter/interpreter.hpp"

namespace phasecl::codegen::page {

/// Arguments for a few full groups that meet the kernel's requirements, if a short search finds
/// any.
std::optional<std::vector<verifier::Argument>> sample_arguments(const ir::Kernel& kernel);

}  // namespace phasecl::codegen::page
