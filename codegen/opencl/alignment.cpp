#include "codegen/opencl/alignment.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::opencl {
namespace {

using ir::Op;

constexpr std::int64_t most_lanes = 16;

std::int64_t factor_of(std::int64_t value) {
  return std::int64_t{1} << std::countr_zero(static_cast<std::uint64_t>(value | most_lanes));
}

// A cast between integers keeps the low bits.
const ir::Expr& without_casts(const ir::Expr& e) {
  const bool keeps_bits =
      e->op == Op::cast && is_integer(e->type.scalar) && is_integer(e->operands[0]->type.scalar);
  return keeps_bits ? without_casts(e->operands[0]) : e;
}

}  // namespace

Alignment::Alignment(const ir::Kernel& kernel)
    : kernel_(kernel), changed_(ir::changed_in(kernel.body)) {
  // Twice, so that an equality passes on what a later requirement tells.
  for (int round = 0; round < 2; ++round) {
    for (const ir::Requirement& required : kernel.requirements) note_condition(required.condition);
  }
}

std::int64_t Alignment::factor(const ir::Expr& whole) const {
  const ir::Expr& e = without_casts(whole);
  if (!is_integer(e->type.scalar)) return 1;
  const auto of = [&](std::size_t operand) { return factor(e->operands[operand]); };
  switch (e->op) {
    case Op::constant: return factor_of(e->integer);
    case Op::extent:
    case Op::read: {
      const auto fact = facts_.find({e->op, e->symbol, e->integer});
      const auto declared = factors_.find(e->symbol);
      return std::max(fact == facts_.end() ? 1 : fact->second,
                      declared == factors_.end() ? 1 : declared->second);
    }
    case Op::negate: return of(0);
    case Op::add:
    case Op::subtract:
    case Op::remainder:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::min:
    case Op::max: return std::min(of(0), of(1));
    case Op::bit_and: return std::max(of(0), of(1));
    case Op::multiply: return factor_of(of(0) * of(1));
    case Op::shift_left:
      return factor_of(
          of(0) << (ir::constant_value(without_casts(e->operands[1])).value_or(0) & 7));
    case Op::select: return std::min(of(1), of(2));
    default: return 1;
  }
}

std::int64_t Alignment::offset_factor(const ir::Node& read) const {
  std::int64_t result = most_lanes;
  int axis = 0;
  for (const ir::Expr& subscript : read.operands) {
    const std::int64_t extent = factor(ir::extent(kernel_, read.symbol, axis++));
    result = std::min(factor_of(result * extent), factor(subscript));
  }
  return result;
}

void Alignment::learn(const ir::Declare& declare) {
  if (!declare.initial || changed_.contains(declare.symbol)) return;
  factors_[declare.symbol] = factor(declare.initial);
  if (declare.initial->type == ir::Type(ir::Scalar::boolean)) {
    Facts before = assume(declare.initial);
    conditions_[declare.symbol] = std::exchange(facts_, std::move(before));
  }
}

void Alignment::learn(const ir::For& loop) {
  std::int64_t common = loop.steps == ir::Steps::halving ? 1 : factor(loop.begin);
  if (loop.steps == ir::Steps::range) common = std::min(common, factor(loop.step));
  factors_[loop.counter] = common;
}

Alignment::Facts Alignment::assume(const ir::Expr& condition) {
  Facts before = facts_;
  note_condition(condition);
  return before;
}

void Alignment::note_condition(const ir::Expr& condition) {
  if (condition->op == Op::logical_and) {
    for (const ir::Expr& part : condition->operands) note_condition(part);
  } else if (condition->op == Op::read) {
    const auto told = conditions_.find(condition->symbol);
    if (told == conditions_.end()) return;
    for (const auto& [leaf, factor] : told->second) facts_[leaf] = std::max(facts_[leaf], factor);
  } else if (condition->op == Op::equal) {
    const ir::Expr& left = without_casts(condition->operands[0]);
    const ir::Expr& right = without_casts(condition->operands[1]);
    note_factor(left, factor(right));
    note_factor(right, factor(left));
    if (left->op == Op::remainder && ir::constant_value(right) == 0) {
      note_factor(left->operands[0], factor(left->operands[1]));
    }
  }
}

void Alignment::note_factor(const ir::Expr& whole, std::int64_t factor) {
  const ir::Expr& e = without_casts(whole);
  const bool is_fixed = e->op == Op::read && e->operands.empty() && !changed_.contains(e->symbol);
  if (e->op != Op::extent && !is_fixed) return;
  std::int64_t& known = facts_[{e->op, e->symbol, e->integer}];
  known = std::max(known, factor);
}

}  // namespace phasecl::codegen::opencl
