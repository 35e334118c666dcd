#pragma once

#include <map>
#include <set>

#include "verify/summary/summary.hpp"

namespace phasecl::verifier {

/// An unrolled host loop makes many claims that differ only by a constant, such as `i + 7 < n` and
/// `i + 8 < n`. This settles each such family by bisection.
class Claims {
 public:
  explicit Claims(const Summary& summary) : summary_(summary) {}

  /// Announces a claim that will be asked about.
  void expect(Term guard, Term goal);

  /// `goal`, less the conjuncts that their families show.
  Term unproved_part(Term guard, Term goal);

  /// Whether it is proved within the optional budget.
  bool holds(Term guard, Term goal);

 private:
  struct Family {
    std::set<Int> constants;
    std::optional<Int> least_proved;
  };

  /// The family of a conjunct `terms + constant >= 0`, if it has many members.
  const Family* family_of(Term guard, Term conjunct);

  const Summary& summary_;
  std::map<std::pair<Term, Term>, Family> families_;
};

}  // namespace phasecl::verifier
