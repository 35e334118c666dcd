// From each step, follows control forward to every step that it can reach without a barrier.
#include "verify/recheck.hpp"

#include "ir/walk.hpp"
#include "verify/dependences.hpp"
#include "verify/report/describe.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

// Looking for a witness takes long where there is none.
constexpr int replayed_operation_limit = 4;

class Recheck {
 public:
  Recheck(Dependences& dependences, ir::Storage space, Meeting::Between between,
          std::vector<std::string>& missing)
      : dependences_(dependences),
        summary_(dependences.summary()),
        space_(space),
        between_(between),
        missing_(missing) {}

  void start_everywhere(const ir::Block& block, const ir::Stmt* owner) {
    for (std::size_t k = 0; k < block.size(); ++k) {
      trail_.push_back({&block, k, owner});
      if (dependences_.takes_part(block[k], space_)) follow_from(block[k]);
      if (block[k].as<ir::Phase>() == nullptr) {
        for (const ir::Block* nested : ir::blocks_of(block[k]))
          start_everywhere(*nested, &block[k]);
      }
      trail_.pop_back();
    }
  }

 private:
  struct Position {
    const ir::Block* block;
    std::size_t index;
    const ir::Stmt* owner;
  };

  static Term at_all(Term condition) { return condition.is_false() ? 0 : 1; }

  bool stops(const ir::Barrier& barrier) const {
    return (space_ == ir::Storage::local ? barrier.local : barrier.global) &&
           (between_ == Meeting::Between::items || !barrier.subgroup_only);
  }

  /// Meets the steps from `first` on, if there is a `meeting`. Gives the condition under which
  /// control leaves the block without a barrier.
  Term cross(const ir::Block& block, std::size_t first, const Meeting* meeting, Term open) {
    for (std::size_t k = first; k < block.size() && !open.is_false(); ++k)
      open = cross(block[k], meeting, open);
    return open;
  }

  Term cross_trip(const ir::Stmt& loop, const Meeting* meeting, Term open) {
    for (const ir::Block* block : ir::blocks_of(loop)) open = cross(*block, 0, meeting, open);
    return open;
  }

  Term cross(const ir::Stmt& stmt, const Meeting* meeting, Term open) {
    if (const auto* barrier = stmt.as<ir::Barrier>()) return stops(*barrier) ? 0 : open;
    if (const auto* branch = stmt.as<ir::If>()) {
      if (meeting != nullptr) {
        cross(branch->then, 0, meeting, open);
        cross(branch->otherwise, 0, meeting, open);
      }
      const Term through_then = cross(branch->then, 0, nullptr, 1);
      return open && choice(summary_.conditions.at(&stmt), through_then,
                            cross(branch->otherwise, 0, nullptr, 1));
    }
    if (summary_.loops.contains(&stmt)) {
      const Loop& loop = summary_.loops.at(&stmt);
      const Term through = at_all(cross_trip(stmt, nullptr, 1));
      if (meeting != nullptr) cross_trip(stmt, meeting, open && (through || equal(loop.trip, 0)));
      return open && (through || (!loop.first_runs && through_header(stmt)));
    }
    if (meeting != nullptr && dependences_.takes_part(stmt, space_)) {
      Meeting here = *meeting;
      here.arriving = open;
      if (const auto found = dependences_.between(*source_, stmt, space_, here)) {
        missing_.push_back(describe(summary_.kernel, *found));
      }
    }
    return open;
  }

  Term through_header(const ir::Stmt& loop) {
    const auto* tested = loop.as<ir::While>();
    return tested != nullptr ? at_all(cross(tested->header, 0, nullptr, 1)) : 1;
  }

  /// Follows the back edge from the end of `position`'s block, and gives the condition for leaving.
  Term cross_loop_end(const Position& position, Meeting meeting) {
    const ir::Stmt& stmt = *position.owner;
    const auto* tested = stmt.as<ir::While>();
    const bool is_header = tested != nullptr && position.block == &tested->header;
    const Term leaves_here = meeting.leaving;
    if (is_header) meeting.leaving = meeting.leaving && cross(tested->body, 0, &meeting, 1);

    const Loop& loop = summary_.loops.at(&stmt);
    const Term through = at_all(cross_trip(stmt, nullptr, 1));
    meeting.shared_trips.pop_back();
    meeting.carried_trip = loop.trip;
    meeting.distance = Meeting::Distance::next_trip;
    cross_trip(stmt, &meeting, at_all(meeting.leaving));
    meeting.distance = Meeting::Distance::later_trip;
    cross_trip(stmt, &meeting, at_all(meeting.leaving) && through);
    return is_header ? leaves_here
                     : leaves_here && through_header(stmt) && (through || loop.is_last);
  }

  void follow_from(const ir::Stmt& step) {
    source_ = &step;
    Meeting meeting{.between = between_};
    for (const Position& position : trail_) {
      if (summary_.loops.contains(position.owner))
        meeting.shared_trips.push_back(summary_.loops.at(position.owner).trip);
    }
    for (auto position = trail_.rbegin(); position != trail_.rend() && !meeting.leaving.is_false();
         ++position) {
      meeting.leaving =
          meeting.leaving && cross(*position->block, position->index + 1, &meeting, 1);
      if (!summary_.loops.contains(position->owner) || meeting.leaving.is_false()) continue;
      meeting.leaving = cross_loop_end(*position, meeting);
      meeting.shared_trips.pop_back();
    }
  }

  Dependences& dependences_;
  const Summary& summary_;
  ir::Storage space_;
  Meeting::Between between_;
  std::vector<std::string>& missing_;
  std::vector<Position> trail_;
  const ir::Stmt* source_ = nullptr;
};

}  // namespace

std::vector<std::string> missing_barriers(const Summary& lowered) {
  bool has_subgroup_barrier = false;
  ir::for_each_stmt(lowered.kernel.body, [&](const ir::Stmt& stmt) {
    const auto* barrier = stmt.as<ir::Barrier>();
    has_subgroup_barrier = has_subgroup_barrier || (barrier != nullptr && barrier->subgroup_only);
  });
  Dependences dependences(lowered);
  std::vector<std::string> missing;
  for (const ir::Storage space : {ir::Storage::local, ir::Storage::global}) {
    Recheck(dependences, space, Meeting::Between::items, missing)
        .start_everywhere(lowered.kernel.body, nullptr);
    if (!has_subgroup_barrier) continue;
    Recheck(dependences, space, Meeting::Between::subgroups, missing)
        .start_everywhere(lowered.kernel.body, nullptr);
  }
  return missing;
}

std::vector<std::string> missing_barriers(const ir::Kernel& lowered) {
  Solver solver;
  return missing_barriers(summarise(lowered, solver));
}

CheckedOperations check_operations(Summary& lowered) {
  Suspects suspects;
  check_obligations(lowered, suspects, Budget::optional);
  int replays = 0;
  for (const Suspect& suspect : suspects) {
    if (suspect.answer != Answer::possible || ++replays > replayed_operation_limit) continue;
    if (const auto seen = replay(lowered, suspect, Budget::optional))
      return {describe(lowered, suspect, seen), false};
  }
  return {std::nullopt, suspects.empty()};
}

}  // namespace phasecl::verifier
