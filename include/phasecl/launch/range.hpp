#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <phasecl/ir/evaluate.hpp>
#include <phasecl/launch/argument.hpp>

namespace phasecl::launch {

struct Range {
  std::array<std::int64_t, 3> groups{};
  bool is_small = false;

  bool empty() const { return groups[0] == 0 || groups[1] == 0 || groups[2] == 0; }
};

/// Works out a launch's range, and checks its requirements and limits.
class RangeFinder {
 public:
  RangeFinder(const Program& program, const Form& form, Arguments arguments)
      : program_(program), form_(form), arguments_(arguments) {}

  Range find() const {
    // Requirements come first, as they may rule out a division by zero in the number of groups.
    for (const Requirement& requirement : form_.requirements) check(requirement);

    Range range{{group_count(0), group_count(1), group_count(2)}};
    const std::int64_t items = limited_product(std::array<std::int64_t, 4>{
        range.groups[0], range.groups[1], range.groups[2], program_.group_size});
    if (items > size_limit) {
      refuse(program_.name, ": a launch has at most 2^40 items, but this one has ",
             shape_text(range.groups), " groups of ", program_.group_size);
    }
    range.is_small = std::max(items, largest_size()) <= small_size_limit;
    return range;
  }

 private:
  void check(const Requirement& requirement) const {
    const Formula& condition = requirement.condition;
    if (exact_value(condition) != 0) return;
    refuse(program_.name, ": the requirement ", condition.text, " (", requirement.where,
           ") does not hold", values_in(condition));
  }

  std::int64_t group_count(std::size_t dimension) const {
    const Formula& groups = form_.groups[dimension];
    const std::int64_t count = exact_value(groups);
    if (count < 0) {
      refuse(program_.name, ": the number of groups, ", groups.text, ", is ", count,
             values_in(groups));
    }
    return count;
  }

  std::int64_t exact_value(const Formula& formula) const {
    if (formula.expr->op == ir::Op::constant) return formula.expr->integer;
    const std::optional<ir::Number> value = ir::evaluate(
        formula.expr, [this](const ir::Node& node, int leaf) { return known(node, leaf); });
    if (!value) {
      refuse(program_.name, ": ", formula.text, " overflows, or divides by zero",
             values_in(formula));
    }
    return value->integer;
  }

  ir::Number known(const ir::Node& node, int leaf) const {
    if (node.op == ir::Op::group_count) return {group_count(node.integer)};
    const Argument& argument = arguments_[node.symbol];
    if (node.op == ir::Op::extent) return {argument.buffer->extents()[node.integer]};
    if (program_.parameters[node.symbol].is_index) return {argument.index()};
    return ir::decode(node.type, argument.bytes.data())[leaf];
  }

  std::int64_t largest_size() const {
    std::int64_t largest = 0;
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
      if (const AnyBuffer* buffer = arguments_[k].buffer) {
        largest = std::max(largest, static_cast<std::int64_t>(buffer->size()));
        for (const std::int64_t extent : buffer->extents()) largest = std::max(largest, extent);
      } else if (program_.parameters[k].is_index) {
        largest = std::max(largest, arguments_[k].index());
      }
    }
    return largest;
  }

  /// Such as ", with x.size() = 1000, g.count() = 4": what the formula reads.
  std::string values_in(const Formula& formula) const {
    std::vector<std::string> settings;
    collect_settings(formula, settings);
    std::string text;
    for (const std::string& setting : settings) text += (text.empty() ? ", with " : ", ") + setting;
    return text;
  }

  void collect_settings(const Formula& formula, std::vector<std::string>& settings) const {
    ir::evaluate(formula.expr, [&](const ir::Node& node, int leaf) {
      const std::string setting = join(name_of(node), " = ", text_of(node));
      if (std::find(settings.begin(), settings.end(), setting) == settings.end()) {
        settings.push_back(setting);
        if (node.op == ir::Op::group_count) collect_settings(form_.groups[node.integer], settings);
      }
      return known(node, leaf);
    });
  }

  std::string name_of(const ir::Node& node) const {
    if (node.op == ir::Op::group_count) {
      return node.integer == 0 ? "g.count()" : join("g.count(", node.integer, ")");
    }
    const Parameter& parameter = program_.parameters[node.symbol];
    if (node.op == ir::Op::read) return parameter.name;
    return parameter.name + (parameter.rank == 1 ? ".size()" : join(".extent(", node.integer, ")"));
  }

  std::string text_of(const ir::Node& node) const {
    std::string text;
    for (int k = 0; const ir::Leaf leaf : ir::leaves_of(node.type)) {
      const ir::Number number = known(node, k);
      if (k++ > 0) text += ", ";
      if (ir::is_float(leaf.scalar)) {
        text += join(number.real);
      } else if (ir::is_unsigned(leaf.scalar)) {
        text += join(static_cast<std::uint64_t>(number.integer));
      } else {
        text += join(number.integer);
      }
    }
    return node.type.is_scalar() ? text : "(" + text + ")";
  }

  const Program& program_;
  const Form& form_;
  Arguments arguments_;
};

}  // namespace phasecl::launch
