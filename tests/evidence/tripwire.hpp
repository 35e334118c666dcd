#pragma once

#include <optional>

#include "tests/evidence/judge.hpp"
#include "tests/evidence/random/dice.hpp"

namespace evidence {

/// Runs a safe kernel up to a random statement, notes every integer that one item can name there,
/// and adds a division by zero that happens in just that state. Only a prover that wrongly rules
/// the state out can prove the result. Gives nothing if the statement was not reached.
std::optional<phasecl::ir::Kernel> with_tripwire(const Trial& trial, Dice& dice);

}  // namespace evidence
