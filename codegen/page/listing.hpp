#pragma once

#include <string>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

namespace phasecl::codegen::page {

/// "file:line", without folders. It is also the id of that line in the source listing.
std::string line_name(Location where);

/// The lines of C++ from which the kernel was recorded, with those of its faults marked.
std::string source_listing(const ir::Kernel& kernel, const Report& report);

/// OpenCL C, with its barriers marked.
std::string code_listing(const std::string& code);

}  // namespace phasecl::codegen::page
