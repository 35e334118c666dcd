#pragma once

#include <string>

#include <phasecl/error.hpp>
#include <phasecl/language/kernel.hpp>
#include <phasecl/report.hpp>
#include <phasecl/target.hpp>

namespace phasecl {

/// Proves a kernel's form for one target. Throws `UsageError` if it misuses the language.
Report verify(const AnyKernel& kernel, Target target = Target::portable);

/// The OpenCL C of that form. Throws `ProofError` unless the kernel is proved.
std::string to_opencl(const AnyKernel& kernel, Target target = Target::portable);

}  // namespace phasecl
