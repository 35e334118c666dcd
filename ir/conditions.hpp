#pragma once

#include "ir/kernel.hpp"

// Tidies up after a pass has made conditions constant.
namespace phasecl::ir {

/// Folds one `!`, `&&`, `||` or `select` that has a constant operand.
Expr fold_condition(const Expr& e);

/// Replaces each branch on a constant by the arm that is taken.
void drop_dead_branches(Block& block);

}  // namespace phasecl::ir
