// Quotients, residues and the operations on bits, which mostly reduce to them.
#include "verify/logic/polynomials.hpp"

namespace phasecl::logic {
namespace {

constexpr int mask_edge_limit = 8;

Int bound_over(Int bound, Int divisor) {
  return magnitude(bound) >= infinity ? bound : floor_div(bound, divisor);
}

/// A term equal to `a` modulo `modulus`, without the wraps that cannot matter.
Term unwrapped(Term a, Int modulus) {
  if (a->kind == Kind::residue && a->operands[1].value().value_or(1) % modulus == 0) {
    return a->operands[0];
  }
  if (a->kind != Kind::product && a->kind != Kind::sum) return a;
  if (a->kind == Kind::product) {
    Terms factors = a->operands;
    for (Term& factor : factors) factor = unwrapped(factor, modulus);
    return rebuilt(a, factors);
  }
  Linear sum(a->constant);
  for (std::size_t k = 0; k < a->operands.size(); ++k) {
    const Term part = unwrapped(a->operands[k], modulus);
    const bool stays_small = magnitude(a->factors[k]) < two_to(32);
    sum.add(stays_small ? part : a->operands[k], a->factors[k]);
  }
  return sum.term();
}

/// Brings the constant and the coefficients near zero.
Term reduced(Term a, Int modulus) {
  Linear sum(a);
  const auto reduce = [&](Int n) {
    return floor_mod(n + (modulus - 1) / 2, modulus) - (modulus - 1) / 2;
  };
  if (magnitude(sum.constant) >= modulus) sum.constant = reduce(sum.constant);
  for (auto& [part, factor] : sum.parts) {
    if (magnitude(factor) >= modulus) factor = reduce(factor);
  }
  return sum.term();
}

/// `a` less a multiple of `modulus`, if that brings all its values into range.
std::optional<Term> shifted_into(Term a, Int modulus, Int lowest) {
  if (!a->range.is_finite()) return std::nullopt;
  const Int periods = floor_div(a->range.low - lowest, modulus);
  if (periods != floor_div(a->range.high - lowest, modulus)) return std::nullopt;
  return a - periods * modulus;
}

Term and_constant(Term a, Int mask) {
  // Above its highest bit, a value has only zeros.
  if (a->range.low >= 0 && a->range.is_finite()) mask &= two_to(bit_length(a->range.high)) - 1;
  if (mask < 0) return a - and_constant(a, ~mask);
  Term result = 0;
  for (int low = 0; mask >> low != 0; ++low) {
    int length = 0;
    while ((mask >> (low + length) & 1) != 0) ++length;
    if (length > 0)
      result = result + residue(quotient(a, two_to(low)), two_to(length)) * two_to(low);
    low += length;
  }
  return result;
}

bool is_power_of_two(Term a) {
  const Linear sum(a);
  if (sum.constant != 0 || sum.parts.size() != 1) return false;
  const auto [part, factor] = sum.parts[0];
  return part->kind == Kind::power && factor > 0 && (factor & (factor - 1)) == 0;
}

/// The masks `p - 1`, `p` and `-p`, for a power of two that is known only at run time.
std::optional<Term> and_by_power(Term a, Term mask) {
  if (is_power_of_two(mask + 1)) return residue(a, mask + 1);
  if (is_power_of_two(mask)) return choice(equal(residue(quotient(a, mask), 2), 1), mask, 0);
  if (is_power_of_two(-mask)) return a - residue(a, -mask);
  return std::nullopt;
}

bool is_simple_mask(Term a, Int mask) {
  int edges = 0;
  for (Int rest = mask ^ (mask >> 1); rest != 0; rest &= rest - 1) ++edges;
  return edges <= mask_edge_limit || Range{0, two_to(16)}.contains(a->range);
}

/// The bits that may be set in a term that is never negative.
Int possible_bits(Term a) {
  if (a->range.low < 0 || !a->range.is_finite()) return -1;
  const Int below_top = two_to(bit_length(a->range.high)) - 1;
  const Linear sum(a);
  const Int common = content_of(a);
  Int bits = sum.constant;
  for (const auto& [part, factor] : sum.parts) {
    const bool is_field = factor > 0 && (factor & (factor - 1)) == 0 && part->range.low >= 0;
    const Int field = is_field ? (two_to(bit_length(part->range.high)) - 1) * factor : -1;
    if (bits < 0 || field < 0 || (bits & field) != 0) return below_top & -(common & -common);
    bits |= field;
  }
  return bits;
}

/// For `high << k | low`, with `k` known only at run time: the bits from `k` up, and those below,
/// are worked out apart.
std::optional<Term> by_halves(Kind kind, Term a, Term b) {
  for (const Term scale : atoms_of(a)) {
    if (scale->kind != Kind::power) continue;
    const Division x = long_division(a, scale);
    const Division y = long_division(b, scale);
    const auto is_low = [&](Term rest) {
      return rest == Term(0) ||
             (rest->kind == Kind::residue && rest->constant == 0 && rest->operands[1] == scale);
    };
    if (is_low(x.rest) && is_low(y.rest))
      return bitwise(kind, x.quotient, y.quotient) * scale + bitwise(kind, x.rest, y.rest);
  }
  return std::nullopt;
}

Range bitwise_range(Kind kind, Range a, Range b) {
  if (kind == Kind::bit_and && (a.low >= 0 || b.low >= 0)) {
    return {0, std::min(a.low >= 0 ? a.high : infinity, b.low >= 0 ? b.high : infinity)};
  }
  const Range both = hull(a, b);
  if (!both.is_finite()) return {both.low >= 0 ? 0 : -infinity, infinity};
  const Int end = two_to(bit_length(std::max(both.high, ~both.low)));
  return {both.low >= 0 ? 0 : -end, end - 1};
}

}  // namespace

Term quotient(Term a, Term b) {
  const Range r = a->range;
  const Int divisor = b.value().value_or(0);
  if (divisor < 1) {
    const Int least = std::max<Int>(b->range.low, 1);
    const Int most = std::max<Int>(b->range.high, 1);
    const Int low = r.low < 0 ? bound_over(r.low, least) : most < infinity ? r.low / most : 0;
    const Int high = r.high < 0 ? -1 : bound_over(r.high, least);
    return Pool::intern({.kind = Kind::quotient, .operands = {a, b}, .range = {low, high}});
  }
  Linear whole;
  Linear rest;
  const Linear sum(a);
  whole.constant = floor_div(sum.constant, divisor);
  rest.constant = floor_mod(sum.constant, divisor);
  for (const auto& [part, factor] : sum.parts) {
    if (factor % divisor == 0) {
      whole.add(part, factor / divisor);
    } else {
      rest.add(part, factor);
    }
  }
  const Term left = rest.term();
  const Int inner = left->kind == Kind::quotient ? left->operands[1].value().value_or(0) : 0;
  if (inner > 0 && saturating_product(inner, divisor) <= two_to(64)) {
    return whole.term() + quotient(left->operands[0], inner * divisor);
  }
  const Range range{bound_over(left->range.low, divisor), bound_over(left->range.high, divisor)};
  return whole.term() +
         Pool::intern({.kind = Kind::quotient, .operands = {left, b}, .range = range});
}

Term residue(Term a, Term b, Int lowest) {
  const Int modulus = b.value().value_or(0);
  if (modulus < 1) {
    const Int high =
        std::min(b->range.high < infinity ? std::max<Int>(b->range.high - 1, 0) : infinity,
                 a->range.low >= 0 ? a->range.high : infinity);
    if (a->range.low >= 0 && a->range.high < b->range.low) return a;
    return Pool::intern({.kind = Kind::residue, .operands = {a, b}, .range = {0, high}});
  }
  if (const auto plain = shifted_into(a, modulus, lowest)) return *plain;
  if (modulus == 1) return lowest;
  a = reduced(unwrapped(reduced(a, modulus), modulus), modulus);
  if (const auto plain = shifted_into(a, modulus, lowest)) return *plain;
  return Pool::intern({.kind = Kind::residue,
                       .operands = {a, b},
                       .constant = lowest,
                       .range = {lowest, lowest + modulus - 1}});
}

Term wrap(Term a, Range type) { return residue(a, type.size(), type.low); }

Term power(Term exponent) {
  const auto at = [](Int e) { return two_to(static_cast<int>(std::clamp<Int>(e, 0, 64))); };
  // So that `1 << (k + 1)` is seen to be twice `1 << k`.
  const Int extra = exponent->kind == Kind::sum ? exponent->constant : 0;
  if (extra > 0 && exponent->range.low >= extra && exponent->range.high <= 64)
    return power(exponent - extra) * at(extra);
  return Pool::intern({.kind = Kind::power,
                       .operands = {exponent},
                       .range = {at(exponent->range.low), at(exponent->range.high)}});
}

Term bitwise(Kind kind, Term a, Term b) {
  if (a.value()) std::swap(a, b);
  const auto from_and = [&](Term both) {
    return kind == Kind::bit_and ? both : a + b - both * (kind == Kind::bit_or ? 1 : 2);
  };
  if (a.value()) return from_and(*a.value() & *b.value());
  if (a == b) return from_and(a);
  if (Range{-1, 0}.contains(hull(a->range, b->range)))
    return from_and(-(below(a, 0) && below(b, 0)));
  if ((possible_bits(a) & possible_bits(b)) == 0) return from_and(0);
  if (kind == Kind::bit_and && b.value() && is_simple_mask(a, *b.value())) {
    return and_constant(a, *b.value());
  }
  for (const auto& [value, mask] : {std::pair(a, b), std::pair(b, a)}) {
    if (const auto joined = by_halves(kind, value, mask)) return *joined;
    if (const auto masked = kind == Kind::bit_and ? and_by_power(value, mask) : std::nullopt)
      return *masked;
  }
  // `or` and `xor` stay whole even by a constant, as their ranges are tighter than their sums'.
  return Pool::intern({.kind = kind,
                       .operands = {b.value() ? a : std::min(a, b), b.value() ? b : std::max(a, b)},
                       .range = bitwise_range(kind, a->range, b->range)});
}

}  // namespace phasecl::logic
