#include "verify/summary/floats.hpp"

#include <cmath>
#include <limits>

#include <phasecl/ir/arithmetic.hpp>

namespace phasecl::verifier {

using namespace logic;
using ir::Op;

namespace {

constexpr int origin_depth = 6;
constexpr long double endless = std::numeric_limits<long double>::infinity();

Int sign_bit(ir::Scalar type) { return two_to(ir::bits_of(type) - 1); }

/// Ranks run from minus this to this, and NaN's is one more.
Int infinity_rank(ir::Scalar type) {
  return ir::to_bits(type, {.real = std::numeric_limits<double>::infinity()});
}

long double value_at(ir::Scalar type, Int rank) {
  const Int end = infinity_rank(type);
  const Int bits = Floats::bits_at(type, std::clamp(rank, -end, end));
  return ir::from_bits(type, static_cast<std::uint64_t>(bits)).real;
}

}  // namespace

void Floats::reset() {
  functions_.clear();
  orders_.clear();
  origins_.clear();
  summary_.float_orders.clear();
}

Int Floats::bits_at(ir::Scalar type, Int rank) { return rank < 0 ? sign_bit(type) - rank : rank; }

Term Floats::opaque(const ir::Node& node, Range range, const Terms& operands) {
  // A compiler may fuse `a * b + c`, and not the same sum of a named product: those are two
  // functions.
  const auto is_product = [&](const ir::Expr& e) {
    return (node.op == Op::add || node.op == Op::subtract) &&
           (e->op == Op::negate ? e->operands[0] : e)->op == Op::multiply;
  };
  const int products =
      (is_product(node.operands.front()) ? 1 : 0) + (is_product(node.operands.back()) ? 2 : 0);
  int& function = functions_[{node.op, node.builtin, node.operands[0]->type.scalar,
                              node.type.scalar, products}];
  if (function == 0) function = summary_.theory.fresh({})->function;
  return apply(function, range, operands);
}

Term Floats::rank(ir::Scalar type, Term bits) {
  const Int end = infinity_rank(type);
  if (const auto known = bits.value()) {
    const Int size = *known % sign_bit(type);
    return size > end ? end + 1 : *known >= sign_bit(type) ? -size : size;
  }
  int& function = orders_[type];
  if (function == 0) function = summary_.theory.fresh({})->function;
  summary_.float_orders[function] = type;
  return apply(function, {-end, end + 1}, {bits});
}

Term Floats::compare(Op op, ir::Scalar type, Term a, Term b) {
  const Term left = rank(type, a);
  const Term right = rank(type, b);
  const Term is_number = at_most(right, infinity_rank(type));
  if (op == Op::less) return below(left, right) && is_number;
  if (op == Op::less_equal) return at_most(left, right) && is_number;
  const Term same = equal(left, right) && is_number;
  return op == Op::equal ? same : !same;
}

Floats::Bounds Floats::bounds(const Origin& origin, Term guard, int depth) {
  const ir::Node& node = *origin.node;
  const ir::Scalar from = node.operands[0]->type.scalar;
  const Bounds anything{-endless, endless, true};
  // A device may round a result, or keep it exact for a fused multiply-add.
  const auto rounded = [&](std::initializer_list<long double> corners) {
    const auto [low, high] = std::minmax(corners);
    const auto nearest = [&](long double v) {
      return node.type.scalar == ir::Scalar::f32 ? static_cast<long double>(static_cast<float>(v))
                                                 : static_cast<double>(v);
    };
    return Bounds{std::min(low, nearest(low)), std::max(high, nearest(high)), false};
  };
  if (!ir::is_float(from)) {
    const Range range = range_given(origin.operands[0], guard);
    return rounded({static_cast<long double>(range.low), static_cast<long double>(range.high)});
  }
  const Bounds a = bounds(from, origin.operands.front(), guard, depth);
  const bool is_binary = origin.operands.size() == 2 && node.op != Op::call;
  const Bounds b = is_binary ? bounds(from, origin.operands.back(), guard, depth) : a;
  if (node.op == Op::min || node.op == Op::max) {
    // With a NaN on one side, the other side is the result.
    Bounds result = node.op == Op::min
                        ? Bounds{std::min(a.low, b.low), std::min(a.high, b.high), false}
                        : Bounds{std::max(a.low, b.low), std::max(a.high, b.high), false};
    if (a.may_be_nan)
      result = {std::min(result.low, b.low), std::max(result.high, b.high), b.may_be_nan};
    if (b.may_be_nan)
      result = {std::min(result.low, a.low), std::max(result.high, a.high), a.may_be_nan};
    return result;
  }
  if (a.may_be_nan || b.may_be_nan || std::isinf(a.high - a.low) || std::isinf(b.high - b.low) ||
      std::isinf(a.low) || std::isinf(b.low)) {
    return anything;
  }
  switch (node.op) {
    case Op::cast: return rounded({a.low, a.high});
    case Op::negate: return {-a.high, -a.low, false};
    case Op::add: return rounded({a.low + b.low, a.high + b.high});
    case Op::subtract: return rounded({a.low - b.high, a.high - b.low});
    case Op::multiply:
      return rounded({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    case Op::call: break;
    default: return anything;
  }
  switch (node.builtin) {
    case ir::Builtin::floor: return {std::floor(a.low), std::floor(a.high), false};
    case ir::Builtin::ceil:
    case ir::Builtin::rint:
    case ir::Builtin::round:
    case ir::Builtin::trunc: return {std::floor(a.low), std::ceil(a.high), false};
    case ir::Builtin::fabs: return {0, std::max(-a.low, a.high), false};
    default: return anything;
  }
}

Floats::Bounds Floats::bounds(ir::Scalar type, Term bits, Term guard, int depth) {
  const Range ranks = range_given(rank(type, bits), guard);
  Bounds result{value_at(type, ranks.low), value_at(type, ranks.high),
                ranks.high > infinity_rank(type)};
  const auto origin = origins_.find(bits);
  if (depth > 0 && origin != origins_.end() && origin->second.node->type.scalar == type) {
    const Bounds worked_out = bounds(origin->second, guard, depth - 1);
    result = {std::max(result.low, worked_out.low), std::min(result.high, worked_out.high),
              result.may_be_nan && worked_out.may_be_nan};
  }
  // A device may flush a denormal to zero.
  const long double tiny = std::numeric_limits<float>::min();
  if (result.low > 0 && result.low < tiny) result.low = 0;
  if (result.high < 0 && result.high > -tiny) result.high = 0;
  return result;
}

Term Floats::to_integer(const ir::Node& node, Term bits, Term guard) {
  const Range type = range_of(node.type.scalar);
  const Bounds given = bounds(node.operands[0]->type.scalar, bits, guard, origin_depth);
  const auto saturated = [&](long double v) {
    return static_cast<Int>(
        std::clamp(v, static_cast<long double>(type.low), static_cast<long double>(type.high)));
  };
  Range range{saturated(given.low), saturated(given.high)};
  if (given.may_be_nan) range = hull(range, {0, 0});
  return minimum(maximum(opaque(node, type, {bits}), range.low), range.high);
}

Term Floats::operate(const ir::Node& node, const Terms& operands, Term guard) {
  const ir::Scalar from = node.operands[0]->type.scalar;
  const ir::Scalar to = node.type.scalar;
  if (node.op >= Op::less && node.op <= Op::not_equal) {
    return compare(node.op, from, operands[0], operands[1]);
  }
  if (node.op == Op::cast && to == ir::Scalar::boolean)
    return compare(Op::not_equal, from, operands[0], 0);
  if (node.op == Op::cast && !ir::is_float(to)) return to_integer(node, operands[0], guard);
  if (node.op == Op::call && node.builtin == ir::Builtin::isnan) {
    return compare(Op::not_equal, from, operands[0], operands[0]);
  }
  const Term result = opaque(node, range_of(to), operands);
  origins_.try_emplace(result, Origin{&node, operands});
  return result;
}

}  // namespace phasecl::verifier
