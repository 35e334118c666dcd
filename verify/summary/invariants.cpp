#include <set>

#include "verify/summary/recurrence.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr std::size_t bound_limit = 6;
constexpr std::size_t related_variable_limit = 4;
constexpr std::size_t guess_limit = 200;

struct Guess {
  Invariant claim;
  Carried* unwraps = nullptr;
};

/// The fixed sides of the comparisons that one trip makes with something that changes.
struct Bounds {
  std::set<Term> upper;
  std::set<Term> lower;
};

Bounds bounds_in(const Trial& trial) {
  Bounds bounds;
  const auto note = [&](Term slack) {
    const Linear sum(slack);
    Linear fixed(sum.constant);
    Int direction = 0;
    for (const auto& [part, factor] : sum.parts) {
      if (trial.is_invariant(part)) {
        fixed.add(part, factor);
      } else {
        direction += factor;
      }
    }
    if (direction < 0 && bounds.upper.size() < bound_limit) bounds.upper.insert(fixed.term());
    if (direction > 0 && bounds.lower.size() < bound_limit) bounds.lower.insert(-fixed.term());
  };
  const auto visit = [&](Term term) {
    if (term->kind == Kind::non_negative || term->kind == Kind::is_zero) note(term->operands[0]);
    if (term->kind == Kind::is_zero) note(-term->operands[0]);
    if (term->kind == Kind::residue && !term->operands[1].value())
      note(term->operands[1] - 1 - term);
    if (term->kind != Kind::minimum) return;
    note(term->operands[0] - term->operands[1]);
    note(term->operands[1] - term->operands[0]);
  };
  Seen seen;
  for_each_subterm(trial.continues, seen, visit);
  for (const Carried& variable : trial.variables) {
    if (variable.steers) for_each_subterm(variable.next, seen, visit);
  }
  return bounds;
}

/// How much one trip may add, were there no wrapping.
Range change_in(Term next, Term now, int depth = 8) {
  if (depth > 0 && next->kind == Kind::choice) {
    return hull(change_in(next->operands[1], now, depth - 1),
                change_in(next->operands[2], now, depth - 1));
  }
  if (next->kind == Kind::residue && next->range == now->range)
    return change_in(next->operands[0], now, depth);
  for (const auto& [part, factor] : Linear(next).parts) {
    if (depth > 0 && factor == 1 && part != next && part != now && mentions(part, now)) {
      return change_in(part, now, depth - 1) + (next - part)->range;
    }
  }
  return (next - now)->range;
}

void guess_bounds(std::size_t k, Term start, const Bounds& bounds, std::vector<Guess>& guesses) {
  for (const Int slack : {0, 1}) {
    for (const Term bound : bounds.upper) {
      guesses.push_back(
          {[=](const Terms& v, Term) { return at_most(v[k], maximum(start, bound + slack)); }});
    }
    for (const Term bound : bounds.lower) {
      guesses.push_back(
          {[=](const Terms& v, Term) { return at_most(minimum(start, bound - slack), v[k]); }});
    }
  }
}

void guess_growth(std::size_t k, const Carried& variable, std::vector<Guess>& guesses) {
  const Term start = variable.start;
  const Range change = change_in(variable.next, variable.now);
  for (const Int rate : std::set<Int>{0, change.high}) {
    if (magnitude(rate) > two_to(41)) continue;
    guesses.push_back({[=](const Terms& v, Term t) { return at_most(v[k], start + t * rate); }});
  }
  for (const Int rate : std::set<Int>{0, change.low}) {
    if (magnitude(rate) > two_to(41)) continue;
    guesses.push_back({[=](const Terms& v, Term t) { return at_most(start + t * rate, v[k]); }});
  }
  for (const Int floor : {0, -1}) {
    guesses.push_back({[=](const Terms& v, Term) { return at_most(floor, v[k]); }});
  }
}

void guess_relations(std::size_t k, std::size_t m, const Trial& trial,
                     std::vector<Guess>& guesses) {
  const Term start = trial.variables[k].start;
  const Term other_start = trial.variables[m].start;
  for (const Int slack : {-1, 0, 1}) {
    guesses.push_back({[=](const Terms& v, Term) { return at_most(v[k], v[m] + slack); }});
  }
  guesses.push_back(
      {[=](const Terms& v, Term) { return at_most(v[k], maximum(start, other_start + 1)); }});
  if (k > m) return;
  guesses.push_back(
      {[=](const Terms& v, Term t) { return equal(v[k] + v[m], start + other_start + t); }});
  guesses.push_back(
      {[=](const Terms& v, Term t) { return at_most(v[k] + v[m], start + other_start + t); }});
}

std::vector<Guess> guesses_for(Trial& trial) {
  std::vector<Guess> guesses;
  std::vector<std::size_t> open;
  const Bounds bounds = bounds_in(trial);
  for (std::size_t k = 0; k < trial.variables.size() && guesses.size() < guess_limit; ++k) {
    Carried& variable = trial.variables[k];
    if (!variable.steers) continue;
    if (variable.closed_if_no_wrap) {
      guesses.push_back({[formula = variable.closed_if_no_wrap, type = range_of(variable.type)](
                             const Terms&, Term t) { return within(formula(t), type); },
                         &variable});
    }
    const bool tests_equality =
        trial.continues->kind == Kind::negation && mentions(trial.continues, variable.now);
    if (!variable.closed || tests_equality) guess_bounds(k, variable.start, bounds, guesses);
    if (variable.closed) continue;
    guess_growth(k, variable, guesses);
    if (open.size() < related_variable_limit) open.push_back(k);
  }
  for (const std::size_t k : open) {
    for (const std::size_t m : open) {
      if (k != m) guess_relations(k, m, trial, guesses);
    }
  }
  return guesses;
}

/// Whether it dropped any; if not, all are proved. Examples show most wrong guesses, and then one
/// question to z3 often does for all the rest.
bool drop_unproved(const Summary& summary, Term given, std::vector<Guess>& guesses,
                   const Terms& values, Term trip) {
  const auto has_example = [&](const Guess& guess) {
    return summary.solver.check(summary.theory, given && !guess.claim(values, trip),
                                Budget::none) == Answer::possible;
  };
  if (std::erase_if(guesses, has_example) > 0) return true;
  Terms claims;
  for (const Guess& guess : guesses) claims.push_back(guess.claim(values, trip));
  return !summary.proves(given, all(claims), Budget::optional) &&
         std::erase_if(guesses, [&](const Guess& guess) {
           return !summary.proves(given, guess.claim(values, trip), Budget::optional);
         }) > 0;
}

}  // namespace

std::vector<Invariant> find_invariants(const Summary& summary, Trial& trial) {
  std::vector<Guess> guesses = guesses_for(trial);
  Terms start;
  Terms now;
  Terms next;
  for (const Carried& variable : trial.variables) {
    start.push_back(variable.start);
    now.push_back(variable.now);
    next.push_back(variable.next);
  }
  std::erase_if(guesses,
                [&](const Guess& guess) { return guess.claim(now, trial.trip).is_true(); });
  while (drop_unproved(summary, trial.entry, guesses, start, 0)) {
  }
  // Each round drops what does not follow from the guesses left, until all do.
  for (bool is_settled = guesses.empty(); !is_settled;) {
    Terms known{trial.entry, trial.continues};
    std::set<const Carried*> unwrapped;
    for (const Guess& guess : guesses) {
      known.push_back(guess.claim(now, trial.trip));
      unwrapped.insert(guess.unwraps);
    }
    for (const Carried& v : trial.variables) {
      if (!v.steers && !mentions(trial.continues, v.now)) continue;
      const auto& formula = unwrapped.contains(&v) ? v.closed_if_no_wrap : v.closed;
      known.push_back(formula ? equal(v.now, formula(trial.trip))
                              : within(v.now, range_over_trips(v)));
    }
    const Term given = all(known);
    is_settled = !drop_unproved(summary, given, guesses, next, trial.trip + 1);
  }
  std::vector<Invariant> invariants;
  for (const Guess& guess : guesses) {
    invariants.push_back(guess.claim);
    if (guess.unwraps != nullptr) guess.unwraps->closed = guess.unwraps->closed_if_no_wrap;
  }
  return invariants;
}

}  // namespace phasecl::verifier
