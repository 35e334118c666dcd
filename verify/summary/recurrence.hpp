#pragma once

#include <functional>
#include <vector>

#include "verify/summary/summary.hpp"

// What a loop does to the variables that it changes, found without annotations.
namespace phasecl::verifier {

/// One leaf of such a variable.
struct Carried {
  ir::SymbolId symbol;
  std::size_t leaf;
  ir::Scalar type;
  bool steers;  // it is worth z3's time
  Term start;
  Term now;   // an unknown: its value as some trip starts
  Term next;  // its value after that trip

  /// Its value as trip `t` starts, if that has a closed form.
  std::function<Term(Term t)> closed{};
  std::function<Term(Term t)> closed_if_no_wrap{};
};

/// One run of a loop's body from arbitrary values.
struct Trial {
  std::vector<Carried> variables;
  Term trip;
  Term entry;      // the guard before the loop
  Term continues;  // the test that lets the body run

  bool is_invariant(Term term) const;
};

/// A claim about the variables' values as trip `t` starts.
using Invariant = std::function<Term(const Terms& values, Term t)>;

/// Fills in `closed` for variables that step, double, halve, or cycle through a few values.
void find_closed_forms(Trial& trial);

/// Guesses bounds on the other variables, and keeps those that z3 proves by induction. Closed forms
/// that are proved not to wrap lose their wrap.
std::vector<Invariant> find_invariants(const Summary& summary, Trial& trial);

/// A range that holds on every trip, from the values that the variable is given.
Range range_over_trips(const Carried& variable);

}  // namespace phasecl::verifier
