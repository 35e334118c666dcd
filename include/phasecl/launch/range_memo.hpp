#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include <phasecl/launch/range.hpp>

namespace phasecl::launch {

/// Keeps the last launch's range, which holds until an argument that it depends on changes.
class RangeMemo {
 public:
  RangeMemo(const Program& program, const Form& form) : program_(program), form_(form) {
    for (const Parameter& parameter : program.parameters) {
      matters_.push_back(parameter.rank > 0 || parameter.is_index);
    }
    for (const Formula& groups : form.groups) mark_reads(*groups.expr);
    for (const Requirement& requirement : form.requirements)
      mark_reads(*requirement.condition.expr);
  }

  /// The arguments have passed `check_arguments`.
  Range find(Arguments arguments) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      if (!matters_[k]) continue;
      const Argument& argument = arguments[k];
      const std::span<const std::byte> bytes =
          argument.buffer != nullptr ? std::as_bytes(argument.buffer->extents()) : argument.bytes;
      std::vector<std::byte>& last = last_[k];
      if (!last.empty() && std::memcmp(bytes.data(), last.data(), last.size()) == 0) continue;
      range_.reset();
      last.assign(bytes.begin(), bytes.end());
    }
    if (!range_) range_ = RangeFinder(program_, form_, arguments).find();
    return *range_;
  }

 private:
  void mark_reads(const ir::Node& node) {
    if (node.op == ir::Op::read) matters_[node.symbol] = true;
    for (const ir::Expr& operand : node.operands) mark_reads(*operand);
  }

  const Program& program_;
  const Form& form_;
  std::vector<bool> matters_;
  std::vector<std::vector<std::byte>> last_{program_.parameters.size()};
  std::optional<Range> range_;
};

}  // namespace phasecl::launch
