#pragma once

#include <vector>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// Writes the independent loops of a loop form with OpenCL's vectors, where that pays. A loop that
/// is still marked afterwards is left to the device's compiler.
ir::Kernel spell_out_vectors(ir::Kernel kernel, std::vector<PassNote>& notes);

}  // namespace phasecl::codegen
