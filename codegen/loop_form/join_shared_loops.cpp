#include <algorithm>
#include <map>

#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/blocks.hpp"
#include "codegen/tools/linear.hpp"
#include "ir/build.hpp"

// In `for (k = i; k < end; k += group size)`, the items together take each `k` below `end` once.
namespace phasecl::codegen::loop_form {
namespace {

using ir::Op;

/// Whether other values of `k` give other subscripts, as in `[k + 1]` and `[k / 18][k % 18]`.
bool tells_trips_apart(const ir::Node& access, ir::SymbolId k, const Symbols& varying) {
  const auto steps_with_k = [&](const ir::Expr& e) {
    const Linear sum(e);
    return sum.factor_of(k) != 0 && !mentions(sum.without(k).expression(), varying);
  };
  const std::vector<ir::Expr>& axes = access.operands;
  if (access.op == Op::read_run) return false;
  return std::any_of(axes.begin(), axes.end(), [&](const ir::Expr& quotient) {
    if (quotient->op != Op::divide) return steps_with_k(quotient);
    const ir::Expr rest = ir::binary(Op::remainder, quotient->operands[0], quotient->operands[1]);
    return steps_with_k(quotient->operands[0]) && !mentions(quotient->operands[1], varying) &&
           std::any_of(axes.begin(), axes.end(), [&](const ir::Expr& e) { return same(e, rest); });
  });
}

/// The proof parts items, not the trips of one item; so each trip must keep to cells of its own.
bool has_independent_trips(const ir::Kernel& kernel, const ir::Stmt& stmt) {
  const ir::For& loop = *stmt.as<ir::For>();
  const Symbols varying = varying_in(stmt);
  Symbols declared;
  ir::for_each_stmt(stmt, [&](const ir::Stmt& nested) { declared.insert(declared_by(nested)); });
  std::map<ir::SymbolId, ir::Expr> first_access;
  bool is_independent = !mentions(loop.end, varying);
  const auto check = [&](const ir::Expr& e) {
    if (e->op == Op::item_id) is_independent = false;
    if (!is_read(*e) || declared.contains(e->symbol)) return;
    const ir::Storage storage = kernel.symbols[e->symbol].storage;
    if (storage == ir::Storage::item || storage == ir::Storage::per_item) is_independent = false;
    if (!varying.contains(e->symbol)) return;
    is_independent &= same(first_access.try_emplace(e->symbol, e).first->second, e) &&
                      tells_trips_apart(*e, loop.counter, varying);
  };
  ir::for_each_node(loop.end, check);
  ir::for_each_node(loop.body, check);
  return is_independent;
}

bool is_shared_loop(const ir::Kernel& kernel, const ir::Stmt& stmt) {
  const auto* loop = stmt.as<ir::For>();
  if (loop == nullptr || loop->steps != ir::Steps::range) return false;
  const Linear offset = Linear(loop->begin) - Linear(ir::flat_item_id(kernel));
  return offset.is_constant() && offset.constant == 0 &&
         ir::constant_value(loop->step) == kernel.group_size() &&
         has_independent_trips(kernel, stmt);
}

}  // namespace

int join_shared_loops(ir::Kernel& kernel) {
  if (kernel.group_size() == 1) return 0;
  int joined = 0;
  replace_statements(kernel.body, [&](ir::Stmt& whole) -> std::optional<ir::Block> {
    auto* phase = whole.as<ir::Phase>();
    if (phase == nullptr) return std::nullopt;
    ir::Block parts;
    for (ir::Stmt& stmt : phase->body) {
      if (is_shared_loop(kernel, stmt)) {
        ir::For& loop = *stmt.as<ir::For>();
        parts.push_back(
            item_loop(loop.counter, ir::index_constant(0), loop.end, std::move(loop.body)));
        ++joined;
        continue;
      }
      if (parts.empty() || parts.back().as<ir::Phase>() == nullptr) parts.push_back({ir::Phase{}});
      parts.back().as<ir::Phase>()->body.push_back(std::move(stmt));
    }
    return parts;
  });
  return joined;
}

}  // namespace phasecl::codegen::loop_form
