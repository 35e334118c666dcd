#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "codegen/tools/blocks.hpp"
#include "codegen/vectors/costs.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

constexpr std::size_t most_cuts = 4;

/// The values of the counter at which a comparison, a clamp or a remainder changes its course.
std::set<std::int64_t> cuts_in(const ir::Kernel& kernel, const ir::For& loop, Ranges& ranges) {
  std::set<std::int64_t> cuts;
  ir::Block body = loop.body;
  tidy(kernel, body, ranges, [&](const Linear& sum) -> std::optional<bool> {
    const std::int64_t factor = sum.factor_of(loop.counter);
    if (factor != 0 && sum.terms.size() == 1) {
      cuts.insert(std::int64_t(factor > 0 ? -floor_divide(sum.constant, factor)
                                          : floor_divide(sum.constant, -factor) + 1));
    }
    return std::nullopt;
  });
  return cuts;
}

}  // namespace

int peel_edges(ir::Kernel& kernel) {
  Ranges ranges(kernel);
  Budget budget(kernel);
  int peeled = 0;
  replace_statements(kernel.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    if (!is_inner_item_loop(stmt) || vectors::is_short(kernel, stmt)) return std::nullopt;
    const ir::For& loop = *stmt.as<ir::For>();
    if (!ir::constant_value(loop.begin) || !ir::constant_value(loop.end)) return std::nullopt;
    std::set<std::int64_t> cuts = cuts_in(kernel, loop, ranges);
    if (cuts.empty() || cuts.size() > most_cuts ||
        !budget.spend(cuts.size() * node_count(loop.body))) {
      return std::nullopt;
    }
    ++peeled;
    cuts.insert(loop.end->integer);
    ir::Block pieces;
    ir::Expr begin = loop.begin;
    for (const std::int64_t cut : cuts) {
      const ir::Expr end = ir::index_constant(cut);
      append(pieces, copy_of(kernel, {item_loop(loop.counter, begin, end, loop.body)}));
      begin = end;
    }
    tidy(kernel, pieces, ranges);
    return pieces;
  });
  return peeled;
}

}  // namespace phasecl::codegen::loop_form
