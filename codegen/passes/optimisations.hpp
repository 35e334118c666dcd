#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/summary/summary.hpp"

// Passes that use what the proof knows. Each gives nothing if it finds nothing to do.
namespace phasecl::codegen {

struct Improved {
  ir::Kernel kernel;
  std::vector<std::string> notes;
};

/// Removes the comparisons that always come out one way, as in guards and `at_or`.
std::optional<Improved> drop_guards(const verifier::Summary& summary);

/// Makes Index arithmetic of the `int` and `unsigned` arithmetic on ids that never wraps.
std::optional<Improved> use_indices(const verifier::Summary& summary);

/// Turns a local buffer whose cells each belong to one item into a per-item variable or array.
std::optional<Improved> privatise(const verifier::Summary& summary);

/// Reads once, before a loop around phases, what a `let` in it reads from an `in` buffer each trip.
std::optional<Improved> hoist_loads(const verifier::Summary& summary);

/// In a launch of many short groups, has each work group run several in turn.
std::optional<Improved> join_groups(const verifier::Summary& summary);

/// Gives the buffers that a loop refills a second copy, where that saves a barrier on each trip.
std::optional<Improved> buffer_twice(const verifier::Summary& summary);

/// Lays local buffers that are never live together over each other.
std::optional<Improved> share_storage(const verifier::Summary& summary);

std::size_t local_bytes(const ir::Kernel& kernel);

}  // namespace phasecl::codegen
