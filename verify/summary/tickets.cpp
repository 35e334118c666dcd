#include "verify/summary/tickets.hpp"

#include <set>

#include "ir/build.hpp"
#include "verify/summary/arguments.hpp"

namespace phasecl::verifier {

using namespace logic;
using ir::AtomicOp;

namespace {

constexpr Int ordinary_size = two_to(15);
constexpr std::size_t peer_limit = 32;

/// Atomics of one kind, with no other write to their cells while they run.
struct Desk {
  std::vector<const Access*> takers;
  bool spans_the_launch;  // or else one run of one phase
};

bool surely_apart(const Access& a, const Access& b) {
  for (std::size_t axis = 0; axis < a.spans.size(); ++axis) {
    const auto from = a.spans[axis].start.value();
    const auto to = b.spans[axis].start.value();
    if (from && to && (*from + a.spans[axis].length <= *to || *to + b.spans[axis].length <= *from))
      return true;
  }
  return false;
}

std::optional<Desk> desk_of(const Summary& summary, const Access& taker) {
  const bool is_global = summary.kernel.symbols[taker.symbol].storage == ir::Storage::global;
  const bool is_one_group = unknowns_of({summary.group.begin(), summary.group.end()}).empty();
  for (const bool spans_the_launch : {true, false}) {
    if (spans_the_launch ? !is_global : is_global && !is_one_group) continue;
    Desk desk{{}, spans_the_launch};
    for (const Access& other : summary.accesses) {
      if (other.symbol == taker.symbol && other.writes && !surely_apart(taker, other) &&
          (spans_the_launch || other.step == taker.step)) {
        desk.takers.push_back(&other);
      }
    }
    const auto is_alike = [&](const Access* other) {
      return other->atomic != nullptr && other->atomic->op == taker.atomic->op;
    };
    if (desk.takers.size() <= peer_limit &&
        std::all_of(desk.takers.begin(), desk.takers.end(), is_alike)) {
      return desk;
    }
  }
  return std::nullopt;
}

/// States `apart(a, b, second)` of any two takings from one cell; `second` renames `b`'s terms.
using Apart = std::function<Term(const Access&, const Access&, Substitution&)>;
void state_for_pairs(Summary& summary, const Desk& desk, const Access& a, const Apart& apart) {
  Terms own(summary.item.begin(), summary.item.end());
  for (const Enclosing& loop : a.path.loops) {
    if (summary.loops.at(loop.loop).in_phase) own.push_back(loop.trip);
  }
  for (const Access* b : desk.takers) {
    Substitution second;
    Terms identical{b == &a ? 1 : 0};
    Terms related;
    for (const Term parameter : b->result->operands) {
      second.set(parameter, twin(parameter));
      identical.push_back(equal(parameter, twin(parameter)));
      const bool is_shared =
          std::find(own.begin(), own.end(), parameter) == own.end() &&
          std::count(a.result->operands.begin(), a.result->operands.end(), parameter) > 0;
      if (is_shared && !desk.spans_the_launch) related.push_back(identical.back());
    }
    for (std::size_t axis = 0; axis < a.spans.size(); ++axis) {
      related.push_back(equal(a.spans[axis].start, second(b->spans[axis].start)));
    }
    const Term both = a.path.guard && second(b->path.guard) && all(related) && !all(identical);
    summary.theory.state(a.result, b->result, !both || apart(a, *b, second));
  }
}

/// The value that a cell has before its first claim, as a test of an atomic's result.
std::optional<std::function<Term(Term)>> unclaimed_test(const Summary& summary, const Desk& desk) {
  const Access& first = *desk.takers[0];
  const Term fixed = first.value[0];
  const AtomicOp op = first.atomic->op;
  if (op != AtomicOp::exchange && op != AtomicOp::compare_exchange && op != AtomicOp::bit_or)
    return {};
  for (const Access* taker : desk.takers) {
    const Term claims = op == AtomicOp::compare_exchange ? !equal(taker->value[1], fixed)
                        : op == AtomicOp::bit_or         ? !equal(fixed, 0)
                                                         : 1;
    if (taker->value[0] != fixed || !expression_for(summary, fixed) ||
        !summary.proves(taker->path.guard, claims, Budget::optional)) {
      return {};
    }
  }
  return [=](Term old) {
    return op == AtomicOp::exchange ? !equal(old, fixed)
                                    : equal(old, op == AtomicOp::bit_or ? 0 : fixed);
  };
}

/// A term of the arguments that bounds how many values `trip` takes.
Term most_trips(const Summary& summary, Term trip, Term guard) {
  if (trip->range.size() <= two_to(12)) return trip->range.size();
  for (const Term conjunct : conjuncts_of(guard)) {
    if (conjunct->kind != Kind::non_negative || !mentions(conjunct, trip)) continue;
    const Term room = Substitution(trip, 0)(conjunct->operands[0]);
    const Term step = room - Substitution(trip, 1)(conjunct->operands[0]);
    for (const Term ceiling : ceilings_of(summary, room, guard)) {
      const Term most = quotient(ceiling + step, step);
      if (expression_for(summary, most) &&
          summary.proves(guard, below(trip, most), Budget::optional))
        return most;
    }
  }
  return trip->range.size();
}

std::optional<Int> most_added(const Summary& summary, const Access& add) {
  const Range amount = range_given(add.value[0], add.path.guard);
  if (amount.low >= 0 && amount.high < two_to(24)) return amount.high;
  for (int bits = 0; bits <= 24; bits += 2) {
    if (summary.proves(add.path.guard, within(add.value[0], {0, two_to(bits)}), Budget::optional)) {
      return two_to(bits);
    }
  }
  return amount.low >= 0 ? std::optional(amount.high) : std::nullopt;
}

std::optional<Term> total_added(const Summary& summary, const Desk& desk) {
  Term total = 0;
  for (const Access* add : desk.takers) {
    const std::optional<Int> amount = most_added(summary, *add);
    if (!amount) return std::nullopt;
    Term most = Term(*amount) * items_passing(summary, add->path.guard).count;
    for (const Enclosing& loop : add->path.loops) {
      if (desk.spans_the_launch || summary.loops.at(loop.loop).in_phase) {
        most = most * most_trips(summary, loop.trip, add->path.guard);
      }
    }
    for (const Term count : summary.group_counts) most = most * (desk.spans_the_launch ? count : 1);
    total = total + most;
  }
  return total;
}

void state_slots_apart(Summary& summary, const Desk& desk, const Access& taker) {
  // The counter starts anywhere, so slots lie apart only around the circle of its values.
  const Int circle = taker.result->range.size();
  state_for_pairs(
      summary, desk, taker, [&](const Access& a, const Access& b, Substitution& second) {
        const Term gap = second(b.result) - a.result;
        const Term ahead = choice(at_most(0, gap), gap, gap + circle);
        return below(a.value[0], 1) || below(second(b.value[0]), 1) ||
               (at_most(a.value[0], ahead) && at_most(ahead + second(b.value[0]), circle));
      });
}

std::set<int> functions_in(const Terms& terms) {
  std::set<int> functions;
  Seen seen;
  for (const Term term : terms) {
    for_each_subterm(term, seen, [&](Term part) { functions.insert(part->function); });
  }
  return functions;
}

void for_each_desk(const Summary& summary, const Terms& users,
                   const std::function<void(const Access&, const Desk&)>& visit) {
  const std::set<int> used = functions_in(users);
  for (const Access& access : summary.accesses) {
    if (access.atomic == nullptr || !access.writes || !used.contains(access.result->function) ||
        !ir::is_integer(access.place->type.scalar)) {
      continue;
    }
    if (const std::optional<Desk> desk = desk_of(summary, access)) visit(access, *desk);
  }
}

Term sizes_are_ordinary(const Summary& summary) {
  Terms ordinary;
  for (const ParameterTerms& parameter : summary.parameters) {
    Term size = 1;
    for (const Term extent : parameter.extents) {
      ordinary.push_back(at_most(extent, ordinary_size));
      size = size * extent;
    }
    ordinary.push_back(
        at_most(parameter.extents.empty() ? parameter.leaves[0] : size, ordinary_size));
  }
  return all(ordinary);
}

}  // namespace

void learn_tickets(Summary& summary) {
  Terms users;
  for (const Access& access : summary.accesses) {
    if (!access.writes || access.atomic != nullptr) continue;
    users.push_back(access.path.guard);
    for (const Span& span : access.spans) users.push_back(span.start);
  }
  for_each_desk(summary, users, [&](const Access& taker, const Desk& desk) {
    if (taker.atomic->op == AtomicOp::add) {
      const std::optional<Term> total = total_added(summary, desk);
      if (total &&
          summary.proves(1, at_most(*total, taker.result->range.size()), Budget::optional)) {
        state_slots_apart(summary, desk, taker);
      }
    } else if (const auto unclaimed = unclaimed_test(summary, desk)) {
      state_for_pairs(summary, desk, taker,
                      [&](const Access& a, const Access& b, Substitution& second) {
                        return !((*unclaimed)(a.result) && (*unclaimed)(second(b.result)));
                      });
    }
  });
}

std::vector<ir::Requirement> limit_counters(Summary& summary, Term formula) {
  std::vector<ir::Requirement> limits;
  for_each_desk(summary, {formula}, [&](const Access& taker, const Desk& desk) {
    if (taker.atomic->op != AtomicOp::add) return;
    const std::optional<Term> total = total_added(summary, desk);
    const ir::Expr written = total ? expression_for(summary, *total) : nullptr;
    if (!written) return;
    const Int most = std::min(taker.result->range.size(), two_to(62));
    const Term no_wrap = at_most(*total, most);
    if (!summary.proves(1, no_wrap, Budget::optional)) {
      const Term ordinary = sizes_are_ordinary(summary);
      if (!summary.proves(ordinary, no_wrap) ||
          summary.solver.check(summary.theory, no_wrap) != Answer::possible) {
        return;
      }
      summary.theory.assume(no_wrap);
      limits.push_back({ir::binary(ir::Op::less_equal, written,
                                   ir::index_constant(static_cast<std::int64_t>(most))),
                        taker.stmt->where});
    }
    state_slots_apart(summary, desk, taker);
  });
  return limits;
}

}  // namespace phasecl::verifier
