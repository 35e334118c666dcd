#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <phasecl/ir/builtin.hpp>
#include <phasecl/ir/type.hpp>
#include <phasecl/location.hpp>

namespace phasecl::ir {

/// A position in `Kernel::symbols`.
using SymbolId = int;

enum class Op : std::uint8_t {
  constant,     // a scalar: `integer` (a u64 as its bits) or `real`
  extent,       // of the global buffer `symbol`, on axis `integer`
  item_id,      // in dimension `integer`
  group_id,     // in dimension `integer`
  group_count,  // in dimension `integer`
  on_target,    // whether the form is for `Target(integer)`; `specialise` removes it

  // Places: these can be assigned, if they start from a read.
  read,      // `symbol[operands...]`, subscripts being Index; a variable or argument has none
  read_run,  // `type.lanes` consecutive scalars on the last axis of `symbol`
  lane,      // (vector, Index), which must be in bounds
  field,     // (struct), member number `integer`

  compose,      // a vector from scalar lanes, or a struct from its fields
  cast,         // lane by lane: integers wrap, float to integer saturates, to bool tests for zero
  reinterpret,  // the same bits, between scalars or vectors of one size

  // Operands have the node's type, a shift's count too. Data integers wrap, and use the low bits
  // of a count; narrow scalars come promoted, narrow vectors do not. An Index that leaves 64 bits,
  // or is shifted by a count outside 0..63, is an overflow fault.
  negate,
  bit_not,
  add,
  subtract,
  multiply,
  divide,     // integers truncate
  remainder,  // integers only
  ceil_divide,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  min,  // on floats, fmin
  max,  // on floats, fmax

  // Two scalars of one type give a bool.
  less,
  less_equal,
  equal,
  not_equal,

  // Conditions are scalar, and an operand that is not chosen is not evaluated.
  logical_not,
  logical_and,
  logical_or,
  select,  // (condition, then, otherwise)

  call,  // `builtin(operands...)`; predicates take a scalar and give a bool
};

struct Node;

/// Expressions are immutable and free of effects, and may share nodes.
using Expr = std::shared_ptr<const Node>;

struct Node {
  Op op = Op::constant;
  Type type{};
  std::vector<Expr> operands{};
  SymbolId symbol = -1;
  std::int64_t integer = 0;
  double real = 0;
  Builtin builtin{};
  Location where{};  // line 0 stands for the line of the enclosing statement
};

/// Only the CPU form tests vectors. As in OpenCL C, that gives a mask: signed integers, -1 in each
/// true lane and 0 in the others. A `select` on a mask works out both sides and goes lane by lane.
inline bool gives_mask(const Node& node) {
  return node.type.is_vector() && ((node.op >= Op::less && node.op <= Op::not_equal) ||
                                   (node.op == Op::call && is_predicate(node.builtin)));
}
inline bool is_blend(const Node& node) {
  return node.op == Op::select && node.operands[0]->type.is_vector();
}

inline Expr make(Node node) { return std::make_shared<const Node>(std::move(node)); }

}  // namespace phasecl::ir
