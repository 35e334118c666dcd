#pragma once

#include <string>
#include <string_view>

#include <phasecl/ir/expr.hpp>
#include <phasecl/ir/symbol.hpp>
#include <phasecl/target.hpp>

// How things are spelled in the generated header and JSON.
namespace phasecl::generator {

// Each as its enumerator.
const char* spelling(ir::Op op);
const char* spelling(ir::Scalar scalar);
const char* spelling(ir::Mode mode);
const char* spelling(Target target);

/// Such as "block_sum.cl" or "block_sum.cpu.cl".
std::string source_file(const std::string& kernel, Target target);

/// Whether it can name a C++ class or namespace.
bool is_cpp_name(std::string_view name);

}  // namespace phasecl::generator
