#pragma once

#include <string>

#include "ir/kernel.hpp"

namespace phasecl::ir {

/// Bytes that two kernels share only if they are alike in every member.
std::string identity_of(const Kernel& kernel);

}  // namespace phasecl::ir
