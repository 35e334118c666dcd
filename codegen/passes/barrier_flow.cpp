#include "codegen/passes/barrier_flow.hpp"

#include "ir/walk.hpp"

namespace phasecl::codegen {

using logic::Term;
using verifier::Meeting;

BarrierFlow::BarrierFlow(verifier::Dependences& dependences,
                         const std::map<const ir::Block*, int>& block_numbers, ir::Storage space,
                         Meeting::Between between)
    : dependences_(dependences),
      summary_(dependences.summary()),
      block_numbers_(block_numbers),
      space_(space),
      meeting_{.between = between} {}

std::optional<verifier::Dependence> BarrierFlow::unordered(const BarrierPlan& plan) {
  plan_ = &plan;
  growing_plan_ = nullptr;
  found_.reset();
  flow_of(summary_.kernel.body);
  return found_;
}

void BarrierFlow::complete(BarrierPlan& plan) {
  plan_ = growing_plan_ = &plan;
  found_.reset();
  flow_of(summary_.kernel.body);
}

bool BarrierFlow::is_fenced(Gap gap) const {
  const auto found = plan_->find(gap);
  if (found == plan_->end()) return false;
  const ir::Barrier& barrier = found->second;
  return (space_ == ir::Storage::local ? barrier.local : barrier.global) &&
         !(barrier.subgroup_only && meeting_.between == Meeting::Between::subgroups);
}

/// While completing a plan, a dependence puts a barrier in `gap`. While testing one, it is noted.
bool BarrierFlow::must_separate(const Flow& first, const Flow& second, Meeting meeting, Gap gap) {
  if (found_) return false;
  for (const Exposed& after : second.to_start) {
    for (auto before = first.to_end.rbegin(); before != first.to_end.rend(); ++before) {
      meeting.leaving = before->condition;
      meeting.arriving = after.condition;
      const auto dependence = dependences_.between(*before->step, *after.step, space_, meeting);
      if (!dependence) continue;
      if (growing_plan_ != nullptr) return fence_for((*growing_plan_)[gap], space_) = true;
      found_ = dependence;
      return false;
    }
  }
  return false;
}

BarrierFlow::Flow BarrierFlow::sequence(Flow first, const Flow& second, Gap between) {
  if (is_fenced(between) || must_separate(first, second, meeting_, between)) {
    return {std::move(first.to_start), second.to_end, 0};
  }
  if (second.passes.is_false()) first.to_end.clear();
  if (!second.passes.is_true()) {
    for (Exposed& exposed : first.to_end) exposed.condition = exposed.condition && second.passes;
  }
  first.to_end.insert(first.to_end.end(), second.to_end.begin(), second.to_end.end());
  for (const Exposed& exposed : second.to_start) {
    if (!first.passes.is_false())
      first.to_start.push_back({exposed.step, exposed.condition && first.passes});
  }
  first.passes = first.passes && second.passes;
  return first;
}

BarrierFlow::Flow BarrierFlow::flow_of(const ir::Block& block) {
  const int number = block_numbers_.at(&block);
  Flow flow;
  for (std::size_t k = 0; k <= block.size() && !found_; ++k) {
    flow = sequence(std::move(flow), k < block.size() ? flow_of(block[k]) : Flow{}, {number, k});
  }
  return flow;
}

BarrierFlow::Flow BarrierFlow::flow_of(const ir::Stmt& stmt) {
  if (const auto* branch = stmt.as<ir::If>()) {
    Flow flow = flow_of(branch->then);
    const Flow other = flow_of(branch->otherwise);
    flow.to_start.insert(flow.to_start.end(), other.to_start.begin(), other.to_start.end());
    flow.to_end.insert(flow.to_end.end(), other.to_end.begin(), other.to_end.end());
    flow.passes = choice(summary_.conditions.at(&stmt), flow.passes, other.passes);
    return flow;
  }
  if (summary_.loops.contains(&stmt)) return flow_of_loop(stmt);
  if (!dependences_.takes_part(stmt, space_)) return {};
  return {{{&stmt, 1}}, {{&stmt, 1}}};
}

BarrierFlow::Flow BarrierFlow::flow_of_loop(const ir::Stmt& stmt) {
  const verifier::Loop& loop = summary_.loops.at(&stmt);
  const std::vector<const ir::Block*> blocks = ir::blocks_of(stmt);
  Meeting across = meeting_;
  across.carried_trip = loop.trip;

  meeting_.shared_trips.push_back(loop.trip);
  const Flow header = blocks.size() == 2 ? flow_of(*blocks[0]) : Flow{};
  const Flow body = flow_of(*blocks.back());
  Flow trip = sequence(header, body, {block_numbers_.at(blocks.back()), 0});
  meeting_.shared_trips.pop_back();

  const Gap head{block_numbers_.at(blocks[0]), 0};
  for (const auto distance : {Meeting::Distance::next_trip, Meeting::Distance::later_trip}) {
    across.distance = distance;
    if (distance == Meeting::Distance::later_trip && trip.passes.is_false()) break;
    if (must_separate(trip, trip, across, head)) return flow_of_loop(stmt);
  }

  // If no trip goes without a barrier, only the first and the last are seen from outside.
  const bool each_trip_waits = trip.passes.is_false();
  const bool header_passes = !header.passes.is_false();
  Flow flow{trip.to_start, header.to_end,
            !each_trip_waits ? 1
            : header_passes  ? !loop.first_runs
                             : 0};
  for (Exposed& exposed : flow.to_start) {
    if (each_trip_waits) exposed.condition = exposed.condition && equal(loop.trip, 0);
  }
  if (!header_passes) return flow;
  for (const Exposed& exposed : body.to_end) {
    flow.to_end.push_back(
        {exposed.step, exposed.condition && (each_trip_waits ? loop.is_last : Term(1))});
  }
  return flow;
}

}  // namespace phasecl::codegen
