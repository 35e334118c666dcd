// Comparisons, connectives and choices.
#include "verify/logic/term.hpp"

namespace phasecl::logic {
namespace {

Term condition_node(Kind kind, Terms operands) {
  return Pool::intern({.kind = kind, .operands = std::move(operands), .range = {0, 1}});
}

/// Any other term of 0 or 1, as a condition.
Term as_condition(Term term) {
  return term.is_condition() || term.value() ? term : at_most(1, term);
}

/// A test of a sum whose one part is a condition is that condition, or its negation.
template <class Test>
std::optional<Term> test_of_condition(const Linear& sum, Test test) {
  if (sum.parts.size() != 1 || !sum.parts[0].first.is_condition()) return std::nullopt;
  const auto [condition, factor] = sum.parts[0];
  return choice(condition, test(sum.constant + factor) ? 1 : 0, test(sum.constant) ? 1 : 0);
}

Term divided(Linear sum, Int divisor) {
  sum.constant = divisor > 0 ? floor_div(sum.constant, divisor) : sum.constant / divisor;
  for (auto& [part, factor] : sum.parts) factor /= divisor;
  return sum.term();
}

Term connective(Kind kind, const Terms& conditions) {
  const Int neutral = kind == Kind::all ? 1 : 0;
  Terms operands;
  for (const Term given : conditions) {
    const Term condition = as_condition(given);
    if (condition->kind == kind) {
      operands.insert(operands.end(), condition->operands.begin(), condition->operands.end());
    } else if (!condition.value()) {
      operands.push_back(condition);
    } else if (condition.value() != neutral) {
      return condition;
    }
  }
  std::sort(operands.begin(), operands.end());
  operands.erase(std::unique(operands.begin(), operands.end()), operands.end());
  if (operands.size() <= 1) return operands.empty() ? Term(neutral) : operands[0];
  return condition_node(kind, std::move(operands));
}

/// Whether the conjuncts alone show `condition`, as `n - i >= 1` shows `n - i >= 0`.
bool follows(const Terms& conjuncts, Term condition) {
  return std::any_of(conjuncts.begin(), conjuncts.end(), [&](Term known) {
    return known == condition ||
           (known->kind == Kind::non_negative && condition->kind == Kind::non_negative &&
            (condition->operands[0] - known->operands[0])->range.low >= 0);
  });
}

}  // namespace

Term at_most(Term a, Term b) {
  const Term slack = b - a;
  if (slack->range.low >= 0 || slack->range.high < 0) return slack->range.low >= 0 ? 1 : 0;
  const Linear sum(slack);
  if (const auto plain = test_of_condition(sum, [](Int v) { return v >= 0; })) return *plain;
  return condition_node(Kind::non_negative, {divided(sum, sum.common_factor())});
}

Term below(Term a, Term b) { return at_most(a + 1, b); }

Term equal(Term a, Term b) {
  const Term difference = a - b;
  if (difference.value()) return difference.value() == 0 ? 1 : 0;
  const Linear sum(difference);
  const Int common = sum.common_factor();
  if (!difference->range.contains({0, 0}) || sum.constant % common != 0) return 0;
  if (const auto plain = test_of_condition(sum, [](Int v) { return v == 0; })) return *plain;
  return condition_node(Kind::is_zero, {divided(sum, sum.parts[0].second > 0 ? common : -common)});
}

Term within(Term a, Range range) {
  if (range.contains(a->range)) return 1;
  return (range.low > -infinity ? at_most(range.low, a) : 1) &&
         (range.high < infinity ? at_most(a, range.high) : 1);
}

Term operator!(Term condition) {
  condition = as_condition(condition);
  if (condition.value()) return condition.is_false() ? 1 : 0;
  if (condition->kind == Kind::negation) return condition->operands[0];
  if (condition->kind == Kind::non_negative) return below(condition->operands[0], 0);
  if (condition->kind != Kind::any) return condition_node(Kind::negation, {condition});
  Terms negated;
  for (const Term operand : condition->operands) negated.push_back(!operand);
  return all(negated);
}

Term all(const Terms& conditions) { return connective(Kind::all, conditions); }
Term any(const Terms& conditions) { return connective(Kind::any, conditions); }
Term operator&&(Term a, Term b) { return all({a, b}); }
Term operator||(Term a, Term b) { return any({a, b}); }

Term implies(Term a, Term b) {
  const Terms known = conjuncts_of(a);
  Terms open = conjuncts_of(b);
  std::erase_if(open, [&](Term condition) { return follows(known, condition); });
  return !a || all(open);
}

Terms conjuncts_of(Term condition) {
  if (condition.is_true()) return {};
  return condition->kind == Kind::all ? condition->operands : Terms{as_condition(condition)};
}

Term minimum(Term a, Term b) {
  const Range difference = (b - a)->range;
  if (difference.low >= 0) return a;
  if (difference.high <= 0) return b;
  return Pool::intern(
      {.kind = Kind::minimum,
       .operands = {std::min(a, b), std::max(a, b)},
       .range = {std::min(a->range.low, b->range.low), std::min(a->range.high, b->range.high)}});
}

Term maximum(Term a, Term b) { return -minimum(-a, -b); }

Term choice(Term condition, Term then, Term otherwise) {
  condition = as_condition(condition);
  if (condition.value()) return condition.is_false() ? otherwise : then;
  if (then == otherwise) return then;
  if (then.is_false() && otherwise.is_true()) return !condition;
  if (then.is_condition() || otherwise.is_condition()) {
    if (Range{0, 1}.contains(hull(then->range, otherwise->range))) {
      return (condition && then) || (!condition && otherwise);
    }
  }
  if (then.is_true() && otherwise.is_false()) return condition;
  return Pool::intern(
      {.kind = Kind::choice,
       .operands = {condition, then, otherwise},
       .range = hull(range_given(then, condition), range_given(otherwise, !condition))});
}

Range range_given(Term term, Term condition) {
  Range range = term->range;
  if (term.value()) return range;
  for (const Term known : conjuncts_of(condition)) {
    if (!compares_with_zero(known)) continue;
    // With `slack >= 0`, the term is at least `term - slack` and at most `term + slack`.
    const Term slack = known->operands[0];
    if ((slack->unknown_bits & term->unknown_bits) == 0 && term->unknown_bits != 0) continue;
    const Range lower = (term - slack)->range;
    const Range upper = (term + slack)->range;
    range = meet(range,
                 known->kind == Kind::is_zero ? meet(lower, upper) : Range{lower.low, upper.high});
  }
  return range.low <= range.high ? range : term->range;
}

}  // namespace phasecl::logic
