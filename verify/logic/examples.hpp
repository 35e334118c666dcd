#pragma once

#include "verify/logic/term.hpp"

namespace phasecl::logic {

/// Values for a formula's unknowns and applications.
struct Model {
  struct Entry {
    Term term;
    std::vector<Int> operands;
    Int value;
  };
  std::vector<Entry> entries;

  /// With an entry for each unknown and application among `terms`.
  static Model of(const Terms& terms, const std::function<Int(Term)>& value);

  /// An unknown that the formula leaves free has the value nearest to zero.
  Int value_of(Term unknown) const;
};

/// Values for which `formula` holds, if a walk of so many `moves` from zero finds some. Many
/// questions are guesses that turn out wrong, and this shows that sooner than z3 can start.
std::optional<Model> find_example(Term formula, int moves);

}  // namespace phasecl::logic
