#include <phasecl/algorithms/fingerprint.hpp>

#include "ir/print.hpp"

namespace phasecl::algorithms {

std::string fingerprint(const AnyKernel& kernel) { return ir::to_string(kernel.ir()); }

}  // namespace phasecl::algorithms
