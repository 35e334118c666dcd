#pragma once

#include <vector>

#include <phasecl/report.hpp>

#include "verify/summary/summary.hpp"

namespace phasecl::verifier {

struct Proof {
  Verdict verdict = Verdict::proved;
  std::vector<Fault> faults{};
  std::vector<ir::Requirement> added_requirements{};  // that keep atomic counters from wrapping
};

/// Proves that a kernel has no fault under the language's rule, or finds and replays its faults.
Proof prove(Summary& summary);

/// What every launch is checked for.
std::vector<std::string> assumptions_of(const ir::Kernel& kernel);

/// What the proof leaves to the user or takes on trust.
std::vector<std::string> not_proved_in(const ir::Kernel& kernel);

}  // namespace phasecl::verifier
