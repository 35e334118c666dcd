#pragma once

#include <vector>

#include <phasecl/export.hpp>

#include "codegen/generator/options.hpp"
#include "codegen/generator/outcome.hpp"

namespace phasecl::generator {

/// Proves the kernels in parallel, and generates every form of those that are proved.
std::vector<Outcome> prove_all(const std::vector<Export>& kernels, const Options& options);

}  // namespace phasecl::generator
