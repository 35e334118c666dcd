#include "verify/logic/theory.hpp"

#include <utility>

#include "verify/logic/polynomials.hpp"

namespace phasecl::logic {
namespace {

// Facts speak of other applications, whose facts speak of more.
constexpr std::size_t completion_limit = 2000;
constexpr std::size_t pairing_limit = 16;

bool has_widths(Term formula) {
  bool found = false;
  Seen seen;
  for_each_subterm(formula, seen, [&](Term term) { found = found || is_about_widths(term); });
  return found;
}

/// Whether a condition such as `size == height * width` can be met by the choice of a size alone,
/// short of the limit on sizes, and no other condition has that size.
bool only_sets_a_size(Term condition, const Terms& conditions) {
  if (!compares_with_zero(condition)) return false;
  const Term slack = condition->operands[0];
  const Terms atoms = atoms_of(slack);
  return std::any_of(atoms.begin(), atoms.end(), [&](Term size) {
    const Int sign = cofactor_of(slack, size).value().value_or(0);
    if (!size.is_unknown() || !size->range.contains({0, two_to(30)}) || magnitude(sign) != 1)
      return false;
    const bool can_be_met =
        condition->kind == Kind::is_zero ? (size - slack * sign)->range.low >= 0 : sign > 0;
    return can_be_met && std::count_if(conditions.begin(), conditions.end(),
                                       [&](Term other) { return mentions(other, size); }) == 1;
  });
}

}  // namespace

void Theory::state(Term function, Term fact) {
  if (function.value() || fact.is_true()) return;
  const auto [known, is_new] = facts_.try_emplace(function->function, Fact{function, fact});
  if (!is_new) known->second.condition = known->second.condition && fact;
}

void Theory::state(Term first, Term second, Term fact) {
  if (first.value() || second.value()) return;
  pair_facts_.insert_or_assign({first->function, second->function}, PairFact{first, second, fact});
  paired_functions_.insert({first->function, second->function});
}

void Theory::assume(Term condition) {
  for (const Term conjunct : conjuncts_of(condition)) {
    assumptions_.push_back({conjunct, unknowns_of({conjunct})});
  }
}

Term Theory::instance_for(Term application) const {
  const auto found = facts_.find(std::abs(application->function));
  if (found == facts_.end()) return 1;
  const auto& [function, fact] = found->second;
  if (application == function) return fact;
  Substitution instance;
  if (application.is_unknown()) instance.set(function, application);
  for (std::size_t k = 0; k < function->operands.size(); ++k) {
    instance.set(function->operands[k], application->operands[k]);
  }
  return !instance.in_range() || instance(fact);
}

Term Theory::instance_for(Term first, Term second) const {
  const auto found = pair_facts_.find({first->function, second->function});
  if (found == pair_facts_.end()) return 1;
  const PairFact& fact = found->second;
  Substitution instance;
  for (std::size_t k = 0; k < first->operands.size(); ++k) {
    instance.set(fact.first->operands[k], first->operands[k]);
  }
  for (std::size_t k = 0; k < second->operands.size(); ++k) {
    instance.set(twin(fact.second->operands[k]), second->operands[k]);
  }
  return !instance.in_range() || instance(fact.condition);
}

Terms Theory::complete(Term formula, bool with_all_assumptions) const {
  Terms conditions = conjuncts_of(formula);
  const std::ptrdiff_t own = std::ssize(conditions);
  std::vector<Assumption> unused = assumptions_;
  std::set<Term> unknowns;
  Seen seen;
  Terms paired;
  const bool must_fit = formula->has_products && has_widths(formula);
  if (must_fit || (with_all_assumptions && formula->has_products)) {
    for (const Term limit : limits_) unused.push_back({limit, unknowns_of({limit})});
  }
  const auto add = [&](Term fact) {
    if (!fact.is_true()) conditions.push_back(fact);
  };
  const auto learn = [&](Term term) {
    if (term.is_unknown()) unknowns.insert(term);
    if (term->kind == Kind::apply && conditions.size() < completion_limit) {
      add(instance_for(term));
      if (paired_functions_.contains(term->function) && paired.size() < pairing_limit) {
        for (const Term other : paired) add(instance_for(term, other) && instance_for(other, term));
        paired.push_back(term);
      }
    }
  };
  const auto adopt_if_relevant = [&](const Assumption& assumption) {
    const bool is_relevant = with_all_assumptions || assumption.unknowns.empty() ||
                             std::any_of(assumption.unknowns.begin(), assumption.unknowns.end(),
                                         [&](Term unknown) { return unknowns.contains(unknown); });
    if (is_relevant) conditions.push_back(assumption.condition);
    return is_relevant;
  };
  std::size_t next = 0;
  do {
    while (next < conditions.size()) for_each_subterm(conditions[next++], seen, learn);
    std::erase_if(unused, adopt_if_relevant);
  } while (next < conditions.size());
  // Their products would slow z3 down, and settle nothing.
  for (bool may_drop = !must_fit && !with_all_assumptions && all(conditions)->has_products;
       may_drop;) {
    const auto idle = std::find_if(conditions.begin() + own, conditions.end(), [&](Term condition) {
      return only_sets_a_size(condition, conditions);
    });
    may_drop = idle != conditions.end();
    if (may_drop) conditions.erase(idle);
  }
  return conditions;
}

}  // namespace phasecl::logic
