#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include <phasecl/ir/expr.hpp>
#include <phasecl/ir/number.hpp>
#include <phasecl/report.hpp>

// What each operator means on scalars.
namespace phasecl::ir {

/// Holds any integer of the language, and any sum or signed product of two.
__extension__ using Exact = __int128;

/// With a fault, the value is zero.
struct Result {
  Number value{};
  std::optional<FaultKind> fault{};
};

constexpr Exact lowest_of(Scalar type) {
  return is_unsigned(type) ? 0 : -(Exact{1} << (bits_of(type) - 1));
}
constexpr Exact highest_of(Scalar type) {
  return lowest_of(type) + (Exact{1} << bits_of(type)) - 1;
}

constexpr Exact exact(Scalar type, Number n) {
  return type == Scalar::u64 ? Exact{static_cast<std::uint64_t>(n.integer)} : Exact{n.integer};
}

constexpr Number truth(bool value) { return {.integer = value ? 1 : 0}; }

constexpr Number wrapped(Scalar type, Exact value) {
  const int spare = 64 - bits_of(type);
  const std::uint64_t high = static_cast<std::uint64_t>(value) << spare;
  return {.integer = is_unsigned(type) ? static_cast<std::int64_t>(high >> spare)
                                       : static_cast<std::int64_t>(high) >> spare};
}

constexpr Number saturated(Scalar type, Exact value) {
  return wrapped(type, std::clamp(value, lowest_of(type), highest_of(type)));
}

inline Number rounded(Scalar type, double value) {
  return {.real = type == Scalar::f32 ? static_cast<float>(value) : value};
}

/// A data integer wraps; an Index must fit.
constexpr Result fitted(Scalar type, Exact value) {
  const Number number = wrapped(type, value);
  if (is_index(type) && number.integer != value) return {.fault = FaultKind::overflow};
  return {number};
}

// A float NaN moves in and out of `Number::real` by its bits, as a conversion would quieten it.
inline constexpr int nan_payload_shift = 29;

inline std::uint64_t to_bits(Scalar type, Number n) {
  if (!is_float(type))
    return static_cast<std::uint64_t>(n.integer) & (~0ULL >> (64 - bits_of(type)));
  const auto bits = std::bit_cast<std::uint64_t>(n.real);
  if (type == Scalar::f64) return bits;
  if (std::isnan(n.real)) return (bits >> 63 << 31) | (bits >> nan_payload_shift & 0x7fffffff);
  return std::bit_cast<std::uint32_t>(static_cast<float>(n.real));
}

inline Number from_bits(Scalar type, std::uint64_t bits) {
  if (!is_float(type)) return wrapped(type, bits);
  if (type == Scalar::f64) return {.real = std::bit_cast<double>(bits)};
  const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (!std::isnan(value)) return {.real = value};
  return {.real = std::bit_cast<double>((bits >> 31 << 63) | (0x7ULL << 60) |
                                        (bits & 0x7fffffff) << nan_payload_shift)};
}

inline Result convert(Scalar to, Scalar from, Number n) {
  if (to == Scalar::boolean) return {truth(is_float(from) ? n.real != 0 : n.integer != 0)};
  if (is_float(from)) {
    if (is_float(to)) return {rounded(to, n.real)};
    if (std::isnan(n.real)) return {};
    return {saturated(to, static_cast<Exact>(std::clamp(n.real, -0x1p65, 0x1p65)))};
  }
  // Straight to float: by way of double it would round twice.
  if (to == Scalar::f32) return {{.real = static_cast<float>(exact(from, n))}};
  if (to == Scalar::f64) return {{.real = static_cast<double>(exact(from, n))}};
  return fitted(to, exact(from, n));
}

namespace detail {

inline Number apply_to_floats(Op op, Scalar type, double a, double b) {
  switch (op) {
    case Op::negate: return {.real = -a};
    case Op::add: return rounded(type, a + b);
    case Op::subtract: return rounded(type, a - b);
    case Op::multiply: return rounded(type, a * b);
    case Op::divide: return rounded(type, a / b);
    case Op::min: return {.real = std::fmin(a, b)};
    case Op::max: return {.real = std::fmax(a, b)};
    case Op::less: return truth(a < b);
    case Op::less_equal: return truth(a <= b);
    case Op::equal: return truth(a == b);
    case Op::not_equal: return truth(a != b);
    default: return {};
  }
}

constexpr Result divide(Op op, Scalar type, Exact a, Exact b) {
  if (b == 0 || (b == -1 && a == lowest_of(type))) return {.fault = FaultKind::division};
  // 128-bit division is a slow library call, and each launch divides.
  const Exact whole = type == Scalar::u64 ? Exact{std::uint64_t(a) / std::uint64_t(b)}
                                          : Exact{std::int64_t(a) / std::int64_t(b)};
  const Exact rest = a - whole * b;
  if (op == Op::remainder) return fitted(type, rest);
  const bool rounds_up = op == Op::ceil_divide && rest != 0 && (a < 0) == (b < 0);
  return fitted(type, whole + (rounds_up ? 1 : 0));
}

constexpr Result shift(Op op, Scalar type, Exact a, Exact count) {
  if (is_index(type) && (count < 0 || count > 63)) return {.fault = FaultKind::overflow};
  const int places = static_cast<int>(count & (bits_of(type) - 1));
  return fitted(type, op == Op::shift_left ? a << places : a >> places);
}

}  // namespace detail

/// An operator from `negate` to `logical_not`, on operands of `type`. A unary one ignores `right`.
inline Result apply(Op op, Scalar type, Number left, Number right = {}) {
  if (is_float(type)) return {detail::apply_to_floats(op, type, left.real, right.real)};
  const Exact a = exact(type, left);
  const Exact b = exact(type, right);
  switch (op) {
    case Op::negate: return fitted(type, -a);
    case Op::bit_not: return fitted(type, ~a);
    case Op::add: return fitted(type, a + b);
    case Op::subtract: return fitted(type, a - b);
    // Two u64 may pass 127 bits; read as signed, their product has the same low bits.
    case Op::multiply: return fitted(type, Exact{left.integer} * right.integer);
    case Op::divide:
    case Op::remainder:
    case Op::ceil_divide: return detail::divide(op, type, a, b);
    case Op::shift_left:
    case Op::shift_right: return detail::shift(op, type, a, b);
    case Op::bit_and: return fitted(type, a & b);
    case Op::bit_or: return fitted(type, a | b);
    case Op::bit_xor: return fitted(type, a ^ b);
    case Op::min: return {a < b ? left : right};
    case Op::max: return {a < b ? right : left};
    case Op::less: return {truth(a < b)};
    case Op::less_equal: return {truth(a <= b)};
    case Op::equal: return {truth(a == b)};
    case Op::not_equal: return {truth(a != b)};
    case Op::logical_not: return {truth(a == 0)};
    default: return {};
  }
}

}  // namespace phasecl::ir
