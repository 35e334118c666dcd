#include "codegen/tools/simplify.hpp"

#include <bit>

#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

using ir::Expr;
using ir::Op;

constexpr std::int64_t largest_modulus = std::int64_t{1} << 20;

bool is_power_of_two(std::int64_t n) { return n > 0 && std::has_single_bit(std::uint64_t(n)); }

/// Each rule gives null where it does not apply.
class Rules {
 public:
  Rules(const Ranges& ranges, const Oracle& oracle) : ranges_(ranges), oracle_(oracle) {}

  Expr on_indices(const Expr& e) const {
    const Linear a(e->operands[0]);
    const Linear b(e->operands[1]);
    switch (e->op) {
      case Op::less: return truth(is_natural(b - a - 1));
      case Op::less_equal: return truth(is_natural(b - a));
      case Op::equal:
      case Op::not_equal: {
        const std::optional<bool> equal = is_zero(a - b);
        return equal ? truth(*equal == (e->op == Op::equal)) : nullptr;
      }
      case Op::min:
      case Op::max: return extreme(e, a, b);
      case Op::add:
      case Op::subtract: return collected(e);
      default: break;
    }
    if (b.is_constant() && ranges_.is_total(e)) {
      const Expr linear = by_constant(e->op, a, b.constant);
      return linear ? linear : without_whole_periods(e, a, b.constant);
    }
    return e->op == Op::remainder ? wrap_around(a, b) : nullptr;
  }

 private:
  static Expr truth(std::optional<bool> known) {
    return known ? ir::boolean_constant(*known) : nullptr;
  }

  std::optional<bool> is_natural(const Linear& sum) const {
    const Interval values = ranges_.of(sum);
    if (values.low >= 0) return true;
    if (values.high < 0) return false;
    return oracle_ ? oracle_(sum) : std::nullopt;
  }

  std::optional<bool> is_zero(const Linear& sum) const {
    const std::optional<bool> above = is_natural(sum - 1);
    if (above == true) return false;
    const std::optional<bool> below = is_natural(sum * -1 - 1);
    if (below == true) return false;
    return above && below ? std::optional(true) : std::nullopt;
  }

  /// Where the operands are equal either will do, so the ranges are asked both ways.
  Expr extreme(const Expr& e, const Linear& a, const Linear& b) const {
    const std::optional<bool> ascends = ranges_.of(a - b).low >= 0 ? false : is_natural(b - a);
    return ascends ? e->operands[*ascends == (e->op == Op::min) ? 0 : 1] : nullptr;
  }

  /// A sum with its like terms collected, where that is shorter.
  Expr collected(const Expr& e) const {
    const Expr sum = Linear(e).expression();
    return node_count(sum) < node_count(e) && ranges_.is_total(sum) ? sum : nullptr;
  }

  /// `a % n`, where `a` passes `n` at most once.
  Expr wrap_around(const Linear& a, const Linear& n) const {
    if (!ranges_.is_total(a.expression()) || !ranges_.is_total(n.expression())) return nullptr;
    const std::optional<bool> has_passed = is_natural(a - n);
    if (has_passed == false && is_natural(a) == true) return a.expression();
    if (has_passed == true && is_natural(a - n * 2) == false) return (a - n).expression();
    return nullptr;
  }

  /// `a` is `quotient * modulus + rest`, and `rest` is from 0 to below the modulus.
  struct Parts {
    Linear quotient;
    Linear rest;
  };
  std::optional<Parts> split(const Linear& a, std::int64_t modulus) const {
    Parts parts{0, a.constant};
    for (const Linear::Term& term : a.terms) {
      if (term.factor % modulus == 0) {
        parts.quotient.add({term.part, term.factor / modulus});
      } else {
        parts.rest.add(term);
      }
    }
    const Interval rest = ranges_.of(parts.rest);
    if (!rest.is_within(-size_limit, size_limit)) return std::nullopt;
    auto period = std::int64_t(floor_divide(rest.low, modulus));
    if (floor_divide(rest.high, modulus) > period + 1) return std::nullopt;
    const std::optional<bool> is_in_next = is_natural(parts.rest - (period + 1) * modulus);
    if (!is_in_next) return std::nullopt;
    if (*is_in_next) ++period;
    return Parts{parts.quotient + period, parts.rest - period * modulus};
  }

  Expr by_constant(Op op, const Linear& a, std::int64_t c) const {
    if (c < -largest_modulus || c > largest_modulus) return nullptr;
    if (op == Op::bit_and || op == Op::bit_xor) return masked(op, a, c);
    const bool is_shift = op == Op::shift_right && largest_modulus >> c > 0;
    const bool is_division = (op == Op::divide || op == Op::remainder) && ranges_.of(a).low >= 0;
    if (!is_shift && !is_division) return nullptr;
    const auto parts = split(a, is_shift ? std::int64_t{1} << c : c);
    if (!parts) return nullptr;
    return (op == Op::remainder ? parts->rest : parts->quotient).expression();
  }

  /// `(256 * group + i) % 4` is `i % 4`.
  Expr without_whole_periods(const Expr& e, const Linear& a, std::int64_t c) const {
    const bool is_mask = e->op == Op::bit_and && c > 0 && c <= largest_modulus;
    if (!is_mask && (e->op != Op::remainder || ranges_.of(a).low < 0)) return nullptr;
    const auto period = is_mask ? std::int64_t(std::bit_ceil(std::uint64_t(c) + 1)) : c;
    Linear rest = a;
    const auto dropped = std::erase_if(
        rest.terms, [&](const Linear::Term& term) { return term.factor % period == 0; });
    if (dropped == 0 || ranges_.of(rest).low < 0) return nullptr;
    return ir::binary(e->op, rest.expression(), e->operands[1]);
  }

  Expr masked(Op op, const Linear& a, std::int64_t mask) const {
    const bool is_low_bits = mask > 0 && is_power_of_two(mask + 1);
    const std::int64_t modulus = is_low_bits ? mask + 1 : mask < 0 ? -mask : mask;
    if (!is_power_of_two(modulus) || (mask < 0 && op == Op::bit_xor)) return nullptr;
    const auto parts = split(a, modulus);
    if (!parts) return nullptr;
    const Linear high = parts->quotient * modulus;
    if (mask < 0) return high.expression();
    if (is_low_bits)
      return (op == Op::bit_and ? parts->rest : high + mask - parts->rest).expression();
    const Expr bit = ir::binary(op, parts->quotient.expression(), ir::index_constant(1));
    const Linear moved = Linear(simplify_node(bit, ranges_, oracle_)) * modulus;
    return (op == Op::bit_and ? moved : moved + parts->rest).expression();
  }

  const Ranges& ranges_;
  const Oracle& oracle_;
};

Expr fold_constants(const Expr& e) {
  const auto a = ir::constant_value(e->operands.front());
  const auto b = ir::constant_value(e->operands.back());
  if (!a || !b || !e->type.is_scalar() || is_float(e->type.scalar)) return nullptr;
  const ir::Scalar from = e->operands[0]->type.scalar;
  const ir::Result result =
      e->op == Op::cast ? convert(e->type.scalar, from, {*a}) : apply(e->op, from, {*a}, {*b});
  return result.fault ? nullptr : ir::constant(e->type.scalar, result.value.integer);
}

Expr fold_logic(const Expr& e) {
  const Expr& left = e->operands[0];
  const Expr& right = e->operands[1];
  if (e->op == Op::select) {
    return left->op == Op::constant ? ir::select(left, right, e->operands[2]) : nullptr;
  }
  if (ir::constant_value(right) == (e->op == Op::logical_or ? 1 : 0)) return right;
  return left->op == Op::constant || right->op == Op::constant ? ir::binary(e->op, left, right)
                                                               : nullptr;
}

}  // namespace

Expr fold_node(const Expr& e) {
  Expr folded;
  if (e->op >= Op::logical_and && e->op <= Op::select) folded = fold_logic(e);
  if (e->op == Op::cast || (e->op >= Op::negate && e->op <= Op::logical_not))
    folded = fold_constants(e);
  return folded ? folded : e;
}

Expr simplify_node(const Expr& e, const Ranges& ranges, const Oracle& oracle) {
  const bool is_on_indices = e->op >= Op::add && e->op <= Op::not_equal &&
                             e->operands[0]->type == ir::Type(ir::Scalar::index);
  if (Expr folded = fold_node(e); folded != e || !is_on_indices) return folded;
  const Interval values = ranges.of(e);
  if (values.low == values.high) return ir::index_constant(std::int64_t(values.low));
  const Expr simpler = Rules(ranges, oracle).on_indices(e);
  return simpler ? simpler : e;
}

Expr simplify(const Expr& e, const Ranges& ranges) {
  return ir::rewrite(e, [&](const Expr& node) { return simplify_node(node, ranges); });
}

}  // namespace phasecl::codegen
