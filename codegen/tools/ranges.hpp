#pragma once

#include <map>

#include <phasecl/ir/arithmetic.hpp>

#include "codegen/tools/linear.hpp"
#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// The values from `low` to `high`, both included.
struct Interval {
  ir::Exact low;
  ir::Exact high;

  bool is_within(ir::Exact least, ir::Exact most) const { return low >= least && high <= most; }
};

/// Bounds on integers that hold in every launch, whatever the guards around them.
class Ranges {
 public:
  /// Knows the counters and the unchanged variables that the kernel has now.
  explicit Ranges(const ir::Kernel& kernel);

  /// Takes in what one statement, not those nested in it, declares.
  void learn(const ir::Stmt& stmt);

  Interval of(const ir::Expr& e) const;
  Interval of(const Linear& sum) const;

  /// Whether one node, given its operands, cannot divide by zero, overflow or miss its lane.
  bool is_defined(const ir::Expr& e) const;
  /// Whether `e` can be worked out anywhere that its variables live: it reads no array, and each
  /// node is defined.
  bool is_total(const ir::Expr& e) const;

 private:
  Interval of_leaf(const ir::Node& node) const;
  Interval of_operation(const ir::Node& node) const;

  const ir::Kernel& kernel_;
  std::map<ir::SymbolId, Interval> variables_;
};

/// Rounds down; `divisor` is positive.
constexpr ir::Exact floor_divide(ir::Exact value, ir::Exact divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

}  // namespace phasecl::codegen
