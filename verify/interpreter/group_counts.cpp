#include <phasecl/ir/evaluate.hpp>

#include "verify/interpreter/interpreter.hpp"

namespace phasecl::verifier {
namespace {

template <class Factors>
bool is_within_limit(const Factors& factors, ir::Exact product = 1) {
  for (const std::int64_t factor : factors) {
    if (factor < 0 || factor > size_limit) return false;
    product = std::min(product * factor, ir::Exact{size_limit} + 1);
  }
  return product <= size_limit;
}

}  // namespace

std::optional<GroupId> group_counts(const ir::Kernel& kernel,
                                    const std::vector<Argument>& arguments) {
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    const Argument& argument = arguments.at(id);
    if (!is_within_limit(argument.extents)) return std::nullopt;
    if (ir::is_index(kernel.symbols[id].type.scalar) &&
        !is_within_limit(std::array{argument.leaves.at(0).integer})) {
      return std::nullopt;
    }
  }

  GroupId counts{};
  const auto known = [&](const ir::Node& node, int leaf) -> ir::Number {
    if (node.op == ir::Op::group_count) return {counts.at(node.integer)};
    const Argument& argument = arguments.at(node.symbol);
    if (node.op == ir::Op::extent) return {argument.extents.at(node.integer)};
    return argument.leaves.at(leaf);
  };
  for (std::size_t d = 0; d < counts.size(); ++d) {
    counts[d] = ir::evaluate(kernel.groups[d], known).value_or(ir::Number{-1}).integer;
  }
  if (!is_within_limit(counts, kernel.group_size())) return std::nullopt;
  for (const ir::Requirement& requirement : kernel.requirements) {
    if (ir::evaluate(requirement.condition, known).value_or(ir::Number{}).integer == 0) {
      return std::nullopt;
    }
  }
  return counts;
}

}  // namespace phasecl::verifier
