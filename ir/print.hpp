#pragma once

#include <string>

#include "ir/kernel.hpp"

// The IR as text for people, close to what the user wrote.
namespace phasecl::ir {

std::string to_string(const Type& type);
std::string to_string(const Kernel& kernel, const Expr& e);
std::string to_string(const Kernel& kernel);
std::string name_of(const Kernel& kernel, SymbolId symbol);
const char* name_of(AtomicOp op);

/// "file:line", without folders, so that it is the same wherever the source is built.
std::string file_and_line(Location where);

}  // namespace phasecl::ir
