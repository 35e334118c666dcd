#pragma once

#include <string>
#include <vector>

#include "codegen/page/trace.hpp"

namespace phasecl::codegen::page {

/// For each trip and buffer, a plot of items against elements, and a slider to choose the trip.
std::string pictures(const ir::Kernel& kernel, const std::vector<Trip>& trips);

}  // namespace phasecl::codegen::page
