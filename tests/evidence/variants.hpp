#pragma once

#include <string>
#include <vector>

#include "ir/kernel.hpp"

namespace evidence {

/// A kernel with one thing changed.
struct Variant {
  std::string change;
  phasecl::ir::Kernel kernel;
};

/// The kernel with each mistake that people make, at each place where it can be made: two phases
/// as one, a phase, a guard or a requirement left out, `<=` for `<`, a subscript off by one, a
/// plain update for an atomic, the group's id forgotten. Most of these are faulty.
std::vector<Variant> twins_of(const phasecl::ir::Kernel& kernel);

/// A lowered kernel with each barrier deleted, and with each fence narrowed.
std::vector<Variant> barrier_mutants_of(const phasecl::ir::Kernel& lowered);

/// The kernel with each statement left out, each branch replaced by an arm, and each operation by
/// an operand.
std::vector<Variant> simpler_kernels(const phasecl::ir::Kernel& kernel);

}  // namespace evidence
