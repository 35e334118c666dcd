#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "ir/kernel.hpp"
#include "ir/walk.hpp"

// Small tools for passes that move and copy statements.
namespace phasecl::codegen {

using Symbols = std::set<ir::SymbolId>;

/// No pass copies code once a kernel has this many nodes: the device's compiler must keep up.
inline constexpr std::size_t node_budget = 12'000;

std::size_t node_count(const ir::Expr& e);
std::size_t node_count(const ir::Block& block);

/// Takes `nodes` from what a kernel may still grow by, if that many are left.
class Budget {
 public:
  explicit Budget(const ir::Kernel& kernel) : used_(node_count(kernel.body)) {}
  bool spend(std::size_t nodes);

 private:
  std::size_t used_;
};

/// The symbol that a statement itself declares, or -1.
ir::SymbolId declared_by(const ir::Stmt& stmt);
Symbols mentioned_in(const ir::Stmt& stmt);
/// What may differ from one trip of a loop to the next: all that it declares or changes.
Symbols varying_in(const ir::Stmt& loop);
bool mentions(const ir::Expr& e, const Symbols& symbols);

/// Whether a statement of this kind stands anywhere in the block.
template <class Kind>
bool contains(const ir::Block& block) {
  bool found = false;
  ir::for_each_stmt(block, [&](const ir::Stmt& stmt) { found |= stmt.as<Kind>() != nullptr; });
  return found;
}

/// Whether it has neither a loop nor an atomic.
bool is_straight(const ir::Block& block);
bool is_item_loop(const ir::Stmt& stmt);
/// An item loop with no other inside it.
bool is_inner_item_loop(const ir::Stmt& stmt);

/// For an atomic from `add` to `bit_xor`.
ir::Op operator_of(ir::AtomicOp op);

ir::SymbolId add_counter(ir::Kernel& kernel, const std::string& name);
ir::Stmt counted_loop(ir::SymbolId counter, ir::Expr begin, ir::Expr end, ir::Block body);
ir::Stmt item_loop(ir::SymbolId counter, ir::Expr begin, ir::Expr end, ir::Block body);

void append(ir::Block& block, ir::Block more);
void substitute(ir::Block& block, ir::SymbolId variable, const ir::Expr& value);
/// A copy that declares symbols of its own.
ir::Block copy_of(ir::Kernel& kernel, ir::Block block);
/// A copy of a loop's body, for one value of its counter.
ir::Block trip_of(ir::Kernel& kernel, const ir::For& loop, const ir::Expr& counter);

/// Offers each statement, outermost first. One that is replaced is not looked into.
using Replacer = std::function<std::optional<ir::Block>(ir::Stmt&)>;
void replace_statements(ir::Block& block, const Replacer& replace);

}  // namespace phasecl::codegen
