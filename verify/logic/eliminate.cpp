#include "verify/logic/eliminate.hpp"

#include <utility>

#include "verify/logic/polynomials.hpp"

namespace phasecl::logic {
namespace {

constexpr int elimination_depth_limit = 30;

/// A term that is known not to be negative.
struct Slack {
  Term term;
  Terms atoms;
  bool is_size_rule;  // such as `size - height * width`, which is no bound on `width`
};
using Slacks = std::vector<Slack>;

void add_slacks(Term condition, bool is_guard, Slacks& slacks) {
  for (const Term known : conjuncts_of(condition)) {
    if (!compares_with_zero(known)) continue;
    const Term term = known->operands[0];
    const Slack slack{term, atoms_of(term), !is_guard && degree_of(term) > 1};
    slacks.push_back(slack);
    if (known->kind == Kind::is_zero) slacks.emplace_back(slack).term = -term;
    // `ceil_div(width, 16) >= 1` is a bound on the width.
    const Term atom = slack.atoms[0];
    if (atom->kind == Kind::quotient && atom->operands[1].value() > 0 && (atom - term).value()) {
      add_slacks(at_most((atom - term) * atom->operands[1], atom->operands[0]), is_guard, slacks);
    }
  }
}

/// The sign that a polynomial has when all its atoms are far from zero.
int likely_sign(Term polynomial) {
  const Linear sum(polynomial);
  if (sum.parts.empty()) return sum.constant < 0 ? -1 : 1;
  const auto [part, factor] = leading_part(polynomial);
  return (factor < 0) == (part->range.high <= 0) ? 1 : -1;
}

class Eliminator {
 public:
  Eliminator(Slacks slacks, int& steps_left)
      : slacks_(std::move(slacks)), steps_left_(steps_left) {}

  bool shows(Term condition) {
    const Terms& parts = condition->operands;
    const auto is_shown = [&](Term part) { return shows(part); };
    switch (condition->kind) {
      case Kind::non_negative: return is_natural(parts[0]);
      case Kind::is_zero: return is_natural(parts[0]) && is_natural(-parts[0]);
      case Kind::all: return std::all_of(parts.begin(), parts.end(), is_shown);
      case Kind::any: return std::any_of(parts.begin(), parts.end(), is_shown);
      case Kind::negation: return rules_out(parts[0]);
      default: return condition.is_true();
    }
  }

 private:
  /// Of an equality or a conjunction, whose negations have no other form.
  bool rules_out(Term condition) {
    const Terms& parts = condition->operands;
    if (condition->kind == Kind::is_zero) return shows(below(parts[0], 0) || below(0, parts[0]));
    return std::any_of(parts.begin(), parts.end(), [&](Term part) { return shows(!part); });
  }

  bool is_natural(Term polynomial) {
    if (polynomial->range.low >= 0) return true;
    // A question that is still open counts as failed, so no proof rests on itself.
    const auto [answer, is_new] = answers_.try_emplace(polynomial, false);
    if (!is_new || polynomial->range.high < 0) return answer->second;
    if (--steps_left_ < 0 || depth_ >= elimination_depth_limit) return false;
    ++depth_;
    answer->second = has_natural_factors(polynomial) || eliminate_newest(polynomial);
    --depth_;
    return answer->second;
  }

  /// A length such as `height - kernel + 1` is lost once a product with it is multiplied out.
  bool has_natural_factors(Term polynomial) {
    if (degree_of(polynomial) < 2) return false;
    const Terms own = atoms_of(polynomial);
    return std::any_of(slacks_.begin(), slacks_.end(), [&](const Slack& slack) {
      if (slack.is_size_rule || slack.atoms.size() < 2 ||
          !std::includes(own.begin(), own.end(), slack.atoms.begin(), slack.atoms.end(),
                         std::greater()))
        return false;
      const auto [quotient, rest] = long_division(polynomial, slack.term + 1);
      return rest->range.low >= 0 && is_natural(quotient);
    });
  }

  /// Ids, counters and data are newer than the sizes that bound them.
  bool eliminate_newest(Term polynomial) {
    for (const Term atom : atoms_of(polynomial)) {
      const Term slope = cofactor_of(polynomial, atom);
      const int likely = likely_sign(slope);
      const int sign = is_natural(slope * likely) ? likely : -likely;
      if (!is_natural(slope * sign)) continue;
      const Terms slacks = bounds_on(atom, sign, polynomial);
      return std::any_of(slacks.begin(), slacks.end(),
                         [&](Term slack) { return holds_at(polynomial, atom, slack, sign); }) ||
             holds_in_each_case(polynomial, atom);
    }
    return false;
  }

  /// Terms that are not negative, and bound the atom from below if `sign` is 1, or from above.
  Terms bounds_on(Term atom, int sign, Term polynomial) {
    Terms by_older = defining_slacks(atom);
    Terms by_newer;
    for (const auto& [term, atoms, is_size_rule] : slacks_) {
      if (std::find(atoms.begin(), atoms.end(), atom) == atoms.end() ||
          std::find(in_use_.begin(), in_use_.end(), term) != in_use_.end() ||
          (is_size_rule && !cofactor_of(term, atom).value())) {
        continue;
      }
      (atoms[0] == atom ? by_older : by_newer).push_back(term);
    }
    for (Terms* slacks : {&by_older, &by_newer}) {
      std::erase_if(*slacks, [&](Term s) { return likely_sign(cofactor_of(s, atom)) != sign; });
    }
    // Of `k < depth` and `k + i < depth`, the second also takes `i` away.
    const auto atoms_left = [&](Term slack) {
      return atoms_of(polynomial * cofactor_of(slack, atom) - slack * cofactor_of(polynomial, atom))
          .size();
    };
    std::stable_sort(by_older.begin(), by_older.end(),
                     [&](Term a, Term b) { return atoms_left(a) < atoms_left(b); });
    Int end = sign > 0 ? atom->range.low : atom->range.high;
    // A size that some id lies below.
    if (sign > 0 && end == 0 && !by_newer.empty() && is_natural(atom - 1)) end = 1;
    if (magnitude(end) < (is_about_widths(polynomial) && by_older.empty() ? infinity : two_to(24)))
      by_older.push_back((atom - end) * sign);
    by_older.insert(by_older.end(), by_newer.begin(), by_newer.end());
    return by_older;
  }

  Terms defining_slacks(Term atom) {
    if (atom->kind == Kind::minimum) return {atom->operands[0] - atom, atom->operands[1] - atom};
    if (atom->kind != Kind::quotient && atom->kind != Kind::residue) return {};
    const Term a = atom->operands[0];
    const Term b = atom->operands[1];
    if (!is_natural(b - 1)) return {};
    if (atom->kind == Kind::quotient) return {a - b * atom, b * atom + b - 1 - a};
    return {b - 1 + atom->constant - atom};
  }

  /// With `times >= 0`, `scale * polynomial` is at least itself less `times * slack`. The two are
  /// chosen to cancel the atom.
  bool holds_at(Term polynomial, Term atom, Term slack, int sign) {
    Term times = cofactor_of(polynomial, atom) * sign;
    Term scale = cofactor_of(slack, atom) * sign;
    const Int content = content_of(scale);
    const auto [ratio, rest] = long_division(times * content, scale);
    if (rest == Term(0) && is_natural(ratio)) {
      times = ratio;
      scale = content;
    }
    if (!is_natural(scale - 1)) return false;
    in_use_.push_back(slack);
    // A multiple of `scale` that is above `-scale` is not negative.
    const bool holds = shows(at_most(1 - scale, polynomial * scale - times * slack));
    in_use_.pop_back();
    return holds;
  }

  bool holds_in_each_case(Term polynomial, Term atom) {
    if (atom->kind != Kind::minimum && atom->kind != Kind::choice) return false;
    const Term first = atom->operands[atom->operands.size() - 2];
    const Term second = atom->operands.back();
    const Term is_first = atom->kind == Kind::choice ? atom->operands[0] : at_most(first, second);
    const auto holds_if = [&](Term condition, Term value) {
      Eliminator in_case(slacks_, steps_left_);
      in_case.depth_ = depth_;
      add_slacks(condition, true, in_case.slacks_);
      return shows(!condition) ||
             in_case.is_natural(polynomial + cofactor_of(polynomial, atom) * (value - atom));
    };
    return holds_if(is_first, first) && holds_if(!is_first, second);
  }

  Slacks slacks_;
  Terms in_use_;  // on the way to the present question
  std::map<Term, bool> answers_;
  int& steps_left_;
  int depth_ = 0;
};

/// The goal, and others that imply it: these compare with `height * width` in place of a size, or
/// of the limit on an Index.
Terms stronger_goals(Term goal, const Slacks& slacks) {
  if (goal->kind != Kind::non_negative) return {goal};
  const Term polynomial = goal->operands[0];
  Terms first;
  Terms later;
  for (const auto& [term, atoms, is_size_rule] : slacks) {
    for (const Term size : is_size_rule ? atoms : Terms()) {
      if (cofactor_of(term, size) != Term(1)) continue;
      // With room to spare, what overshoots the product by some rows still fits.
      const Int room = polynomial->constant / 2 / std::max<Int>(size->range.high, 1);
      (cofactor_of(polynomial, size) == Term(0) ? later : first)
          .push_back(at_most(term * std::max<Int>(room, 1), polynomial));
      break;
    }
  }
  later.insert(is_about_widths(polynomial) ? later.end() : later.begin(), goal);
  first.insert(first.end(), later.begin(), later.end());
  return first;
}

bool is_shown(Term goal, const Slacks& slacks, int steps_left) try {
  return Eliminator(slacks, steps_left).shows(goal);
} catch (const TooLarge&) {
  return false;
}

}  // namespace

bool contradicts_by_elimination(const Terms& conditions, const Terms& suspects, int steps) try {
  return std::any_of(suspects.begin(), suspects.end(), [&](Term suspect) {
    Slacks slacks;
    for (const Term condition : conditions) {
      if (condition == suspect) continue;
      add_slacks(condition, std::count(suspects.begin(), suspects.end(), condition) > 0, slacks);
    }
    const Terms goals = conjuncts_of(!suspect);
    return std::all_of(goals.begin(), goals.end(), [&](Term goal) {
      const Terms choices = stronger_goals(goal, slacks);
      return std::any_of(choices.begin(), choices.end(),
                         [&](Term choice) { return is_shown(choice, slacks, steps); });
    });
  });
} catch (const TooLarge&) {
  return false;  // our own products grew too large, not the kernel's
}

}  // namespace phasecl::logic
