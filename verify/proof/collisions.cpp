#include "verify/proof/collisions.hpp"

#include <map>
#include <set>
#include <tuple>

#include "verify/logic/enumerate.hpp"
#include "verify/proof/footprints.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

// Past this many single pairs in one search, the next counts as undecided.
constexpr int pair_limit = 20'000;

/// Accesses whose subscripts differ by constants come together, and so fit one envelope.
Accesses sorted_by_shape(Accesses accesses) {
  const auto shape = [](const Access* access) {
    Terms parts;
    for (const Span& span : access->spans) {
      for (const auto& [part, factor] : Linear(span.start).parts) parts.push_back(part);
    }
    return parts;
  };
  std::map<Terms, std::size_t> numbers;
  std::map<const Access*, std::size_t> number_of;
  for (const Access* access : accesses) {
    number_of[access] = numbers.try_emplace(shape(access), numbers.size()).first->second;
  }
  std::stable_sort(accesses.begin(), accesses.end(),
                   [&](const Access* a, const Access* b) { return number_of[a] < number_of[b]; });
  return accesses;
}

Substitution values_in(Term hint) {
  Substitution values;
  for (const Term setting : conjuncts_of(hint)) {
    const Linear sum(setting->operands[0]);
    values.set(sum.parts[0].first, -sum.constant);
  }
  return values;
}

/// Compares two lists as wholes, and halves them where that fails.
class CollisionSearch {
 public:
  CollisionSearch(const Summary& summary, const Accesses& firsts, const Accesses& seconds,
                  const Meeting& meeting, const std::function<bool(const Collision&)>& visit)
      : summary_(summary),
        is_one_list_(&firsts == &seconds),
        by_group_(meeting.between == Meeting::Between::groups),
        firsts_(sorted_by_shape(firsts)),
        seconds_(sorted_by_shape(seconds)),
        visit_(visit) {
    rename(meeting);
    // Groups that have no numbers are told apart by `relation_` alone.
    const Term owner = owner_for(meeting.between);
    const auto spans_of = [&](const Access& access) {
      return meeting.at_any_address ? std::vector<Span>() : access.spans;
    };
    for (const Access* access : firsts_) {
      first_prints_.push_back({access->path.guard && meeting.leaving, spans_of(*access), owner});
    }
    for (const Access* access : seconds_) {
      Footprint print{to_second_(access->path.guard && meeting.arriving) && to_second_.in_range(),
                      spans_of(*access), by_group_ && owner.value() ? 1 : to_second_(owner)};
      for (Span& span : print.spans) span.start = to_second_(span.start);
      second_prints_.push_back(print);
    }
  }

  void run() { search(first_prints_, second_prints_); }

 private:
  void rename(const Meeting& meeting) {
    std::set<Term> own(summary_.item.begin(), summary_.item.end());
    if (by_group_) own.insert(summary_.group.begin(), summary_.group.end());
    for (const Access* access : seconds_) {
      for (const Enclosing& loop : access->path.loops) own.insert(loop.trip);
    }
    for (const Term trip : meeting.shared_trips) own.erase(trip);
    const Term trip = meeting.carried_trip;
    if (meeting.distance == Meeting::Distance::next_trip) {
      own.erase(trip);
      to_second_.set(trip, trip + 1);
    }
    if (meeting.distance == Meeting::Distance::later_trip)
      relation_ = at_most(trip + 2, twin(trip));
    for (const Term unknown : own) to_second_.set(unknown, twin(unknown));
    if (!by_group_) return;
    Terms same;
    for (const Term id : summary_.group) same.push_back(equal(id, twin(id)));
    relation_ = !all(same);
  }

  Answer check(Term formula, Budget budget) const {
    return summary_.solver.check(summary_.theory, formula, budget);
  }

  /// A number for the item, sub-group or group, which is a constant if there are too many groups.
  Term owner_for(Meeting::Between between) const {
    if (!by_group_)
      return quotient(summary_.flat_item, between == Meeting::Between::items ? 1 : subgroup_size);
    Term number = 0;
    for (const Term id : summary_.group) number = number * id->range.size() + id;
    return determined_by(number, small_unknowns({number})) ? number : 0;
  }

  Tally tally_of(Footprints a, Footprints b) const {
    return a[0].owner.value() ? Tally{} : tally(a, b);
  }

  bool compare(const Footprint& a, const Footprint& b) {
    const Term formula = overlap(a, b) && relation_;
    if (formula.is_false() || cleared_.contains(formula)) return true;
    Collision collision{firsts_[&a - first_prints_.data()],
                        seconds_[&b - second_prints_.data()],
                        formula,
                        1,
                        Answer::undecided,
                        &to_second_};
    if (++pairs_ > pair_limit) {
      visit_(collision);
      return false;
    }
    const Tally quick = tally_of({&a, 1}, {&b, 1});
    if (quick.is_apart) {
      collision.answer = Answer::impossible;
    } else if (!quick.hint.is_true() && check(values_in(quick.hint)(formula) && quick.hint,
                                              Budget::optional) == Answer::possible) {
      collision.hint = quick.hint;
      collision.answer = Answer::possible;
    } else {
      collision.answer = check(formula, Budget::full);
    }
    if (collision.answer != Answer::impossible) return visit_(collision);
    cleared_.insert(formula);
    return true;
  }

  bool are_apart(Footprints a, Footprints b) const {
    const Term meet = overlap(envelope(a, 0), envelope(b, 1)) && relation_;
    return check(meet, Budget::optional) == Answer::impossible || tally_of(a, b).is_apart;
  }

  bool search(Footprints a, Footprints b) {
    const bool is_mirrored =
        a.data() - first_prints_.data() >= b.data() - second_prints_.data() + std::ssize(b);
    if (is_one_list_ && is_mirrored) return true;
    if (a.size() == 1 && b.size() == 1) return compare(a[0], b[0]);
    if (a.size() * b.size() > 2 && are_apart(a, b)) return true;
    if (a.size() >= b.size())
      return search(a.first(a.size() / 2), b) && search(a.subspan(a.size() / 2), b);
    return search(a, b.first(b.size() / 2)) && search(a, b.subspan(b.size() / 2));
  }

  const Summary& summary_;
  bool is_one_list_;
  bool by_group_;
  Accesses firsts_;
  Accesses seconds_;
  const std::function<bool(const Collision&)>& visit_;
  Substitution to_second_;
  Term relation_ = 1;
  std::vector<Footprint> first_prints_;
  std::vector<Footprint> second_prints_;
  std::set<Term> cleared_;
  int pairs_ = 0;
};

}  // namespace

void for_each_collision(const Summary& summary, const Accesses& firsts, const Accesses& seconds,
                        const Meeting& meeting,
                        const std::function<bool(const Collision&)>& visit) {
  if (!firsts.empty() && !seconds.empty())
    CollisionSearch(summary, firsts, seconds, meeting, visit).run();
}

std::vector<Accesses> by_manner(const Accesses& accesses) {
  std::map<std::tuple<bool, int, bool, ir::Scalar>, Accesses> lists;
  for (const Access* access : accesses) {
    const ir::Atomic* atomic = access->atomic;
    if (atomic == nullptr) {
      lists[{!access->writes, -1, false, {}}].push_back(access);
    } else {
      lists[{!access->writes, static_cast<int>(atomic->op), atomic->result >= 0,
             atomic->place->type.scalar}]
          .push_back(access);
    }
  }
  std::vector<Accesses> result;
  result.reserve(lists.size());
  for (auto& [manner, list] : lists) result.push_back(std::move(list));
  return result;
}

bool races_with(const Access& a, const Access& b) {
  return (a.writes || b.writes) && (a.atomic == nullptr || b.atomic == nullptr);
}

bool needs_order(const Access& a, const Access& b) {
  if (a.atomic == nullptr || b.atomic == nullptr) return races_with(a, b);
  const auto family = [](ir::AtomicOp op) {
    return op == ir::AtomicOp::sub ? ir::AtomicOp::add : op;
  };
  const bool commute = family(a.atomic->op) == family(b.atomic->op) &&
                       a.atomic->op <= ir::AtomicOp::bit_xor && a.atomic->result < 0 &&
                       b.atomic->result < 0 && ir::is_integer(a.place->type.scalar);
  return (a.writes || b.writes) && !commute;
}

Term is_inside(const Summary& summary, const Access& access) {
  const ir::Symbol& symbol = summary.kernel.symbols[access.symbol];
  Terms limits;
  for (int axis = 0; const auto& [start, length] : access.spans) {
    const Term end = axis < symbol.rank ? summary.extent(access.symbol, axis)
                                        : Int(ir::leaves_of(symbol.type).size());
    limits.push_back(at_most(0, start) && at_most(start + length, end));
    ++axis;
  }
  return all(limits);
}

}  // namespace phasecl::verifier
