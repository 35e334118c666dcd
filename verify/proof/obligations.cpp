#include <map>

#include "verify/proof/suspect.hpp"
#include "verify/summary/claims.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

// An unrolled host loop repeats one line's fault many times.
constexpr int suspects_for_each_line = 6;

FaultKind kind_of(Obligation::Cause cause) {
  switch (cause) {
    case Obligation::Cause::subscript:
    case Obligation::Cause::lane: return FaultKind::bounds;
    case Obligation::Cause::zero_divisor:
    case Obligation::Cause::lowest_by_minus_one: return FaultKind::division;
    default: return FaultKind::overflow;
  }
}

}  // namespace

void check_obligations(const Summary& summary, Suspects& suspects, Budget budget) {
  Claims claims(summary);
  for (const Obligation& obligation : summary.obligations)
    claims.expect(obligation.path.guard, obligation.goal);
  std::map<std::pair<int, FaultKind>, int> suspects_at;
  for (const Obligation& obligation : summary.obligations) {
    const FaultKind kind = kind_of(obligation.cause);
    int& on_this_line = suspects_at[{obligation.stmt->where.line, kind}];
    if (on_this_line >= suspects_for_each_line || suspects.size() >= fault_limit) continue;
    const Term guard = obligation.path.guard;
    const Term formula = !implies(guard, claims.unproved_part(guard, obligation.goal));
    const Answer answer = summary.solver.check(summary.theory, formula, budget);
    if (answer == Answer::impossible) continue;
    suspects.push_back({kind, formula, answer, &obligation});
    ++on_this_line;
  }
}

}  // namespace phasecl::verifier
