#pragma once

#include <optional>

#include "verify/interpreter/interpreter.hpp"
#include "verify/proof/suspect.hpp"

namespace phasecl::verifier {

/// A launch in which the interpreter saw a suspected fault.
struct Replay {
  Launch launch;
  std::map<Cell, ir::Number> data;  // the elements that z3 chose
  const char* other_data;           // what the rest hold, if not zero
  SeenFault seen;
  bool is_swapped;  // `seen.event` is the suspect's second access
};

/// Asks z3 for a small launch with the fault, and runs it. On the optional budget it asks once.
std::optional<Replay> replay(const Summary& summary, const Suspect& suspect,
                             logic::Budget budget = logic::Budget::full);

}  // namespace phasecl::verifier
