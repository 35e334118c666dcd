#pragma once

#include <vector>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// The form for CPUs: one item runs a whole group, and each phase is a loop over the group's items.
/// `kernel` is proved, and has its barriers but no pools. `notes` gains what each pass did.
ir::Kernel to_loop_form(ir::Kernel kernel, std::vector<PassNote>& notes);

}  // namespace phasecl::codegen
