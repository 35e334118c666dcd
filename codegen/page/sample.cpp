#include "codegen/page/sample.hpp"

#include <algorithm>
#include <set>

#include <phasecl/ir/evaluate.hpp>

#include "codegen/tools/guards.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::page {
namespace {

using Arguments = std::vector<verifier::Argument>;

constexpr int most_repairs = 64;
/// For a scalar that neither the range nor a requirement reads: most often a number of trips.
constexpr std::int64_t few = 4;

std::optional<std::int64_t> value_of(const ir::Kernel& kernel, const ir::Expr& e,
                                     const Arguments& arguments) {
  const auto number = ir::evaluate(e, [&](const ir::Node& node, int leaf) -> ir::Number {
    if (node.op == ir::Op::extent) return {arguments[node.symbol].extents[node.integer]};
    if (node.op == ir::Op::read) return arguments[node.symbol].leaves[leaf];
    return {value_of(kernel, kernel.groups.at(node.integer), arguments).value_or(0)};
  });
  return number ? std::optional(number->integer) : std::nullopt;
}

bool is_unknown(const ir::Node& node) {
  return node.op == ir::Op::extent || (node.op == ir::Op::read && node.type.is_scalar());
}

Arguments with(Arguments arguments, const ir::Node& unknown, std::int64_t value) {
  verifier::Argument& argument = arguments[unknown.symbol];
  if (unknown.op == ir::Op::extent) {
    argument.extents[unknown.integer] = value;
  } else {
    argument.leaves[0] = ir::convert(unknown.type.scalar, ir::Scalar::i64, {value}).value;
  }
  return arguments;
}

Arguments first_guess(const ir::Kernel& kernel, const std::vector<ir::Expr>& conditions) {
  const std::int64_t size = 4 * *std::max_element(kernel.items.begin(), kernel.items.end());
  Arguments arguments;
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    const ir::Symbol& symbol = kernel.symbols[id];
    const int leaves = symbol.rank == 0 ? ir::leaf_count(symbol.type) : 0;
    arguments.push_back({std::vector(symbol.rank, size), ir::Numbers(leaves, {few, few})});
  }
  const auto raise = [&](const ir::Expr& e) {
    if (is_unknown(*e)) arguments = with(arguments, *e, size);
  };
  for (const ir::Expr& e : conditions) ir::for_each_node(e, raise);
  for (const ir::Expr& e : kernel.groups) ir::for_each_node(e, raise);
  return arguments;
}

/// Each way to make `condition` hold by setting one unknown to about the value of one of its parts.
/// Raising one is better, as it keeps the groups full.
std::vector<Arguments> repairs(const ir::Kernel& kernel, const ir::Expr& condition,
                               const Arguments& arguments) {
  std::set<std::int64_t> values;
  ir::for_each_node(condition, [&](const ir::Expr& e) {
    const std::int64_t value = e->type.is_scalar() ? value_of(kernel, e, arguments).value_or(0) : 0;
    if (value >= 0 && value <= size_limit) values.insert({value / 2, value, value + 1});
  });
  std::vector<Arguments> raised;
  std::vector<Arguments> lowered;
  ir::for_each_node(condition, [&](const ir::Expr& e) {
    if (!is_unknown(*e)) return;
    for (const std::int64_t value : values) {
      Arguments changed = with(arguments, *e, value);
      if (value == 0 || value_of(kernel, condition, changed) != 1) continue;
      (value > value_of(kernel, e, arguments) ? raised : lowered).push_back(std::move(changed));
    }
  });
  return raised.empty() ? lowered : raised;
}

}  // namespace

std::optional<Arguments> sample_arguments(const ir::Kernel& kernel) {
  std::vector<ir::Expr> conditions;
  for (const ir::Requirement& requirement : kernel.requirements) {
    for (const ir::Expr& part : conjuncts_of(requirement.condition)) conditions.push_back(part);
  }
  const auto unmet = [&](const Arguments& arguments) {
    std::vector<ir::Expr> found = conditions;
    std::erase_if(found, [&](const ir::Expr& e) { return value_of(kernel, e, arguments) == 1; });
    return found;
  };

  Arguments arguments = first_guess(kernel, conditions);
  for (std::size_t round = 0; round < most_repairs; ++round) {
    const std::vector<ir::Expr> failing = unmet(arguments);
    if (failing.empty()) break;
    std::vector<Arguments> choices = repairs(kernel, failing[round % failing.size()], arguments);
    if (choices.empty()) continue;
    // Ties go another way each round, so that two repairs do not undo each other for ever.
    std::rotate(choices.begin(), choices.begin() + round / 4 % choices.size(), choices.end());
    arguments = *std::min_element(choices.begin(), choices.end(), [&](auto& a, auto& b) {
      return unmet(a).size() < unmet(b).size();
    });
  }
  return verifier::group_counts(kernel, arguments) ? std::optional(arguments) : std::nullopt;
}

}  // namespace phasecl::codegen::page
