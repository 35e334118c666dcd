#pragma once

#include <map>
#include <set>

#include "verify/logic/term.hpp"

namespace phasecl::logic {

/// A kernel's unknowns and functions, and what is known of them.
class Theory {
 public:
  /// A new function of `parameters`, which are unknowns, applied to them.
  Term fresh(Range range, Terms parameters = {}) {
    return apply(++functions_, range, std::move(parameters));
  }

  /// `fact` holds of every application of the function that `fresh` gave as `function`.
  void state(Term function, Term fact);

  /// `fact` holds of any application of `first` with any of `second`, whose parameters it names by
  /// their twins.
  void state(Term first, Term second, Term fact);

  /// A condition on the arguments. A limit is one that matters only to whether a product fits.
  void assume(Term condition);
  void assume_limit(Term condition) { limits_.push_back(condition); }

  /// `formula`'s conjuncts, then the facts and assumptions that bear on them, or all assumptions.
  Terms complete(Term formula, bool with_all_assumptions) const;

 private:
  struct Fact {
    Term function;
    Term condition;
  };
  struct PairFact {
    Term first;
    Term second;
    Term condition;
  };
  struct Assumption {
    Term condition;
    Terms unknowns;
  };

  Term instance_for(Term application) const;
  Term instance_for(Term first, Term second) const;

  int functions_ = 0;
  std::map<int, Fact> facts_;
  std::map<std::pair<int, int>, PairFact> pair_facts_;
  std::set<int> paired_functions_;
  std::vector<Assumption> assumptions_;
  Terms limits_;
};

}  // namespace phasecl::logic
