#pragma once

#include <string>
#include <vector>

#include "codegen/page/trace.hpp"

namespace phasecl::codegen::page {

/// A sentence for each access in these trips that has bank conflicts or is not coalesced, on a GPU
/// with sub-groups of 32, 32 banks of 4 bytes, and sectors of 32 bytes.
std::vector<std::string> slow_accesses(const ir::Kernel& kernel, const std::vector<Trip>& trips);

}  // namespace phasecl::codegen::page
