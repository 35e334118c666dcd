#include <fmt/core.h>

#include "ir/print.hpp"
#include "ir/walk.hpp"
#include "verify/report/describe.hpp"
#include "verify/summary/arguments.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

/// Whether assuming `condition` removes the fault and still leaves launches that get there.
bool cures(const Summary& summary, const Obligation& obligation, Term condition) {
  const Term assumed = obligation.path.guard && condition;
  return summary.proves(assumed, obligation.goal, Budget::optional) &&
         summary.solver.check(summary.theory, assumed, Budget::optional) == Answer::possible;
}

std::string requirement_for_subscript(const Summary& summary, const Obligation& obligation) {
  const Term extent = obligation.subjects[1];
  for (const Term ceiling : ceilings_of(summary, obligation.subjects[0], obligation.path.guard)) {
    const ir::Expr needed = expression_for(summary, ceiling + 1);
    if (!needed || (extent.is_unknown() && mentions(ceiling, extent)) ||
        !cures(summary, obligation, below(ceiling, extent))) {
      continue;
    }
    const std::string have = ir::to_string(summary.kernel, expression_for(summary, extent));
    const std::string need = ir::to_string(summary.kernel, needed);
    return extent.value() ? need + " <= " + have : have + " >= " + need;
  }
  return "";
}

std::string requirement_for_sign(const Summary& summary, const Obligation& obligation) {
  for (const Term unknown : unknowns_of({obligation.goal})) {
    const ir::Expr name = expression_for(summary, unknown);
    for (const int least : {0, 1}) {
      if (name && cures(summary, obligation, at_most(least, unknown))) {
        return fmt::format("{} >= {}", ir::to_string(summary.kernel, name), least);
      }
    }
  }
  return "";
}

std::string cure_for(const Summary& summary, const Obligation& obligation) {
  using Cause = Obligation::Cause;
  std::string condition =
      obligation.cause == Cause::subscript ? requirement_for_subscript(summary, obligation) : "";
  if (condition.empty()) condition = requirement_for_sign(summary, obligation);
  const std::string start =
      condition.empty() ? "To cure it,"
                        : "If callers can promise it, write g.require(" + condition + "); or else";
  switch (obligation.cause) {
    case Cause::subscript:
      return start +
             (obligation.writes
                  ? " guard the access with when(...), on both sides if the subscript can be "
                    "negative."
                  : " read with at_or, clamp the subscript, or guard the access with when(...).");
    case Cause::lane: return start + " take the lane's number modulo the number of lanes.";
    case Cause::zero_divisor: return start + " write select(d != 0, a / d, 0) or a / max(d, 1).";
    case Cause::lowest_by_minus_one: return start + " guard with d > 0, or divide unsigned values.";
    case Cause::step: return start + " write max(step, 1).";
    case Cause::shift_count: return start + " mask the count with & 63.";
    default:
      return start +
             " bound the operands with g.require or min, or cast them to std::uint64_t, which "
             "wraps.";
  }
}

/// The atomic that does what `place = place op value` does.
const char* atomic_for(const Access& access) {
  const auto* assign = access.stmt->as<ir::Assign>();
  if (assign == nullptr) return nullptr;
  ir::Expr value = assign->value;
  while (value->op == ir::Op::cast) value = value->operands[0];
  const auto reads_place = [&](const ir::Expr& e) {
    return ir::same(e->op == ir::Op::cast ? e->operands[0] : e, assign->place);
  };
  if (std::none_of(value->operands.begin(), value->operands.end(), reads_place)) return nullptr;
  switch (value->op) {
    case ir::Op::add: return "atomic_add";
    case ir::Op::subtract: return "atomic_sub";
    case ir::Op::min: return "atomic_min";
    case ir::Op::max: return "atomic_max";
    case ir::Op::bit_and: return "atomic_and";
    case ir::Op::bit_or: return "atomic_or";
    case ir::Op::bit_xor: return "atomic_xor";
    default: return nullptr;
  }
}

std::string cure_for_race(const Summary& summary, const Suspect& suspect) {
  const Access& a = *suspect.first;
  const Access& b = *suspect.second;
  const std::string place = ir::to_string(summary.kernel, a.place);
  const bool in_group = suspect.kind == FaultKind::race;
  const char* split = in_group ? "put the two in separate phases, keeping values in g.per_item"
                               : "no barrier orders groups, so write to another buffer, or split "
                                 "the work into two launches";
  if (a.atomic != nullptr || b.atomic != nullptr) {
    return fmt::format(
        "An atomic races with a plain access: make both atomic, with atomic_load or atomic_store; "
        "or else {}.",
        split);
  }
  if (const char* atomic = atomic_for(a); atomic != nullptr && ir::same(a.place, b.place)) {
    return fmt::format("Many items update one element, and updates get lost: write {}({}, value).",
                       atomic, place);
  }
  if (!a.writes || !b.writes)
    return fmt::format("The read may come before or after the write: {}.", split);
  if (suspect.writes_one_value) {
    return fmt::format(
        "They all write one value, but plain writes of the same value are still a race: write "
        "atomic_store({}, value) or, for a flag, atomic_or; or let one item alone write.",
        place);
  }
  return fmt::format(
      "The result depends on the order in which they run: give each {} elements of its own, or "
      "combine the values with an atomic such as atomic_max; if any one of them will do, write "
      "atomic_store.",
      in_group ? "item" : "group");
}

}  // namespace

std::string cure_for(const Summary& summary, const Suspect& suspect) {
  if (suspect.obligation != nullptr) return cure_for(summary, *suspect.obligation);
  if (suspect.second != nullptr) return cure_for_race(summary, suspect);
  return fmt::format(
      "Write every element of '{}' that is read, as with at_or in place of a guard around the "
      "load; or declare it with fill(0).",
      summary.kernel.symbols[suspect.first->symbol].name);
}

}  // namespace phasecl::verifier
