#pragma once

#include <vector>

#include "verify/proof/collisions.hpp"

namespace phasecl::verifier {

/// A fault that the proof could not rule out. It has an obligation, or one or two accesses.
struct Suspect {
  FaultKind kind;
  Term formula;  // holds in any launch that has the fault
  logic::Answer answer;
  const Obligation* obligation = nullptr;
  const Access* first = nullptr;
  const Access* second = nullptr;
  Term hint = 1;
  bool writes_one_value = false;
};
using Suspects = std::vector<Suspect>;

/// A kernel's report lists no more faults than this.
inline constexpr std::size_t fault_limit = 50;

/// Bounds, division and overflow.
void check_obligations(const Summary& summary, Suspects& suspects,
                       logic::Budget budget = logic::Budget::full);

/// Races in a phase and between groups. Gives the limits on counters that it had to assume.
std::vector<ir::Requirement> check_races(Summary& summary, Suspects& suspects);

void check_initialisation(const Summary& summary, Suspects& suspects);

/// Whether each trip of the loop with this many loops around it, and itself, writes all that it
/// reads of a local buffer.
bool is_rewritten_each_trip(const Summary& summary, ir::SymbolId local, std::size_t loop_depth);

}  // namespace phasecl::verifier
