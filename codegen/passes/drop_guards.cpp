#include <fmt/format.h>

#include <set>
#include <unordered_map>

#include "codegen/passes/optimisations.hpp"
#include "ir/build.hpp"
#include "ir/conditions.hpp"
#include "ir/print.hpp"
#include "ir/walk.hpp"
#include "verify/logic/enumerate.hpp"
#include "verify/summary/claims.hpp"

namespace phasecl::codegen {
namespace {

constexpr std::size_t named_guard_limit = 4;
constexpr int questioned_guard_limit = 1000;

bool always_passes(verifier::Claims& claims, logic::Term guard, logic::Term holds) {
  // A test of ids and small counters alone is settled by trying them, without z3.
  const auto is_small = [](logic::Term term) {
    return determined_by(term, logic::small_unknowns({term}));
  };
  logic::Terms known = conjuncts_of(guard);
  if (is_small(holds)) std::erase_if(known, std::not_fn(is_small));
  return claims.holds(all(known), holds);
}

/// The comparisons whose every evaluation has one outcome.
std::unordered_map<const ir::Node*, bool> settled_tests(const verifier::Summary& summary) {
  std::unordered_map<const ir::Node*, std::optional<bool>> outcomes;
  verifier::Claims claims(summary);
  for (const verifier::Test& test : summary.tests) claims.expect(test.guard, test.holds);
  int questions = 0;
  for (const auto& [node, guard, holds] : summary.tests) {
    if (guard.is_false()) continue;
    // A guard is there to pass, so only its normal form is asked whether it never does.
    const bool guess = !holds.is_false();
    std::optional<bool>& outcome = outcomes.try_emplace(node, guess).first->second;
    const bool is_settled = holds.value() || (++questions <= questioned_guard_limit &&
                                              always_passes(claims, guard, holds));
    if (outcome != guess || !is_settled) outcome.reset();
  }
  std::unordered_map<const ir::Node*, bool> settled;
  for (const auto& [node, outcome] : outcomes) {
    if (outcome) settled.emplace(node, *outcome);
  }
  return settled;
}

}  // namespace

std::optional<Improved> drop_guards(const verifier::Summary& summary) {
  const std::unordered_map<const ir::Node*, bool> settled = settled_tests(summary);
  if (settled.empty()) return std::nullopt;
  std::set<std::string> dropped;
  const std::function<ir::Expr(const ir::Expr&)> simplified = [&](const ir::Expr& e) {
    if (const auto known = settled.find(e.get()); known != settled.end()) {
      dropped.insert(ir::to_string(summary.kernel, e));
      return ir::boolean_constant(known->second);
    }
    std::vector<ir::Expr> operands = e->operands;
    for (ir::Expr& operand : operands) operand = simplified(operand);
    return ir::fold_condition(ir::with_operands(e, std::move(operands)));
  };
  ir::Kernel kernel = summary.kernel;
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
    for (ir::Expr* e : ir::expressions_of(stmt)) *e = simplified(*e);
  });
  ir::drop_dead_branches(kernel.body);

  const auto last_named =
      std::next(dropped.begin(), static_cast<int>(std::min(dropped.size(), named_guard_limit)));
  const std::string note = fmt::format("these tests always come out one way: {}{}",
                                       fmt::join(dropped.begin(), last_named, "; "),
                                       last_named == dropped.end() ? "" : "; and more");
  return Improved{std::move(kernel), {note}};
}

}  // namespace phasecl::codegen
