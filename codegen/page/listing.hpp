#pragma once

#include <string>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

namespace phasecl::codegen::page {

/// The lines of C++ from which the kernel was recorded, with those of its faults marked. Each has
/// its `ir::file_and_line` as its id.
std::string source_listing(const ir::Kernel& kernel, const Report& report);

/// OpenCL C, with its barriers marked.
std::string code_listing(const std::string& code);

}  // namespace phasecl::codegen::page
