#include "verify/interpreter/history.hpp"

#include <algorithm>

namespace phasecl::verifier {
namespace {

/// Whether nothing can tell which of two atomics ran first.
bool atomics_commute(const ir::Atomic& a, const ir::Atomic& b) {
  using enum ir::AtomicOp;
  const auto family = [](ir::AtomicOp op) { return op == sub ? add : op; };
  return a.result < 0 && b.result < 0 && family(a.op) == family(b.op) && a.op != exchange &&
         a.op != compare_exchange && a.op != store;
}

}  // namespace

void History::Visitors::add(Visit visit, std::int64_t barrier_now) {
  if (barrier != barrier_now) {
    *this = {team_size, barrier_now, visit};
  } else if (second.item < 0 && visit.item / team_size != first.item / team_size) {
    second = visit;
  }
}

const History::Visit* History::Visitors::stranger_to(int item, std::int64_t barrier_now) const {
  if (barrier != barrier_now) return nullptr;
  if (first.item / team_size != item / team_size) return &first;
  return second.item < 0 ? nullptr : &second;
}

void History::compare(const Trace& trace, const Event& event, const Moment& now, bool is_global,
                      std::vector<Collision>& collisions) {
  const bool both_atomic =
      trace.first.atomic && event.atomic && trace.first.node->symbol == event.node->symbol;
  if (is_global && !both_atomic && trace.first.group != event.group) {
    collisions.push_back({FaultKind::group_race, trace.first});
  }

  const Visit* visit = trace.items.stranger_to(event.item, now.subgroup_barrier);
  if (visit == nullptr) visit = trace.subgroups.stranger_to(event.item, now.barrier);
  if (visit == nullptr) return;
  // Atomics do not race, but those of different phases must still run in the phases' order.
  if (both_atomic &&
      (visit->phase == now.phase ||
       atomics_commute(*trace.first.stmt->as<ir::Atomic>(), *event.stmt->as<ir::Atomic>()))) {
    return;
  }
  Event earlier = trace.first;
  earlier.group = event.group;
  earlier.item = visit->item;
  earlier.phase = visit->phase;
  collisions.push_back({FaultKind::race, earlier});
}

std::vector<Collision> History::add(const Event& event, const Moment& now, bool is_global) {
  std::vector<Collision> collisions;
  for (const Trace& trace : writes_) compare(trace, event, now, is_global, collisions);
  if (event.writes) {
    for (const Trace& trace : reads_) compare(trace, event, now, is_global, collisions);
  }

  std::vector<Trace>& traces = event.writes ? writes_ : reads_;
  if (!is_global && !traces.empty() && traces.back().subgroups.barrier != now.barrier) {
    std::erase_if(traces, [&](const Trace& old) { return old.subgroups.barrier != now.barrier; });
  }
  auto own = std::find_if(traces.begin(), traces.end(), [&](const Trace& trace) {
    return trace.first.node == event.node && trace.first.stmt == event.stmt &&
           trace.first.atomic == event.atomic;
  });
  if (own == traces.end()) own = traces.insert(own, Trace{event});
  own->items.add({event.item, now.phase}, now.subgroup_barrier);
  own->subgroups.add({event.item, now.phase}, now.barrier);
  return collisions;
}

}  // namespace phasecl::verifier
