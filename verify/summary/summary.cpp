#include "verify/summary/summary.hpp"

#include "ir/walk.hpp"
#include "verify/logic/enumerate.hpp"
#include "verify/summary/executor.hpp"
#include "verify/summary/tickets.hpp"

namespace phasecl::verifier {

Summary summarise(const ir::Kernel& kernel, logic::Solver& solver, Launches launches) {
  Summary summary{kernel, solver};
  Executor(summary, launches).run_kernel();
  if (launches == Launches::all) learn_tickets(summary);
  return summary;
}

Passing items_passing(const Summary& summary, Term guard) {
  Passing passing;
  logic::enumerate(logic::unknowns_of({summary.flat_item}),
                   {guard, summary.item[0], summary.item[1], summary.item[2]}, [&](auto, auto row) {
                     if (row[0] != 0) passing = {passing.count + 1, {row[1], row[2], row[3]}};
                     return true;
                   });
  return passing;
}

std::set<ir::SymbolId> steering_variables(const ir::Kernel& kernel) {
  std::vector<ir::SymbolId> found;
  std::multimap<ir::SymbolId, ir::Expr> sources;
  const auto steers = [&](const ir::Expr& e) {
    ir::for_each_node(e, [&](const ir::Expr& node) {
      if (node->op == ir::Op::read && node->operands.empty()) found.push_back(node->symbol);
    });
  };
  ir::for_each_node(kernel.body, [&](const ir::Expr& e) {
    if (e->op == ir::Op::read && ir::is_index(e->type.scalar)) found.push_back(e->symbol);
    if (e->op == ir::Op::cast && ir::is_index(e->type.scalar)) steers(e);
    const bool divides = e->op >= ir::Op::divide && e->op <= ir::Op::ceil_divide;
    if (divides && ir::is_integer(e->type.scalar)) steers(e->operands[1]);
  });
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    if (const auto* assign = stmt.as<ir::Assign>()) {
      sources.emplace(ir::changed_by(stmt), assign->value);
    } else if (const auto* declare = stmt.as<ir::Declare>();
               declare != nullptr && declare->initial) {
      sources.emplace(declare->symbol, declare->initial);
    } else if (const auto* atomic = stmt.as<ir::Atomic>();
               atomic != nullptr && atomic->result >= 0) {
      for (const ir::Expr& operand : atomic->operands) sources.emplace(atomic->result, operand);
    }
  });
  std::set<ir::SymbolId> steering;
  while (!found.empty()) {
    const ir::SymbolId symbol = found.back();
    found.pop_back();
    if (!steering.insert(symbol).second) continue;
    for (auto [next, end] = sources.equal_range(symbol); next != end; ++next) steers(next->second);
  }
  return steering;
}

}  // namespace phasecl::verifier
