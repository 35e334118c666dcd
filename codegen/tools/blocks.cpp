#include "codegen/tools/blocks.hpp"

#include <iterator>
#include <map>

#include "ir/build.hpp"

namespace phasecl::codegen {
namespace {

// `S` is `Stmt` or `const Stmt`.
template <class S>
auto* declaration_in(S& stmt) {
  auto* declare = stmt.template as<ir::Declare>();
  auto* atomic = stmt.template as<ir::Atomic>();
  auto* loop = stmt.template as<ir::For>();
  if (declare != nullptr) return &declare->symbol;
  if (loop != nullptr) return &loop->counter;
  return atomic != nullptr && atomic->result >= 0 ? &atomic->result : nullptr;
}

}  // namespace

std::size_t node_count(const ir::Expr& e) {
  std::size_t count = 1;
  for (const ir::Expr& operand : e->operands) count += node_count(operand);
  return count;
}

std::size_t node_count(const ir::Block& block) {
  std::size_t count = 1;
  ir::for_each_node(block, [&](const ir::Expr&) { ++count; });
  return count;
}

bool Budget::spend(std::size_t nodes) {
  if (used_ + nodes > node_budget) return false;
  used_ += nodes;
  return true;
}

ir::SymbolId declared_by(const ir::Stmt& stmt) {
  const ir::SymbolId* symbol = declaration_in(stmt);
  return symbol != nullptr ? *symbol : -1;
}

Symbols mentioned_in(const ir::Stmt& stmt) {
  Symbols symbols;
  ir::for_each_node(stmt, [&](const ir::Expr& e) {
    if (is_read(*e)) symbols.insert(e->symbol);
  });
  return symbols;
}

Symbols varying_in(const ir::Stmt& loop) {
  Symbols symbols = ir::changed_in(loop);
  ir::for_each_stmt(loop, [&](const ir::Stmt& stmt) { symbols.insert(declared_by(stmt)); });
  symbols.erase(-1);
  return symbols;
}

bool mentions(const ir::Expr& e, const Symbols& symbols) {
  return ir::any_node(
      e, [&](const ir::Node& node) { return is_read(node) && symbols.contains(node.symbol); });
}

bool is_straight(const ir::Block& block) {
  return !contains<ir::For>(block) && !contains<ir::While>(block) && !contains<ir::Atomic>(block);
}

bool is_item_loop(const ir::Stmt& stmt) {
  const auto* loop = stmt.as<ir::For>();
  return loop != nullptr && loop->independent;
}

bool is_inner_item_loop(const ir::Stmt& stmt) {
  if (!is_item_loop(stmt)) return false;
  bool is_inner = true;
  ir::for_each_stmt(stmt.as<ir::For>()->body,
                    [&](const ir::Stmt& nested) { is_inner &= !is_item_loop(nested); });
  return is_inner;
}

ir::Op operator_of(ir::AtomicOp op) {
  using enum ir::Op;
  static constexpr ir::Op operators[] = {add, subtract, min, max, bit_and, bit_or, bit_xor};
  return operators[static_cast<int>(op)];
}

ir::SymbolId add_counter(ir::Kernel& kernel, const std::string& name) {
  return kernel.add({.name = name, .type = ir::Scalar::index, .mode = ir::Mode::in});
}

ir::Stmt counted_loop(ir::SymbolId counter, ir::Expr begin, ir::Expr end, ir::Block body) {
  return {ir::For{counter, ir::Steps::range, std::move(begin), std::move(end),
                  ir::index_constant(1), std::move(body)}};
}

ir::Stmt item_loop(ir::SymbolId counter, ir::Expr begin, ir::Expr end, ir::Block body) {
  ir::Stmt loop = counted_loop(counter, std::move(begin), std::move(end), std::move(body));
  loop.as<ir::For>()->independent = true;
  return loop;
}

void append(ir::Block& block, ir::Block more) {
  std::move(more.begin(), more.end(), std::back_inserter(block));
}

void substitute(ir::Block& block, ir::SymbolId variable, const ir::Expr& value) {
  ir::rewrite(block, [&](const ir::Expr& e) { return e->symbol == variable ? value : e; });
}

ir::Block copy_of(ir::Kernel& kernel, ir::Block block) {
  std::map<ir::SymbolId, ir::SymbolId> renamed;
  ir::edit_each_stmt(block, [&](ir::Stmt& stmt) {
    if (ir::SymbolId* symbol = declaration_in(stmt)) {
      const ir::SymbolId old = *symbol;
      renamed[old] = *symbol = kernel.add(kernel.symbols[old]);
    }
  });
  ir::rewrite(block, [&](const ir::Expr& e) {
    const auto found = renamed.find(e->symbol);
    if (found == renamed.end()) return e;
    ir::Node node = *e;
    node.symbol = found->second;
    return ir::make(std::move(node));
  });
  return block;
}

ir::Block trip_of(ir::Kernel& kernel, const ir::For& loop, const ir::Expr& counter) {
  ir::Block trip = copy_of(kernel, loop.body);
  substitute(trip, loop.counter, counter);
  return trip;
}

void replace_statements(ir::Block& block, const Replacer& replace) {
  ir::Block result;
  for (ir::Stmt& stmt : block) {
    if (std::optional<ir::Block> replacement = replace(stmt)) {
      append(result, std::move(*replacement));
      continue;
    }
    for (ir::Block* nested : ir::blocks_of(stmt)) replace_statements(*nested, replace);
    result.push_back(std::move(stmt));
  }
  block = std::move(result);
}

}  // namespace phasecl::codegen
