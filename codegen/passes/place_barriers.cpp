#include "codegen/passes/place_barriers.hpp"

#include <array>
#include <set>
#include <utility>

#include "codegen/passes/barrier_flow.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

using Between = verifier::Meeting::Between;
constexpr std::array spaces{ir::Storage::local, ir::Storage::global};

class Planner {
 public:
  explicit Planner(const verifier::Summary& summary) : summary_(summary), dependences_(summary) {
    number_blocks(summary.kernel.body, false);
    for (const ir::Storage space : spaces) flow(space).complete(plan_);
    prune(plan_);
    move_to_loop_ends();
    merge_fences();
  }

  /// On NVIDIA, a barrier that orders only items of one sub-group can be a much cheaper one.
  void narrow_to_subgroups() {
    for (auto& [gap, barrier] : plan_) {
      barrier.subgroup_only = true;
      barrier.subgroup_only = is_safe(plan_, Between::subgroups);
    }
  }

  void give_reasons() {
    for (auto& [gap, barrier] : plan_) {
      for (const ir::Storage space : spaces) {
        if (!std::exchange(fence_for(barrier, space), false)) continue;
        const std::optional<verifier::Dependence> cause = flow(space).unordered(plan_);
        fence_for(barrier, space) = true;
        if (cause)
          barrier.reason +=
              (barrier.reason.empty() ? "" : "; ") + describe(summary_.kernel, *cause);
      }
    }
  }

  ir::Block with_barriers(const ir::Block& block) const {
    ir::Block result;
    for (std::size_t k = 0; k <= block.size(); ++k) {
      if (const auto barrier = plan_.find({numbers_.at(&block), k}); barrier != plan_.end()) {
        result.push_back({barrier->second,
                          block.empty() ? summary_.kernel.where : block[k % block.size()].where});
      }
      if (k == block.size()) break;
      ir::Stmt& copy = result.emplace_back(block[k]);
      if (copy.as<ir::Phase>() != nullptr) continue;
      for (std::size_t n = 0; ir::Block * nested : ir::blocks_of(copy))
        *nested = with_barriers(*ir::blocks_of(block[k])[n++]);
    }
    return result;
  }

  BarrierCount count(const ir::Stmt* loop) const {
    BarrierCount count{static_cast<int>(plan_.size())};
    if (loop == nullptr) return count;
    std::set<int> inside;
    ir::for_each_stmt(*loop, [&](const ir::Stmt& stmt) {
      for (const ir::Block* block : ir::blocks_of(stmt)) {
        if (numbers_.contains(block)) inside.insert(numbers_.at(block));
      }
    });
    for (const auto& [gap, barrier] : plan_)
      count.in_loop += inside.contains(gap.block_number) ? 1 : 0;
    return count;
  }

 private:
  void number_blocks(const ir::Block& block, bool is_counted_loop) {
    const int number = static_cast<int>(numbers_.size());
    numbers_[&block] = number;
    if (is_counted_loop) loop_ends_.push_back({number, block.size()});
    for (const ir::Stmt& stmt : block) {
      if (stmt.as<ir::Phase>() != nullptr) continue;
      for (const ir::Block* nested : ir::blocks_of(stmt))
        number_blocks(*nested, stmt.as<ir::For>() != nullptr);
    }
  }

  BarrierFlow flow(ir::Storage space, Between between = Between::items) {
    return {dependences_, numbers_, space, between};
  }

  bool is_safe(const BarrierPlan& plan, Between between = Between::items) {
    return std::none_of(spaces.begin(), spaces.end(),
                        [&](ir::Storage space) { return flow(space, between).unordered(plan); });
  }

  /// A barrier placed for a back edge, or further out, may make an earlier one spare.
  void prune(BarrierPlan& plan) {
    for (auto& [gap, barrier] : plan) {
      for (const ir::Storage space : spaces) {
        bool& fence = fence_for(barrier, space);
        if (std::exchange(fence, false)) fence = flow(space).unordered(plan).has_value();
      }
    }
    std::erase_if(plan,
                  [](const auto& entry) { return !entry.second.local && !entry.second.global; });
  }

  /// Moves a barrier's fences to another gap, if that is safe and leaves fewer barriers.
  bool try_move(Gap from, Gap to) {
    BarrierPlan moved = plan_;
    const ir::Barrier barrier = moved.extract(from).mapped();
    moved[to].local |= barrier.local;
    moved[to].global |= barrier.global;
    if (!is_safe(moved)) return false;
    prune(moved);
    if (moved.size() >= plan_.size()) return false;
    plan_ = std::move(moved);
    return true;
  }

  /// At a loop's end, the barrier for its back edge also serves what follows the loop.
  void move_to_loop_ends() {
    for (const Gap end : loop_ends_) {
      if (plan_.contains({end.block_number, 0})) try_move({end.block_number, 0}, end);
    }
  }

  /// One barrier with both fences is cheaper than a local and a global one.
  void merge_fences() {
    for (auto later = plan_.begin(); later != plan_.end(); ++later) {
      if (later == plan_.begin()) continue;
      const auto [gap, barrier] = *later;
      const auto [earlier_gap, earlier] = *std::prev(later);
      const bool differ = barrier.local != earlier.local || barrier.global != earlier.global;
      if (differ && gap.block_number == earlier_gap.block_number &&
          (try_move(gap, earlier_gap) || try_move(earlier_gap, gap))) {
        return merge_fences();
      }
    }
  }

  const verifier::Summary& summary_;
  verifier::Dependences dependences_;
  std::map<const ir::Block*, int> numbers_;
  std::vector<Gap> loop_ends_;
  BarrierPlan plan_;
};

}  // namespace

ir::Kernel place_barriers(const verifier::Summary& summary, Target target) {
  Planner planner(summary);
  planner.give_reasons();
  if (target == Target::nvidia && summary.kernel.group_size() % subgroup_size == 0)
    planner.narrow_to_subgroups();
  ir::Kernel kernel = summary.kernel;
  kernel.body = planner.with_barriers(summary.kernel.body);
  return kernel;
}

BarrierCount count_barriers(const verifier::Summary& summary, const ir::Stmt* loop) {
  return Planner(summary).count(loop);
}

}  // namespace phasecl::codegen
