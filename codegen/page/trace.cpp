#include "codegen/page/trace.hpp"

#include <algorithm>
#include <utility>

#include <phasecl/ir/arithmetic.hpp>

#include "ir/walk.hpp"

namespace phasecl::codegen::page {
namespace {

constexpr std::size_t most_trips = 8;
constexpr std::size_t most_touches_in_a_trip = 16'384;
constexpr std::size_t most_touches = 100'000;  // past this, a phase shows only its first trip

struct MarkedTrip {
  const ir::Stmt* stmt = nullptr;
  verifier::GroupId group{};
  std::vector<Mark> marks{};
};

std::int64_t element_of(const ir::Kernel& kernel, const verifier::Launch& launch,
                        const verifier::SeenFault& fault) {
  const ir::SymbolId buffer = fault.event.node->symbol;
  const auto& extents = buffer < kernel.parameter_count ? launch.arguments[buffer].extents
                                                        : kernel.symbols[buffer].extents;
  ir::Exact element = 0;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    element = std::clamp<ir::Exact>(element * extents[axis] + fault.subscripts[axis],
                                    -2 * size_limit, 2 * size_limit);
  }
  return static_cast<std::int64_t>(element);
}

/// The first fault of each kind at each access, by the serial number of its trip.
std::map<std::int64_t, MarkedTrip> marked_trips(const ir::Kernel& kernel,
                                                const verifier::Launch& launch) {
  std::map<std::int64_t, MarkedTrip> trips;
  for (const verifier::SeenFault& fault : verifier::interpret(kernel, launch).faults) {
    const ir::Node& node = *fault.event.node;
    const bool is_at_access = fault.kind != FaultKind::overflow && ir::is_read(node);
    if (!is_at_access || !kernel.symbols[node.symbol].is_shared()) continue;
    for (const auto& event : {std::optional(fault.event), fault.earlier}) {
      if (!event) continue;
      MarkedTrip& trip = trips[event->phase];
      trip.stmt = event->stmt;
      trip.group = event->group;
      trip.marks.push_back({node.symbol, element_of(kernel, launch, fault), event->item});
    }
  }
  return trips;
}

const ir::Stmt* step_around(const ir::Kernel& kernel, const ir::Stmt* stmt) {
  const ir::Stmt* step = stmt;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& outer) {
    if (outer.as<ir::Phase>() == nullptr) return;
    ir::for_each_stmt(outer, [&](const ir::Stmt& inner) { step = &inner == stmt ? &outer : step; });
  });
  return step;
}

}  // namespace

Trace trace(const ir::Kernel& kernel, const verifier::Launch& launch) {
  std::map<std::int64_t, MarkedTrip> marked = marked_trips(kernel, launch);
  Trace found;
  std::map<std::pair<const ir::Stmt*, verifier::GroupId>, int> counts;
  std::int64_t phase = -1;
  Trip* trip = nullptr;
  std::size_t total = 0;

  const auto start_trip = [&](const ir::Stmt& step, const verifier::Event& event) -> Trip* {
    const int number = ++counts[{&step, event.group}];
    const auto faulty = marked.extract(event.phase);
    std::vector<Trip>& trips = found[&step];
    if (!faulty && trips.size() >= (total < most_touches ? most_trips : 1)) return nullptr;
    trips.push_back({event.group, number});
    if (faulty) trips.back().marks = faulty.mapped().marks;
    return &trips.back();
  };
  verifier::interpret(kernel, launch, [&](const auto& step, const auto& event, const auto& cell) {
    if (std::exchange(phase, event.phase) != event.phase) trip = start_trip(step, event);
    if (trip == nullptr) return;
    trip->is_cut_short = trip->touches.size() == most_touches_in_a_trip;
    if (trip->is_cut_short) return;
    trip->touches.push_back({event, cell});
    ++total;
  });
  // In these, every access was out of bounds.
  for (const auto& [serial, rest] : marked) {
    const ir::Stmt* step = step_around(kernel, rest.stmt);
    found[step].push_back({rest.group, ++counts[{step, rest.group}], {}, rest.marks});
  }
  return found;
}

}  // namespace phasecl::codegen::page
