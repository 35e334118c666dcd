#pragma once

#include <string>

#include <phasecl/launch/program.hpp>
#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

namespace phasecl::generator {

/// The report, and all that a host in another language needs to check and launch the kernel.
std::string print_json(const ir::Kernel& kernel, const Report& report,
                       const launch::Program& program);

}  // namespace phasecl::generator
