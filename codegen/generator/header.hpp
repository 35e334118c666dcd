#pragma once

#include <string>
#include <vector>

#include <phasecl/launch/program.hpp>

#include "ir/kernel.hpp"

// Prints the C++ header through which a program launches kernels that its build proved.
namespace phasecl::generator {

/// One kernel's class, and the `Program` that it launches.
std::string print_launcher(const ir::Kernel& kernel, const launch::Program& program,
                           const std::string& name_space);

std::string print_header(const std::vector<std::string>& launchers);

}  // namespace phasecl::generator
