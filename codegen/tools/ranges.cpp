#include "codegen/tools/ranges.hpp"

#include <algorithm>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

using ir::Exact;
using ir::Op;

/// Sums of a few such values stay inside 64 bits.
constexpr Exact modest = Exact{1} << 58;

Interval whole(ir::Scalar type) {
  return type == ir::Scalar::boolean ? Interval{0, 1} : Interval{lowest_of(type), highest_of(type)};
}

Interval spanning(std::initializer_list<Exact> values) {
  return {std::min(values), std::max(values)};
}

Exact all_ones(Exact at_least) {
  Exact ones = 0;
  while (ones < at_least) ones = 2 * ones + 1;
  return ones;
}

/// Both operands are within 64 signed bits. The result is as if nothing wrapped.
std::optional<Interval> combine(Op op, int bits, Interval a, Interval b) {
  const bool is_count = b.is_within(0, bits - 1);
  switch (op) {
    case Op::add: return Interval{a.low + b.low, a.high + b.high};
    case Op::subtract: return Interval{a.low - b.high, a.high - b.low};
    case Op::multiply:
      return spanning({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    case Op::divide:
    case Op::ceil_divide: {
      if (b.low < 1) return std::nullopt;
      const Interval quotient =
          spanning({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
      return Interval{quotient.low, quotient.high + (op == Op::ceil_divide ? 1 : 0)};
    }
    case Op::remainder: {
      const Exact most = std::max({b.high, -b.low, Exact{1}}) - 1;
      return Interval{std::clamp(a.low, -most, Exact{0}), std::clamp(a.high, Exact{0}, most)};
    }
    case Op::shift_left:
      if (!is_count || b.high > 62) return std::nullopt;
      return combine(Op::multiply, bits, a, {Exact{1} << b.low, Exact{1} << b.high});
    case Op::shift_right:
      if (!is_count) return std::nullopt;
      return spanning({a.low >> b.low, a.low >> b.high, a.high >> b.low, a.high >> b.high});
    case Op::bit_and:
      if (a.low < 0 && b.low < 0) return std::nullopt;
      return Interval{0, a.low < 0 ? b.high : b.low < 0 ? a.high : std::min(a.high, b.high)};
    case Op::bit_or:
    case Op::bit_xor:
      if (a.low < 0 || b.low < 0) return std::nullopt;
      return Interval{0, all_ones(std::max(a.high, b.high))};
    case Op::min: return Interval{std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::max: return Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
    default: return std::nullopt;
  }
}

}  // namespace

Ranges::Ranges(const ir::Kernel& kernel) : kernel_(kernel) {
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) { learn(stmt); });
}

void Ranges::learn(const ir::Stmt& stmt) {
  if (const auto* declare = stmt.as<ir::Declare>()) {
    const ir::Symbol& symbol = kernel_.symbols[declare->symbol];
    if (symbol.mode == ir::Mode::in && symbol.type.is_scalar() && is_integer(symbol.type.scalar)) {
      variables_[declare->symbol] = of(declare->initial);
    }
  } else if (const auto* loop = stmt.as<ir::For>()) {
    const Interval begin = of(loop->begin);
    Interval counter{begin.low, of(loop->end).high - 1};
    if (loop->steps == ir::Steps::halving) counter = {1, begin.high};
    // Nothing is promised of a loop that never runs.
    variables_[loop->counter] = {counter.low, std::max(counter.low, counter.high)};
  }
}

Interval Ranges::of_leaf(const ir::Node& node) const {
  switch (node.op) {
    case Op::constant: return spanning({exact(node.type.scalar, {node.integer})});
    case Op::item_id: return {0, kernel_.items[node.integer] - 1};
    case Op::read: {
      if (const auto found = variables_.find(node.symbol); found != variables_.end()) {
        return found->second;
      }
      const bool is_size = node.symbol < kernel_.parameter_count && is_index(node.type.scalar);
      return is_size ? Interval{0, size_limit} : whole(node.type.scalar);
    }
    default: return {0, size_limit};
  }
}

Interval Ranges::of_operation(const ir::Node& node) const {
  const Interval any = whole(node.type.scalar);
  const auto operand = [&](int k) { return of(node.operands[k]); };
  if (node.op == Op::cast) return is_float(node.operands[0]->type.scalar) ? any : operand(0);
  if (node.op == Op::negate || node.op == Op::bit_not) {
    const Interval a = operand(0);
    const Exact less = node.op == Op::negate ? 0 : 1;
    return {-a.high - less, -a.low - less};
  }
  if (node.op == Op::select) {
    const Interval a = operand(1);
    const Interval b = operand(2);
    return spanning({a.low, a.high, b.low, b.high});
  }
  if (node.op < Op::add || node.op > Op::max) return any;
  const Interval a = operand(0);
  const Interval b = operand(1);
  if (std::max(a.high, b.high) > highest_of(ir::Scalar::i64)) return any;
  return combine(node.op, bits_of(node.type.scalar), a, b).value_or(any);
}

Interval Ranges::of(const ir::Expr& e) const {
  if (e->op <= Op::read) return of_leaf(*e);
  const Interval any = whole(e->type.scalar);
  if (e->type.scalar == ir::Scalar::boolean) return any;
  const Interval found = of_operation(*e);
  return found.is_within(any.low, any.high) ? found : any;
}

Interval Ranges::of(const Linear& sum) const {
  Interval total{sum.constant, sum.constant};
  for (const Linear::Term& term : sum.terms) {
    const Interval part = of(term.part);
    const Interval scaled = spanning({part.low * term.factor, part.high * term.factor});
    total = {total.low + scaled.low, total.high + scaled.high};
  }
  return total;
}

bool Ranges::is_defined(const ir::Expr& e) const {
  if (e->op == Op::lane && e->operands[1]->op != Op::constant) return false;
  const bool is_whole_number = !e->type.record && is_integer(e->type.scalar);
  if (is_whole_number && e->op >= Op::divide && e->op <= Op::shift_right) {
    const Exact least = e->op >= Op::shift_left ? 0 : 1;
    const Exact most = e->op >= Op::shift_left ? 63 : modest;
    if (e->type.is_vector() || !of(e->operands[1]).is_within(least, most)) return false;
  }
  return !is_index(e->type.scalar) || of(e).is_within(-modest, modest);
}

bool Ranges::is_total(const ir::Expr& e) const {
  return (!is_read(*e) || e->operands.empty()) && is_defined(e) &&
         std::all_of(e->operands.begin(), e->operands.end(),
                     [&](const ir::Expr& operand) { return is_total(operand); });
}

}  // namespace phasecl::codegen
