#include "verify/summary/recurrence.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr std::size_t table_limit = 66;
constexpr std::size_t symbolic_table_limit = 4;
constexpr Int unrolled_trip_limit = 32;
constexpr int row_depth_limit = 80;

std::optional<int> log2_of(Int n) {
  return n >= 2 && (n & (n - 1)) == 0 ? std::optional(bit_length(n) - 1) : std::nullopt;
}

void find_formula(const Trial& trial, Carried& variable) {
  const Range type = range_of(variable.type);
  const Term start = variable.start;
  const Term next = variable.next;
  const bool wraps = next->kind == Kind::residue && next->operands[1].value() == type.size();
  const Term exact = wraps ? next->operands[0] : next;
  const Linear sum(exact);

  std::function<Term(Term)> formula;
  if (const Term step = exact - variable.now; trial.is_invariant(step)) {
    formula = [=](Term t) { return start + step * t; };
  } else if (sum.constant == 0 && sum.parts.size() == 1 && sum.parts[0].first == variable.now) {
    if (const auto bits = log2_of(sum.parts[0].second))
      formula = [=](Term t) { return start * power(t * *bits); };
  } else if (exact->kind == Kind::quotient && exact->operands[0] == variable.now) {
    const auto bits = log2_of(exact->operands[1].value().value_or(0));
    if (bits) formula = [=](Term t) { return quotient(start, power(t * *bits)); };
  }
  if (!formula) return;
  variable.closed = formula;
  if (!wraps) return;
  variable.closed = [=](Term t) { return wrap(formula(t), type); };
  variable.closed_if_no_wrap = formula;
}

/// `variable`, and the others on which its next values depend.
std::vector<const Carried*> family_of(const Trial& trial, const Carried& variable) {
  std::vector<const Carried*> family{&variable};
  for (std::size_t k = 0; k < family.size(); ++k) {
    for (const Carried& other : trial.variables) {
      if (mentions(family[k]->next, other.now) &&
          std::find(family.begin(), family.end(), &other) == family.end()) {
        family.push_back(&other);
      }
    }
  }
  return family;
}

bool reads_nothing_new(const Trial& trial, Term term) {
  bool is_plain = true;
  Seen seen;
  for_each_subterm(term, seen, [&](Term part) {
    is_plain =
        is_plain && (part->kind != Kind::apply || part.is_unknown() || trial.is_invariant(part));
  });
  return is_plain;
}

bool is_modest(Term value) {
  const Linear sum(value);
  return value->depth <= row_depth_limit && magnitude(sum.constant) <= two_to(64) &&
         sum.parts.size() <= table_limit &&
         std::all_of(sum.parts.begin(), sum.parts.end(),
                     [](const auto& part) { return magnitude(part.second) <= two_to(64); });
}

/// Runs the updates until the values repeat or the trips end.
void find_table(const Trial& trial, Carried& variable) {
  const std::vector<const Carried*> family = family_of(trial, variable);
  const bool counts_trips = std::any_of(family.begin(), family.end(), [&](const Carried* v) {
    return mentions(v->next, trial.trip);
  });
  // A short loop of plain arithmetic, such as a bit reversal, is worth writing out.
  const bool unrolls = variable.steers && trial.trip->range.size() <= unrolled_trip_limit &&
                       std::all_of(family.begin(), family.end(), [&](const Carried* v) {
                         return reads_nothing_new(trial, v->next);
                       });
  std::vector<Terms> rows(1);
  for (const Carried* member : family) rows[0].push_back(member->start);
  std::size_t cycle_start = 0;
  for (;;) {
    Substitution now(trial.trip, Int(rows.size() - 1));
    for (std::size_t k = 0; k < family.size(); ++k) now.set(family[k]->now, rows.back()[k]);
    Terms row;
    for (const Carried* member : family) row.push_back(now(member->next));
    const bool is_constant = std::all_of(row.begin(), row.end(), [](Term v) { return v.value(); });
    const bool may_cycle = !counts_trips && rows.size() <= symbolic_table_limit;
    if (!std::all_of(row.begin(), row.end(), is_modest) || !(is_constant || may_cycle || unrolls))
      return;
    cycle_start = std::find(rows.begin(), rows.end(), row) - rows.begin();
    if (cycle_start < rows.size() && !counts_trips) break;
    cycle_start = rows.size();
    rows.push_back(row);
    if (Int(cycle_start) > trial.trip->range.high) break;
    if (rows.size() > table_limit) return;
  }
  variable.closed = [rows, cycle_start](Term t) {
    const Term phase =
        residue(t - Int(cycle_start), Int(rows.size() - cycle_start)) + Int(cycle_start);
    Term value = rows.back()[0];
    for (std::size_t k = rows.size() - 1; k-- > 0;) {
      value = choice(equal(k < cycle_start ? t : phase, Int(k)), rows[k][0], value);
    }
    return value;
  };
}

Range range_assigned(Term next, Term now, Range so_far, int depth) {
  if (next == now) return so_far;
  if (next->kind != Kind::choice || depth == 0) return hull(so_far, next->range);
  const Range either = range_assigned(
      next->operands[2], now, range_assigned(next->operands[1], now, so_far, depth - 1), depth - 1);
  return meet(either, hull(so_far, next->range));
}

}  // namespace

bool Trial::is_invariant(Term term) const {
  return !mentions(term, trip) &&
         std::none_of(variables.begin(), variables.end(),
                      [&](const Carried& v) { return mentions(term, v.now); });
}

void find_closed_forms(Trial& trial) {
  for (Carried& variable : trial.variables) {
    if (ir::is_float(variable.type)) continue;
    find_formula(trial, variable);
    if (!variable.closed) find_table(trial, variable);
  }
}

Range range_over_trips(const Carried& variable) {
  const Range type = range_of(variable.type);
  const Range range =
      meet(type, range_assigned(variable.next, variable.now, variable.start->range, 6));
  return range.low < range.high ? range : type;
}

}  // namespace phasecl::verifier
