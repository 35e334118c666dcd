#include "ir/conditions.hpp"

#include <algorithm>
#include <iterator>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::ir {

Expr fold_condition(const Expr& e) {
  const std::vector<Expr>& operands = e->operands;
  if (e->op < Op::logical_not || e->op > Op::select ||
      std::none_of(operands.begin(), operands.end(), constant_value)) {
    return e;
  }
  if (e->op == Op::logical_not) return unary(e->op, operands[0]);
  if (e->op == Op::select) return select(operands[0], operands[1], operands[2]);
  return binary(e->op, operands[0], operands[1]);
}

void drop_dead_branches(Block& block) {
  Block kept;
  for (Stmt& stmt : block) {
    for (Block* nested : blocks_of(stmt)) drop_dead_branches(*nested);
    auto* branch = stmt.as<If>();
    if (const auto taken = branch != nullptr ? constant_value(branch->condition) : std::nullopt) {
      Block& arm = *taken != 0 ? branch->then : branch->otherwise;
      std::move(arm.begin(), arm.end(), std::back_inserter(kept));
    } else {
      kept.push_back(std::move(stmt));
    }
  }
  block = std::move(kept);
}

}  // namespace phasecl::ir
