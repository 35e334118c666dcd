#pragma once

#include <string>

#include "codegen/page/page.hpp"

inline std::string page_of(const phasecl::ir::Kernel& kernel) {
  using namespace phasecl;
  return codegen::print_page(kernel, codegen::lower(kernel, Target::portable));
}
