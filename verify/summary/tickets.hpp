#pragma once

#include <vector>

#include "verify/summary/summary.hpp"

// Some atomics hand out tickets that no two takers share: the slots of a counter that only grows,
// and the first claim of a flag.
namespace phasecl::verifier {

/// Adds that to the summary's theory, wherever the kernel's requirements keep a counter from
/// wrapping.
void learn_tickets(Summary& summary);

/// Does the same for the other counters whose slots `formula` mentions, if a limit on the launch
/// that ordinary sizes meet would keep them from wrapping. Gives those limits.
std::vector<ir::Requirement> limit_counters(Summary& summary, Term formula);

}  // namespace phasecl::verifier
