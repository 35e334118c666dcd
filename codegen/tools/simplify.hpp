#pragma once

#include <functional>
#include <optional>

#include "codegen/tools/linear.hpp"
#include "codegen/tools/ranges.hpp"

namespace phasecl::codegen {

/// Is asked whether a sum is at least zero, each time that the ranges cannot tell and the answer
/// would simplify an expression. Whoever answers must make the answer true.
using Oracle = std::function<std::optional<bool>(const Linear&)>;

/// Folds a node whose operands, or whose condition, are integer or bool constants.
ir::Expr fold_node(const ir::Expr& e);

/// Folds a node, whose operands are simple already: constants, and the comparisons, divisions,
/// masks and clamps of Index values that the ranges or the oracle decide.
ir::Expr simplify_node(const ir::Expr& e, const Ranges& ranges, const Oracle& oracle = {});

ir::Expr simplify(const ir::Expr& e, const Ranges& ranges);

}  // namespace phasecl::codegen
