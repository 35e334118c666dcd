#include "verify/logic/enumerate.hpp"

namespace phasecl::logic {
namespace {

constexpr Int small_unknown_limit = 4096;

bool all_subterms(const Terms& terms, const std::function<bool(Term)>& test) {
  bool passes = true;
  Seen seen;
  for (const Term term : terms) {
    for_each_subterm(term, seen, [&](Term part) { passes = passes && test(part); });
  }
  return passes;
}

}  // namespace

Terms small_unknowns(const Terms& terms) {
  // An unknown that only a function sees changes nothing that can be worked out.
  Terms unknowns;
  Seen seen;
  const std::function<void(Term)> collect = [&](Term term) {
    if (!seen.insert(&*term).second) return;
    if (term.is_unknown() && term->range.size() <= small_unknown_limit) unknowns.push_back(term);
    if (term->kind != Kind::apply)
      std::for_each(term->operands.begin(), term->operands.end(), collect);
  };
  std::for_each(terms.begin(), terms.end(), collect);
  std::sort(unknowns.begin(), unknowns.end());
  return unknowns;
}

Int combinations(const Terms& unknowns) {
  Int count = 1;
  for (const Term unknown : unknowns) count = saturating_product(count, unknown->range.size());
  return count;
}

bool determined_by(Term term, const Terms& unknowns) {
  return !term->has_functions && all_subterms({term}, [&](Term part) {
    return part->kind != Kind::apply ||
           std::find(unknowns.begin(), unknowns.end(), part) != unknowns.end();
  });
}

bool are_linear(const Terms& terms) {
  return all_subterms(
      terms, [](Term part) { return part->kind < Kind::product || part->kind > Kind::bit_xor; });
}

void enumerate(const Terms& unknowns, const Terms& terms, const RowVisitor& visit) {
  Evaluator evaluator(unknowns);
  std::vector<std::size_t> slots;
  for (const Term term : terms) slots.push_back(evaluator.slot_of(term));
  std::vector<Int> row(terms.size());
  for (;;) {
    evaluator.run();
    for (std::size_t k = 0; k < slots.size(); ++k) row[k] = evaluator.values[slots[k]];
    if (!visit({evaluator.values.data(), unknowns.size()}, row)) return;
    std::size_t digit = 0;
    for (; digit < unknowns.size() && evaluator.values[digit] == unknowns[digit]->range.high;
         ++digit) {
      evaluator.values[digit] = unknowns[digit]->range.low;
    }
    if (digit == unknowns.size()) return;
    ++evaluator.values[digit];
  }
}

Term as_linear(Term term) {
  const Terms unknowns = small_unknowns({term});
  if (are_linear({term}) || combinations(unknowns) > small_unknown_limit ||
      !determined_by(term, unknowns))
    return term;
  // Each unknown first moves while all others are at their lowest, which shows its slope.
  Int origin = undetermined;
  std::vector<Int> slopes;
  bool fits = true;
  enumerate(unknowns, {term}, [&](auto at, auto value) {
    if (origin == undetermined) origin = value[0];
    Int expected = origin;
    for (std::size_t k = 0; k < unknowns.size() && magnitude(value[0]) < two_to(64); ++k) {
      const Int steps = at[k] - unknowns[k]->range.low;
      if (steps != 0 && k == slopes.size()) slopes.push_back(value[0] - origin);
      if (steps != 0) expected += steps * slopes[k];
    }
    return fits = value[0] == expected && magnitude(value[0]) < two_to(64);
  });
  if (!fits) return term;
  Term sum = origin;
  for (std::size_t k = 0; k < slopes.size(); ++k)
    sum = sum + (unknowns[k] - unknowns[k]->range.low) * slopes[k];
  return sum;
}

}  // namespace phasecl::logic
