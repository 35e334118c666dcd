#include <map>
#include <set>

#include "verify/proof/suspect.hpp"
#include "verify/summary/tickets.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

// An unrolled host loop repeats one line's race many times.
constexpr int races_for_each_line = 4;
constexpr int repeat_limit = 50;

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
  /// Gives false if enough races between these lines are known.
  bool note(const Collision& collision, FaultKind kind) {
    const Access& a = *collision.first;
    const Access& b = *collision.second;
    const auto lines =
        std::tuple(kind, a.symbol, a.stmt->where.line, a.writes, b.stmt->where.line, b.writes);
    if (reported_[lines] >= races_for_each_line) return false;
    if (const std::optional<Suspect> suspect = suspect_in(collision, kind)) {
      suspects_.push_back(*suspect);
      ++reported_[lines];
    }
    return true;
  }

  std::optional<Suspect> suspect_in(const Collision& collision, FaultKind kind) {
    const Access& a = *collision.first;
    const Access& b = *collision.second;
    Substitution& second = *collision.to_second;

    // Where an access is out of bounds, that is its fault.
    const Term formula =
        collision.formula && is_inside(summary_, a) && second(is_inside(summary_, b));
    Answer answer = collision.answer;
    if (answer == Answer::possible) {
      for (const ir::Requirement& limit : limit_counters(summary_, formula))
        limits.push_back(limit);
      const Answer inside = summary_.solver.check(summary_.theory, formula && collision.hint);
      if (inside == Answer::impossible) answer = summary_.solver.check(summary_.theory, formula);
      if (answer == Answer::impossible) return std::nullopt;
    }
    Suspect suspect{kind, formula, answer, nullptr, &a, &b, collision.hint};
    if (a.writes && b.writes && a.atomic == nullptr && b.atomic == nullptr &&
        a.value.size() == b.value.size()) {
      Terms same;
      for (std::size_t k = 0; k < a.value.size(); ++k)
        same.push_back(equal(a.value[k], second(b.value[k])));
      suspect.writes_one_value = summary_.proves(formula, all(same), Budget::optional);
    }
    return suspect;
  }

  Summary& summary_;
  Suspects& suspects_;
  std::map<std::tuple<FaultKind, ir::SymbolId, int, bool, int, bool>, int> reported_;
};

/// "All write one value" would mislead of a write that also races with one of another value.
void note_contested_writes(Suspects& suspects) {
  std::set<const Access*> contested;
  for (const Suspect& suspect : suspects) {
    if (suspect.second == nullptr || suspect.writes_one_value) continue;
    if (suspect.first->writes && suspect.second->writes)
      contested.insert({suspect.first, suspect.second});
  }
  for (Suspect& suspect : suspects) {
    if (contested.contains(suspect.first)) suspect.writes_one_value = false;
  }
}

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
  note_contested_writes(suspects);
  return check.limits;
}

}  // namespace phasecl::verifier
