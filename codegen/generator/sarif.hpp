#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codegen/generator/outcome.hpp"

namespace phasecl::generator {

/// The findings as SARIF 2.1.0. Files under `source_root` are named relative to it, as code review
/// tools need.
std::string print_sarif(const std::vector<Outcome>& outcomes,
                        const std::filesystem::path& source_root);

}  // namespace phasecl::generator
