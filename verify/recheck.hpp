#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/summary/summary.hpp"

// Checks a lowered kernel again, with no knowledge of how the passes decided.
namespace phasecl::verifier {

/// The dependences that no barrier orders, in words.
std::vector<std::string> missing_barriers(const Summary& lowered);
std::vector<std::string> missing_barriers(const ir::Kernel& lowered);

/// The subscripts, divisions and Index values of a kernel, checked on a small budget.
struct CheckedOperations {
  std::optional<Fault> fault;  // that was replayed
  bool are_all_proved;
};
CheckedOperations check_operations(Summary& lowered);

}  // namespace phasecl::verifier
