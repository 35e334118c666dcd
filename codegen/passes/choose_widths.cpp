#include "codegen/passes/choose_widths.hpp"

#include <set>
#include <utility>

#include "ir/walk.hpp"
#include "verify/summary/claims.hpp"

namespace phasecl::codegen {
namespace {

using ir::Expr;
using ir::Scalar;
using Cause = verifier::Obligation::Cause;

class Widths {
 public:
  Widths(ir::Kernel& kernel, logic::Solver& solver) : kernel_(kernel) {
    const verifier::Summary summary = summarise(kernel, solver, verifier::Launches::small);
    verifier::Claims claims(summary);
    for (const verifier::Obligation& obligation : summary.obligations)
      claims.expect(obligation.path.guard, obligation.goal);
    for (const verifier::Obligation& obligation : summary.obligations) {
      const Cause cause = obligation.cause;
      if (cause != Cause::value && cause != Cause::shift_count && cause != Cause::counter) continue;
      if (claims.holds(obligation.path.guard, obligation.goal)) continue;
      if (cause == Cause::counter) {
        widen(obligation.stmt->as<ir::For>()->counter);
      } else {
        too_large_.insert(obligation.node);
      }
    }
    while (widen_variables()) {
    }
  }

  void retype(ir::Stmt& stmt) {
    auto* loop = stmt.as<ir::For>();
    auto* declare = stmt.as<ir::Declare>();
    const ir::SymbolId target = loop != nullptr      ? loop->counter
                                : declare != nullptr ? declare->symbol
                                                     : ir::changed_by(stmt);
    for (Expr* e : ir::expressions_of(stmt)) {
      *e = retyped(*e);
      if (target >= 0 && ir::is_index(kernel_.symbols[target].type.scalar))
        *e = as(kernel_.symbols[target].type.scalar, *e);
    }
  }

 private:
  bool is_wide(ir::SymbolId symbol) const {
    return kernel_.symbols[symbol].type.scalar == Scalar::wide_index;
  }

  bool widen(ir::SymbolId symbol) {
    return std::exchange(kernel_.symbols[symbol].type.scalar, Scalar::wide_index) == Scalar::index;
  }

  bool is_large(const Expr& e) const {
    return ir::is_index(e->type.scalar) &&
           (e->op == ir::Op::read ? is_wide(e->symbol) : too_large_.contains(e));
  }

  bool widen_variables() {
    bool has_widened = false;
    ir::for_each_stmt(kernel_.body, [&](const ir::Stmt& stmt) {
      if (const auto* assign = stmt.as<ir::Assign>();
          assign != nullptr && is_large(assign->value)) {
        has_widened |= widen(ir::changed_by(stmt));
      } else if (const auto* declare = stmt.as<ir::Declare>()) {
        if (declare->initial && is_large(declare->initial)) has_widened |= widen(declare->symbol);
      } else if (const auto* loop = stmt.as<ir::For>()) {
        if (is_large(loop->begin) || is_large(loop->end) || is_large(loop->step))
          has_widened |= widen(loop->counter);
      }
    });
    return has_widened;
  }

  static Expr as(Scalar width, const Expr& e) {
    if (!ir::is_index(e->type.scalar) || e->type.scalar == width) return e;
    if (e->op != ir::Op::constant)
      return ir::make({.op = ir::Op::cast, .type = width, .operands = {e}});
    return ir::make({.type = width, .integer = e->integer});
  }

  /// An operation is wide if an operand or its result is. A result that fits is narrowed again.
  Expr retyped(const Expr& e) const {
    ir::Node node = *e;
    bool works_wide = is_large(e);
    for (Expr& operand : node.operands) {
      works_wide = works_wide || (is_large(operand) && !ir::is_read(node));
      operand = retyped(operand);
    }
    // A subscript or a lane's number is in bounds, and so fits.
    const bool selects = ir::is_read(node) || node.op == ir::Op::lane;
    for (Expr& operand : node.operands) {
      if (node.op != ir::Op::cast)
        operand = as(works_wide && !selects ? Scalar::wide_index : Scalar::index, operand);
    }
    if (!ir::is_index(node.type.scalar) || !works_wide) return ir::with_operands(e, node.operands);
    node.type = Scalar::wide_index;
    const Expr wide = ir::make(std::move(node));
    return is_large(e) ? wide : as(Scalar::index, wide);
  }

  ir::Kernel& kernel_;
  std::set<Expr> too_large_;
};

}  // namespace

ir::Kernel choose_widths(ir::Kernel kernel, logic::Solver& solver) {
  Widths widths(kernel, solver);
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) { widths.retype(stmt); });
  return kernel;
}

}  // namespace phasecl::codegen
