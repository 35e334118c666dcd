// Integer arithmetic: exact for Index, wrapped for the data types.

#include "verify/summary/executor.hpp"

namespace phasecl::verifier {

using namespace logic;
using ir::Op;
using Cause = Obligation::Cause;

Term Executor::wrapped(Term a, ir::Scalar type) const {
  const Range range = range_of(type);
  if (ir::is_index(type) || range.contains(a->range) || range.contains(range_here(a))) return a;
  // A wrap that is ruled out now need not burden every later question about this subscript.
  if (is_recording_ && !a->has_functions && range.size() >= two_to(32) &&
      summary_.proves(path_.guard, within(a, range), Budget::optional)) {
    return a;
  }
  return wrap(a, range);
}

Term Executor::divide(const ir::Expr& e, Term a, Term b) {
  const Range type = range_of(e->type.scalar);
  oblige(Cause::zero_divisor, e, !equal(b, 0));
  if (type.low < 0) oblige(Cause::lowest_by_minus_one, e, !(equal(a, type.low) && equal(b, -1)));

  const Term b_is_positive = range_here(b).low >= 0 ? 1 : at_most(0, b);
  const Term divisor = choice(b_is_positive, b, -b);
  if (e->op == Op::ceil_divide)
    return quotient(choice(b_is_positive, a, -a) + divisor - 1, divisor);
  const Term a_is_positive = range_here(a).low >= 0 ? 1 : at_most(0, a);
  if (e->op == Op::remainder)
    return choice(a_is_positive, residue(a, divisor), -residue(-a, divisor));
  const Term toward_zero = choice(a_is_positive, quotient(a, divisor), -quotient(-a, divisor));
  return choice(b_is_positive, toward_zero, -toward_zero);
}

Term Executor::integer_operation(const ir::Expr& e, Term a, Term b) {
  switch (e->op) {
    case Op::negate: return -a;
    case Op::bit_not: return -a - 1;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::shift_left:
    case Op::shift_right: {
      const bool is_exact = ir::is_index(e->type.scalar);
      const int bits = is_exact ? bit_length(index_range_.high) + 1 : ir::bits_of(e->type.scalar);
      if (is_exact) oblige(Cause::shift_count, e, within(b, {0, bits - 1}));
      const bool is_plain = is_exact || Range{0, bits - 1}.contains(range_here(b));
      const Term scale = power(is_plain ? b : residue(b, bits));
      return e->op == Op::shift_left ? a * scale : quotient(a, scale);
    }
    case Op::bit_and: return bitwise(Kind::bit_and, a, b);
    case Op::bit_or: return bitwise(Kind::bit_or, a, b);
    case Op::bit_xor: return bitwise(Kind::bit_xor, a, b);
    case Op::min: return minimum(a, b);
    case Op::max: return maximum(a, b);
    default: return divide(e, a, b);
  }
}

Term Executor::integer_call(const ir::Node& node, const Terms& operands) {
  const Range type = range_of(node.type.scalar);
  const int bits = ir::bits_of(node.type.scalar);
  const Term a = operands.front();
  const Term b = operands.back();
  const auto saturated = [&](Term exact) { return minimum(maximum(exact, type.low), type.high); };
  switch (node.builtin) {
    case ir::Builtin::add_sat: return saturated(a + b);
    case ir::Builtin::sub_sat: return saturated(a - b);
    case ir::Builtin::hadd: return quotient(a + b, 2);
    case ir::Builtin::rhadd: return quotient(a + b + 1, 2);
    case ir::Builtin::mul_hi: return quotient(a * b, two_to(bits));
    case ir::Builtin::clz:
    case ir::Builtin::popcount: {
      const bool is_narrow = node.builtin == ir::Builtin::popcount && a->range.low >= 0;
      const int most = is_narrow ? std::min(bit_length(a->range.high), bits) : bits;
      const Term count = floats_.opaque(node, {0, bits}, operands);
      if (node.builtin == ir::Builtin::popcount) return minimum(count, most);
      return choice(equal(a, 0), bits, minimum(count, bits - 1));
    }
    default: return floats_.opaque(node, type, operands);
  }
}

Terms Executor::reinterpreted(const ir::Node& node, const Terms& leaves) const {
  const int from = ir::bits_of(node.operands[0]->type.scalar);
  const int to = ir::bits_of(node.type.scalar);
  Terms result;
  for (int lane = 0; lane < node.type.lanes; ++lane) {
    const int first = lane * to / from;
    Term bits = quotient(leaves[first], two_to(lane * to % from));
    if (to > from) bits = 0;
    for (int k = 0; to > from && k < to / from; ++k) {
      bits = bits + residue(leaves[first + k], two_to(from)) * two_to(k * from);
    }
    result.push_back(wrapped(bits, node.type.scalar));
  }
  return result;
}

}  // namespace phasecl::verifier
