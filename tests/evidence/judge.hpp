#pragma once

#include <set>
#include <string>
#include <vector>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"
#include "tests/corpus/problem.hpp"

// Holds the prover and the passes against the interpreter.
namespace evidence {

struct Trial {
  phasecl::ir::Kernel kernel;
  std::vector<corpus::Problem> launches;
  bool order_matters = false;  // its output depends on the order of its atomics
};

struct Judgement {
  phasecl::Verdict verdict = phasecl::Verdict::unknown;
  std::string fault;             // the first that the interpreter saw in any launch
  std::string error;             // a wrong proof, or a form that faults or changes the output
  int forms = 0;                 // that were interpreted
  std::set<std::string> passes;  // that acted on any of them

  /// A refutation was replayed, so it counts even where the launches miss the fault.
  bool is_faulty() const { return !fault.empty() || verdict == phasecl::Verdict::refuted; }
};

Judgement judge(const Trial& trial);

/// Whether a launch shows a race in a barrier form when only its barriers order the items.
bool races_as_lowered(const phasecl::ir::Kernel& lowered,
                      const std::vector<corpus::Problem>& launches);

/// The first difference between the default device and the interpreter, in any form of a proved
/// kernel; empty if there is none.
std::string device_error(const Trial& trial);

}  // namespace evidence
