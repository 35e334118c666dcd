#include "codegen/tools/guards.hpp"

#include "ir/build.hpp"

namespace phasecl::codegen {
namespace {

using ir::Op;

/// Where `sum` is at least zero.
Span where_natural(const Linear& sum, ir::SymbolId counter) {
  const std::int64_t factor = sum.factor_of(counter);
  const Linear rest = sum.without(counter);
  const auto rounded_up = [](const Linear& dividend, std::int64_t divisor) {
    if (divisor == 1) return dividend.expression();
    return ir::binary(Op::ceil_divide, dividend.expression(), ir::index_constant(divisor));
  };
  if (factor > 0) return {rounded_up(rest * -1, factor), nullptr};
  return {nullptr, rounded_up(rest + 1, -factor)};
}

}  // namespace

std::optional<Span> span_where(const ir::Expr& comparison, ir::SymbolId counter,
                               const Symbols& varying, const Ranges& ranges) {
  const Op op = comparison->op;
  if (op < Op::less || op > Op::equal || !is_index(comparison->operands[0]->type.scalar)) {
    return std::nullopt;
  }
  const Linear gap = Linear(comparison->operands[1]) - Linear(comparison->operands[0]);
  const ir::Expr rest = gap.without(counter).expression();
  if (gap.factor_of(counter) == 0 || mentions(rest, varying) || !ranges.is_total(rest)) {
    return std::nullopt;
  }
  const Span one_side = where_natural(op == Op::less ? gap - 1 : gap, counter);
  if (op != Op::equal) return one_side;
  const Span other_side = where_natural(gap * -1, counter);
  return one_side.begin ? Span{one_side.begin, other_side.end}
                        : Span{other_side.begin, one_side.end};
}

std::vector<ir::Expr> conjuncts_of(const ir::Expr& condition) {
  if (condition->op != Op::logical_and) return {condition};
  std::vector<ir::Expr> all = conjuncts_of(condition->operands[0]);
  for (const ir::Expr& conjunct : conjuncts_of(condition->operands[1])) all.push_back(conjunct);
  return all;
}

}  // namespace phasecl::codegen
