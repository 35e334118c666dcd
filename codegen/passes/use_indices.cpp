#include <fmt/core.h>

#include <set>

#include "codegen/passes/optimisations.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"

// The loop form sees rows, guards and edges only in Index arithmetic. Code that comes from C says
// `int x = get_global_id(0)`, and means the same wherever that does not wrap.
namespace phasecl::codegen {
namespace {

using ir::Expr;
using ir::Op;

bool is_word(const ir::Type& type) {
  return type == ir::Type(ir::Scalar::i32) || type == ir::Type(ir::Scalar::u32);
}

class IndexRewriter {
 public:
  IndexRewriter(const verifier::Summary& summary, ir::Kernel& kernel)
      : may_wrap_(summary.may_wrap), kernel_(kernel), changed_(ir::changed_in(kernel.body)) {}

  int rewritten = 0;

  void retype_let(ir::Stmt& stmt) {
    auto* declare = stmt.as<ir::Declare>();
    const bool is_let = declare != nullptr && declare->initial &&
                        kernel_.symbols[declare->symbol].rank == 0 &&
                        !changed_.contains(declare->symbol);
    if (is_let && is_word(declare->initial->type) && counts_items(declare->initial)) {
      declare->initial = as_index(declare->initial);
      kernel_.symbols[declare->symbol].type = ir::Scalar::index;
      retyped_.insert(declare->symbol);
    }
  }

  void rewrite_uses(ir::Stmt& stmt) {
    for (Expr* e : ir::expressions_of(stmt)) *e = with_indices(*e);
  }

 private:
  bool is_exact(const Expr& e) const {
    if (!is_word(e->type)) return false;
    if (e->op == Op::select) return true;
    const auto known = may_wrap_.find(e.get());
    if (known == may_wrap_.end() || known->second) return false;
    if (e->op != Op::shift_left && e->op != Op::shift_right) return true;
    const auto count = ir::constant_value(e->operands[1]);
    return count >= 0 && count < 32;
  }

  /// Whether an Index reaches it by exact steps. Arithmetic on data is faster in 32 bits.
  bool counts_items(const Expr& e) const {
    if (is_index(e->type.scalar) || retyped_.contains(e->symbol)) return true;
    return is_exact(e) && std::any_of(e->operands.begin(), e->operands.end(),
                                      [&](const Expr& operand) { return counts_items(operand); });
  }

  Expr as_index(const Expr& e) {
    if (retyped_.contains(e->symbol)) return ir::read(kernel_, e->symbol);
    if (!is_exact(e) || !counts_items(e)) return ir::cast(ir::Scalar::index, with_indices(e));
    ++rewritten;
    if (e->op == Op::cast) return as_index(e->operands[0]);
    ir::Node node = *e;
    node.type = ir::Scalar::index;
    for (Expr& operand : node.operands)
      operand = is_word(operand->type) ? as_index(operand) : with_indices(operand);
    return ir::make(std::move(node));
  }

  /// Of the same type, but with its subscripts and comparisons in Index values.
  Expr with_indices(const Expr& e) {
    if (retyped_.contains(e->symbol)) return ir::cast(e->type, as_index(e));
    std::vector<Expr> operands = e->operands;
    const bool takes_indices = (e->op == Op::cast && is_index(e->type.scalar)) ||
                               (e->op >= Op::less && e->op <= Op::not_equal);
    const bool converts = takes_indices && is_word(operands[0]->type) &&
                          (counts_items(operands.front()) || counts_items(operands.back()));
    for (Expr& operand : operands) operand = converts ? as_index(operand) : with_indices(operand);
    return converts && e->op == Op::cast ? operands[0] : ir::with_operands(e, std::move(operands));
  }

  const std::map<const ir::Node*, bool>& may_wrap_;
  ir::Kernel& kernel_;
  std::set<ir::SymbolId> changed_;
  std::set<ir::SymbolId> retyped_;
};

}  // namespace

std::optional<Improved> use_indices(const verifier::Summary& summary) {
  ir::Kernel kernel = summary.kernel;
  IndexRewriter rewriter(summary, kernel);
  // A loop's condition comes before the header that declares what it reads.
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) { rewriter.retype_let(stmt); });
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) { rewriter.rewrite_uses(stmt); });
  if (rewriter.rewritten == 0) return std::nullopt;
  const std::string note = fmt::format(
      "32-bit operations that never wrap, made Index arithmetic: {}", rewriter.rewritten);
  return Improved{std::move(kernel), {note}};
}

}  // namespace phasecl::codegen
