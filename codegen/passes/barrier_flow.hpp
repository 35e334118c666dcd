#pragma once

#include <map>
#include <optional>

#include "verify/dependences.hpp"

namespace phasecl::codegen {

/// A place for a barrier: before a statement of a block, or at the block's end.
struct Gap {
  int block_number;  // in program order
  std::size_t index;
  auto operator<=>(const Gap&) const = default;
};

using BarrierPlan = std::map<Gap, ir::Barrier>;

/// Works out, block by block from the inside, which steps see a block's start and its end without a
/// barrier between, and compares those that thereby see each other.
class BarrierFlow {
 public:
  BarrierFlow(verifier::Dependences& dependences,
              const std::map<const ir::Block*, int>& block_numbers, ir::Storage space,
              verifier::Meeting::Between between);

  /// A dependence that `plan` leaves unordered.
  std::optional<verifier::Dependence> unordered(const BarrierPlan& plan);

  /// Adds barriers until there is none, each as late as it can stand outside loops and branches.
  void complete(BarrierPlan& plan);

 private:
  struct Exposed {
    const ir::Stmt* step;
    logic::Term condition;
  };
  struct Flow {
    std::vector<Exposed> to_start{};
    std::vector<Exposed> to_end{};
    logic::Term passes = 1;  // control goes from the start to the end without a barrier
  };

  Flow flow_of(const ir::Block& block);
  Flow flow_of(const ir::Stmt& stmt);
  Flow flow_of_loop(const ir::Stmt& stmt);
  Flow sequence(Flow first, const Flow& second, Gap between);
  bool must_separate(const Flow& first, const Flow& second, verifier::Meeting meeting, Gap gap);
  bool is_fenced(Gap gap) const;

  verifier::Dependences& dependences_;
  const verifier::Summary& summary_;
  const std::map<const ir::Block*, int>& block_numbers_;
  ir::Storage space_;
  verifier::Meeting meeting_;  // of two steps in one trip of the enclosing loops
  const BarrierPlan* plan_ = nullptr;
  BarrierPlan* growing_plan_ = nullptr;
  std::optional<verifier::Dependence> found_;
};

/// The flag of a barrier that orders `space`.
inline bool& fence_for(ir::Barrier& barrier, ir::Storage space) {
  return space == ir::Storage::local ? barrier.local : barrier.global;
}

}  // namespace phasecl::codegen
