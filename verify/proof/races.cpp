#include <map>
#include <set>

#include "verify/proof/suspect.hpp"
#include "verify/summary/tickets.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr int repeat_limit = 50;  // collisions on lines that are already reported

class RaceCheck {
 public:
  RaceCheck(Summary& summary, Suspects& suspects) : summary_(summary), suspects_(suspects) {}

  void among(const Accesses& accesses, const Meeting& meeting, FaultKind kind) {
    const std::vector<Accesses> lists = by_manner(accesses);
    for (auto a = lists.begin(); a != lists.end(); ++a) {
      for (auto b = a; b != lists.end(); ++b) {
        if (!races_with(*a->front(), *b->front())) continue;
        int repeats = 0;
        for_each_collision(summary_, *a, *b, meeting, [&](const Collision& collision) {
          if (!note(collision, kind)) ++repeats;
          return repeats < repeat_limit && suspects_.size() < fault_limit;
        });
      }
    }
  }

  std::vector<ir::Requirement> limits;

 private:
  /// Gives false if a race between these lines is already known.
  bool note(const Collision& collision, FaultKind kind) {
    const Access& a = *collision.first;
    const Access& b = *collision.second;
    const auto lines =
        std::tuple(kind, a.symbol, a.stmt->where.line, a.writes, b.stmt->where.line, b.writes);
    if (reported_.contains(lines)) return false;
    Substitution& second = *collision.to_second;

    // Where an access is out of bounds, that is its fault.
    const Term formula =
        collision.formula && is_inside(summary_, a) && second(is_inside(summary_, b));
    Answer answer = collision.answer;
    if (answer == Answer::possible) {
      for (ir::Requirement& limit : limit_counters(summary_, formula))
        limits.push_back(std::move(limit));
      const Answer inside = summary_.solver.check(summary_.theory, formula && collision.hint);
      if (inside == Answer::impossible) answer = summary_.solver.check(summary_.theory, formula);
      if (answer == Answer::impossible) return true;
    }
    Suspect suspect{kind, formula, answer, nullptr, &a, &b, collision.hint};
    if (a.writes && b.writes && a.atomic == nullptr && b.atomic == nullptr &&
        a.value.size() == b.value.size()) {
      Terms same;
      for (std::size_t k = 0; k < a.value.size(); ++k)
        same.push_back(equal(a.value[k], second(b.value[k])));
      suspect.writes_one_value = summary_.proves(formula, all(same), Budget::optional);
    }
    suspects_.push_back(suspect);
    reported_.insert(lines);
    return true;
  }

  Summary& summary_;
  Suspects& suspects_;
  std::set<std::tuple<FaultKind, ir::SymbolId, int, bool, int, bool>> reported_;
};

}  // namespace

std::vector<ir::Requirement> check_races(Summary& summary, Suspects& suspects) {
  RaceCheck check(summary, suspects);
  std::map<ir::SymbolId, Accesses> in_step;
  std::map<ir::SymbolId, Accesses> in_kernel;
  for (auto access = summary.accesses.begin(); access != summary.accesses.end(); ++access) {
    in_step[access->symbol].push_back(&*access);
    if (summary.kernel.symbols[access->symbol].storage == ir::Storage::global) {
      in_kernel[access->symbol].push_back(&*access);
    }
    if (access + 1 != summary.accesses.end() && (access + 1)->step == access->step) continue;
    Meeting in_phase;
    for (const Enclosing& loop : access->path.loops) {
      if (!summary.loops.at(loop.loop).in_phase) in_phase.shared_trips.push_back(loop.trip);
    }
    for (const auto& [symbol, accesses] : in_step) check.among(accesses, in_phase, FaultKind::race);
    in_step.clear();
  }
  for (const auto& [symbol, accesses] : in_kernel) {
    check.among(accesses, {.between = Meeting::Between::groups}, FaultKind::group_race);
  }
  return check.limits;
}

}  // namespace phasecl::verifier
