#pragma once

#include <phasecl/launch/program.hpp>

namespace phasecl::ir {
struct Kernel;
}

namespace phasecl::launch {

/// Proves a kernel and generates one form of it, or throws `ProofError`. It is the one part of
/// launching that is compiled into `phasecl::phasecl`.
Program generate(const ir::Kernel& kernel, Target target);

}  // namespace phasecl::launch
