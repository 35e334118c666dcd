#pragma once

#include <functional>
#include <span>

#include "verify/logic/evaluator.hpp"

// Group sizes and local extents are constants, so many questions are settled by trying each item.
namespace phasecl::logic {

/// The unknowns in `terms` that have few enough values to try.
Terms small_unknowns(const Terms& terms);

/// How many combinations of values `unknowns` have.
Int combinations(const Terms& unknowns);

/// Whether `unknowns` alone determine `term`.
bool determined_by(Term term, const Terms& unknowns);

/// Whether z3 would see all of these as they are: sums and comparisons, without division or bits.
bool are_linear(const Terms& terms);

/// Gives `visit` the values of `terms` for each combination, until it returns false.
using RowVisitor = std::function<bool(std::span<const Int> unknowns, std::span<const Int> values)>;
void enumerate(const Terms& unknowns, const Terms& terms, const RowVisitor& visit);

/// A sum of the term's small unknowns that always equals it, or else the term.
Term as_linear(Term term);

}  // namespace phasecl::logic
