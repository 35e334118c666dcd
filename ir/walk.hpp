#pragma once

#include <functional>
#include <set>
#include <vector>

#include "ir/kernel.hpp"

// Visits and rewrites the IR.
namespace phasecl::ir {

template <class... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <class... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

/// A statement's own expressions, places included, without those of its blocks.
std::vector<Expr*> expressions_of(Stmt& stmt);
std::vector<Expr> expressions_of(const Stmt& stmt);

std::vector<Block*> blocks_of(Stmt& stmt);
std::vector<const Block*> blocks_of(const Stmt& stmt);

/// Each statement, before those nested in it.
void for_each_stmt(const Block& block, const std::function<void(const Stmt&)>& visit);
void for_each_stmt(const Stmt& stmt, const std::function<void(const Stmt&)>& visit);
void edit_each_stmt(Block& block, const std::function<void(Stmt&)>& edit);

/// Each node, after its operands.
void for_each_node(const Expr& e, const std::function<void(const Expr&)>& visit);
void for_each_node(const Stmt& stmt, const std::function<void(const Expr&)>& visit);
void for_each_node(const Block& block, const std::function<void(const Expr&)>& visit);
bool any_node(const Expr& e, const std::function<bool(const Node&)>& test);

/// Replaces nodes from the leaves up. Nodes that stay the same keep their identity.
using Rewriter = std::function<Expr(const Expr&)>;
Expr rewrite(const Expr& e, const Rewriter& replace);
void rewrite(Block& block, const Rewriter& replace);
Expr with_operands(const Expr& e, std::vector<Expr> operands);

/// The read that a place starts from; for any other expression, its innermost whole value.
const Expr& root_of(const Expr& place);
bool is_read(const Node& node);
bool same(const Expr& a, const Expr& b);

/// The symbol that a statement itself changes, or -1. A declaration changes nothing.
SymbolId changed_by(const Stmt& stmt);
std::set<SymbolId> changed_in(const Block& block);
std::set<SymbolId> changed_in(const Stmt& stmt);

}  // namespace phasecl::ir
