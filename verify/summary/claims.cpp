#include "verify/summary/claims.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr std::size_t least_family = 4;

Int constant_of(Term conjunct) { return Linear(conjunct->operands[0]).constant; }
Term terms_of(Term conjunct) { return conjunct->operands[0] - constant_of(conjunct); }

}  // namespace

void Claims::expect(Term guard, Term goal) {
  for (const Term conjunct : conjuncts_of(goal)) {
    if (conjunct->kind != Kind::non_negative) continue;
    families_[{guard, terms_of(conjunct)}].constants.insert(constant_of(conjunct));
  }
}

const Claims::Family* Claims::family_of(Term guard, Term conjunct) {
  if (conjunct->kind != Kind::non_negative) return nullptr;
  const Term terms = terms_of(conjunct);
  Family& family = families_[{guard, terms}];
  if (family.constants.size() < least_family) return nullptr;
  if (family.least_proved) return &family;
  const auto fails = [&](Int constant) {
    return !summary_.proves(guard, at_most(0, terms + constant), Budget::optional);
  };
  const std::vector<Int> constants(family.constants.begin(), family.constants.end());
  const auto first = fails(constants[0])
                         ? std::partition_point(constants.begin(), constants.end(), fails)
                         : constants.begin();
  family.least_proved = first == constants.end() ? infinity : *first;
  return &family;
}

Term Claims::unproved_part(Term guard, Term goal) {
  Terms open = conjuncts_of(goal);
  std::erase_if(open, [&](Term conjunct) {
    const Family* family = family_of(guard, conjunct);
    return family != nullptr && constant_of(conjunct) >= family->least_proved;
  });
  return all(open);
}

bool Claims::holds(Term guard, Term goal) {
  const Terms open = conjuncts_of(unproved_part(guard, goal));
  return std::none_of(open.begin(), open.end(),
                      [&](Term conjunct) { return family_of(guard, conjunct) != nullptr; }) &&
         summary_.proves(guard, all(open), Budget::optional);
}

}  // namespace phasecl::verifier
