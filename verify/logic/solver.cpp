#include "verify/logic/solver.hpp"

#include "verify/logic/eliminate.hpp"
#include "verify/logic/enumerate.hpp"
#include "verify/logic/lemmas.hpp"
#include "verify/logic/z3_search.hpp"

namespace phasecl::logic {
namespace {

// After this many questions have used up the full budget, the rest get the small one.
constexpr int hard_question_limit = 2;
constexpr int shrinking_rounds = 16;
constexpr int quick_moves = 128;
constexpr int patient_moves = 4096;
// At first, only what is quicker than asking z3 is worth a try.
constexpr std::ptrdiff_t quick_suspects = 2;
constexpr int quick_steps = 16;
constexpr int patient_steps = 100;
constexpr Int linear_row_limit = 1 << 10;
constexpr Int row_limit = 1 << 18;

/// `impossible` if no combination of the small unknowns lets `formula` hold, `possible` if one
/// makes it hold.
Answer by_enumeration(Term formula) {
  const Terms unknowns = small_unknowns({formula});
  const Int rows = combinations(unknowns);
  if (rows > row_limit || (rows > linear_row_limit && are_linear({formula})))
    return Answer::undecided;
  Int first = 0;
  enumerate(unknowns, {formula}, [&](auto, auto value) { return (first = value[0]) == 0; });
  return first == 0 ? Answer::impossible : first == 1 ? Answer::possible : Answer::undecided;
}

}  // namespace

Solver::Solver() = default;
Solver::~Solver() = default;

Translator& Solver::translator() {
  if (!translator_) translator_ = std::make_unique<Translator>();
  return *translator_;
}

Answer Solver::check(const Theory& theory, Term formula, Budget budget) {
  if (formula.is_false()) return Answer::impossible;
  const Terms conditions = theory.complete(formula, false);
  const Term whole = all(conditions);
  const auto [known, is_new] = answers_.try_emplace({whole, budget}, Answer::undecided);
  Answer& answer = known->second;
  if (!is_new) return answer;
  answer = by_enumeration(whole);
  if (answer != Answer::undecided) return answer;
  if (find_example(whole, quick_moves)) return answer = Answer::possible;
  if (budget == Budget::none) return answer;
  Terms suspects = conjuncts_of(formula);
  std::reverse(suspects.begin(), suspects.end());  // the goal is newer than the guards
  const Terms newest(suspects.begin(),
                     suspects.begin() + std::min(std::ssize(suspects), quick_suspects));
  if (contradicts_by_elimination(conditions, newest, quick_steps))
    return answer = Answer::impossible;
  if (formula->has_products && is_ruled_out_by_algebra(suspects, conditions))
    return answer = Answer::impossible;
  return answer = by_z3(conditions, budget);
}

bool Solver::is_ruled_out_by_algebra(Terms suspects, const Terms& conditions) try {
  std::erase_if(suspects, [](Term condition) { return !condition->has_products; });
  Terms by_rows = row_lemmas(suspects);
  by_rows.insert(by_rows.end(), conditions.begin(), conditions.end());
  return Search(translator(), by_rows, Budget::optional, Arithmetic::older, Products::unrelated)
                 .run(1, 1) == Answer::impossible ||
         contradicts_by_elimination(conditions, suspects, patient_steps);
} catch (const TooLarge&) {
  return false;  // our own products grew too large, not the kernel's
}

Answer Solver::by_z3(const Terms& conditions, Budget budget) {
  Search quick(translator(), conditions, Budget::optional, Arithmetic::older);
  Answer answer = quick.run();
  const bool is_settled =
      answer == Answer::impossible || (answer == Answer::possible && quick.is_exact());
  if (is_settled || budget == Budget::optional || hard_questions_ >= hard_question_limit)
    return answer;

  const auto retry = [&](const Terms& formulas, Budget steps, Arithmetic arithmetic) {
    return Search(translator(), formulas, steps, arithmetic).run();
  };
  if (answer == Answer::undecided) answer = retry(conditions, Budget::optional, Arithmetic::newer);
  Terms wider = conditions;
  for (const Term lemma : scaled_inequalities(conditions, quick.subterms())) wider.push_back(lemma);
  for (const Term lemma : product_comparisons(conditions)) wider.push_back(lemma);
  for (const Arithmetic arithmetic : {Arithmetic::older, Arithmetic::newer}) {
    if (answer == Answer::impossible || wider.size() == conditions.size()) break;
    const Answer with_more_lemmas = retry(wider, Budget::optional, arithmetic);
    if (with_more_lemmas != Answer::undecided) return with_more_lemmas;
  }
  for (const Arithmetic arithmetic : {Arithmetic::older, Arithmetic::newer}) {
    if (answer == Answer::undecided) answer = retry(conditions, budget, arithmetic);
  }
  if (answer == Answer::undecided) ++hard_questions_;
  return answer;
}

bool Solver::proves(const Theory& theory, Term given, Term goal, Budget budget) {
  const Term claim = implies(given, goal);
  return claim.is_true() || check(theory, !claim, budget) == Answer::impossible;
}

std::optional<Model> Solver::find(const Theory& theory, Term formula, const Terms& preferably_small,
                                  Budget budget) {
  const Terms conditions = theory.complete(formula, true);
  Search search(translator(), conditions, budget, Arithmetic::older);
  // Small values first: among them, a search for exact products soon ends.
  std::optional<Model> model;
  Term limits = 0;
  const auto small_to = [&](int bits) {
    Terms small;
    for (const Term term : preferably_small)
      small.push_back(within(term, {-two_to(bits), two_to(bits)}));
    return all(small);
  };
  Answer answer = Answer::undecided;
  for (const int bits : {3, 7, 11, 16, 32, 100}) {
    answer = search.run(small_to(bits));
    if (answer != Answer::possible) continue;
    model = search.model();
    if (!search.is_exact()) continue;
    limits = small_to(bits);
    break;
  }
  if (limits.is_false()) {
    if (answer == Answer::impossible) return model;
    const auto example = find_example(all(conditions) && small_to(11), patient_moves);
    return example ? example : model;
  }
  for (const Term term : preferably_small) {
    Int best = magnitude(model->value_of(term));
    for (Int too_small = -1; best - too_small > 1;) {
      const Int trial = std::min((best + too_small) / 2, 2 * too_small + 2 + best / 1024);
      if (search.run(limits && within(term, {-trial, trial}), shrinking_rounds) ==
              Answer::possible &&
          search.is_exact()) {
        model = search.model();
        best = magnitude(model->value_of(term));
      } else {
        too_small = trial;
      }
    }
    limits = limits && within(term, {-best, best});
  }
  return model;
}

}  // namespace phasecl::logic
