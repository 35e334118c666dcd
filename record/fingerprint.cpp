#include <phasecl/algorithms/fingerprint.hpp>

#include "ir/identity.hpp"

namespace phasecl::algorithms {

std::string fingerprint(const AnyKernel& kernel) { return ir::identity_of(kernel.ir()); }

}  // namespace phasecl::algorithms
