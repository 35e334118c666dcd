#include "ir/walk.hpp"

#include <algorithm>
#include <bit>

namespace phasecl::ir {
namespace {

// `S` is `Stmt` or `const Stmt`.
template <class S, class Visit>
void visit_expressions(S& stmt, Visit visit) {
  const auto each = [&](auto& operands) { std::for_each(operands.begin(), operands.end(), visit); };
  if (auto* declare = stmt.template as<Declare>()) {
    if (declare->initial) visit(declare->initial);
  } else if (auto* assign = stmt.template as<Assign>()) {
    visit(assign->value);
    visit(assign->place);
  } else if (auto* atomic = stmt.template as<Atomic>()) {
    each(atomic->operands);
    visit(atomic->place);
  } else if (auto* branch = stmt.template as<If>()) {
    visit(branch->condition);
  } else if (auto* counted = stmt.template as<For>()) {
    visit(counted->begin);
    visit(counted->end);
    visit(counted->step);
  } else if (auto* loop = stmt.template as<While>()) {
    visit(loop->condition);
  } else if (auto* primitive = stmt.template as<Primitive>()) {
    each(primitive->operands);
    visit(primitive->result);
  } else if (auto* contract = stmt.template as<Contract>()) {
    each(contract->operands);
  }
}

template <class B, class S>
std::vector<B*> nested_blocks(S& stmt) {
  if (auto* branch = stmt.template as<If>()) return {&branch->then, &branch->otherwise};
  if (auto* counted = stmt.template as<For>()) return {&counted->body};
  if (auto* loop = stmt.template as<While>()) return {&loop->header, &loop->body};
  if (auto* phase = stmt.template as<Phase>()) return {&phase->body};
  return {};
}

}  // namespace

std::vector<Expr*> expressions_of(Stmt& stmt) {
  std::vector<Expr*> found;
  visit_expressions(stmt, [&](Expr& e) { found.push_back(&e); });
  return found;
}

std::vector<Expr> expressions_of(const Stmt& stmt) {
  std::vector<Expr> found;
  visit_expressions(stmt, [&](const Expr& e) { found.push_back(e); });
  return found;
}

std::vector<Block*> blocks_of(Stmt& stmt) { return nested_blocks<Block>(stmt); }
std::vector<const Block*> blocks_of(const Stmt& stmt) { return nested_blocks<const Block>(stmt); }

void for_each_stmt(const Stmt& stmt, const std::function<void(const Stmt&)>& visit) {
  visit(stmt);
  for (const Block* nested : blocks_of(stmt)) for_each_stmt(*nested, visit);
}

void for_each_stmt(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt& stmt : block) for_each_stmt(stmt, visit);
}

void edit_each_stmt(Block& block, const std::function<void(Stmt&)>& edit) {
  for (Stmt& stmt : block) {
    edit(stmt);
    for (Block* nested : blocks_of(stmt)) edit_each_stmt(*nested, edit);
  }
}

void for_each_node(const Expr& e, const std::function<void(const Expr&)>& visit) {
  for (const Expr& operand : e->operands) for_each_node(operand, visit);
  visit(e);
}

void for_each_node(const Stmt& stmt, const std::function<void(const Expr&)>& visit) {
  for_each_stmt(stmt, [&](const Stmt& nested) {
    visit_expressions(nested, [&](const Expr& e) { for_each_node(e, visit); });
  });
}

void for_each_node(const Block& block, const std::function<void(const Expr&)>& visit) {
  for (const Stmt& stmt : block) for_each_node(stmt, visit);
}

bool any_node(const Expr& e, const std::function<bool(const Node&)>& test) {
  return test(*e) || std::any_of(e->operands.begin(), e->operands.end(),
                                 [&](const Expr& operand) { return any_node(operand, test); });
}

Expr with_operands(const Expr& e, std::vector<Expr> operands) {
  if (operands == e->operands) return e;
  Node node = *e;
  node.operands = std::move(operands);
  return make(std::move(node));
}

Expr rewrite(const Expr& e, const Rewriter& replace) {
  std::vector<Expr> operands = e->operands;
  for (Expr& operand : operands) operand = rewrite(operand, replace);
  return replace(with_operands(e, std::move(operands)));
}

void rewrite(Block& block, const Rewriter& replace) {
  edit_each_stmt(block, [&](Stmt& stmt) {
    visit_expressions(stmt, [&](Expr& e) { e = rewrite(e, replace); });
  });
}

const Expr& root_of(const Expr& place) {
  return place->op == Op::lane || place->op == Op::field ? root_of(place->operands[0]) : place;
}

bool is_read(const Node& node) { return node.op == Op::read || node.op == Op::read_run; }

bool same(const Expr& a, const Expr& b) {
  if (a == b) return true;
  return a->op == b->op && a->type == b->type && a->symbol == b->symbol &&
         a->integer == b->integer && a->builtin == b->builtin &&
         std::bit_cast<std::uint64_t>(a->real) == std::bit_cast<std::uint64_t>(b->real) &&
         std::equal(a->operands.begin(), a->operands.end(), b->operands.begin(), b->operands.end(),
                    same);
}

SymbolId changed_by(const Stmt& stmt) {
  if (const auto* assign = stmt.as<Assign>()) return root_of(assign->place)->symbol;
  if (const auto* primitive = stmt.as<Primitive>()) return root_of(primitive->result)->symbol;
  const auto* atomic = stmt.as<Atomic>();
  return atomic != nullptr && atomic->op != AtomicOp::load ? root_of(atomic->place)->symbol : -1;
}

std::set<SymbolId> changed_in(const Stmt& stmt) {
  std::set<SymbolId> changed;
  for_each_stmt(stmt, [&](const Stmt& nested) { changed.insert(changed_by(nested)); });
  changed.erase(-1);
  return changed;
}

std::set<SymbolId> changed_in(const Block& block) {
  std::set<SymbolId> changed;
  for (const Stmt& stmt : block) changed.merge(changed_in(stmt));
  return changed;
}

}  // namespace phasecl::ir
