#pragma once

#include <string>
#include <vector>

#include <phasecl/export.hpp>

#include "codegen/generator/outcome.hpp"

namespace phasecl::generator {

/// Proves the kernels on up to `jobs` threads, and generates every form of those that are proved.
std::vector<Outcome> prove_all(const std::vector<Export>& kernels, const std::string& name_space,
                               unsigned jobs);

}  // namespace phasecl::generator
