#pragma once

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// Writes the independent loops of a loop form with OpenCL's vectors, where that pays. A loop that
/// is still marked afterwards is left to the device's compiler.
///
/// The result is for the printer alone. As in OpenCL C, a comparison of vectors gives -1 in each
/// true lane, and a `select` on such a vector goes lane by lane.
ir::Kernel spell_out_vectors(ir::Kernel kernel);

}  // namespace phasecl::codegen
