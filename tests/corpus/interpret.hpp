#pragma once

#include <string>
#include <vector>

#include "tests/corpus/problem.hpp"
#include "verify/interpreter/interpreter.hpp"

namespace corpus {

/// The bytes of each operand after a launch.
using Results = std::vector<Bytes>;

/// The launch refers to the kernel and the problem, which must outlive it.
phasecl::verifier::Launch launch_of(const phasecl::ir::Kernel& kernel, const Problem& problem);

Results results_of(const phasecl::ir::Kernel& kernel, const Problem& problem,
                   const phasecl::verifier::Outcome& outcome);

/// Where the results first differ from the host reference; empty if nowhere.
std::string first_error(const phasecl::ir::Kernel& kernel, const Problem& problem,
                        const Results& results);

/// The first fault, or why the run did not finish; empty if all went well.
std::string first_fault(const phasecl::ir::Kernel& kernel,
                        const phasecl::verifier::Outcome& outcome);

}  // namespace corpus
