#pragma once

#include <string>
#include <vector>

#include "verify/summary/summary.hpp"

// Checks a lowered kernel again, with no knowledge of how the passes decided.
namespace phasecl::verifier {

/// The dependences that no barrier orders, in words.
std::vector<std::string> missing_barriers(const Summary& lowered);
std::vector<std::string> missing_barriers(const ir::Kernel& lowered);

}  // namespace phasecl::verifier
