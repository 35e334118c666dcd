#pragma once

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// About how many nodes one item works out. A loop whose length the launch or the data decides
/// counts as long.
double work_in(const ir::Kernel& kernel);

}  // namespace phasecl::codegen
