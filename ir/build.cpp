#include "ir/build.hpp"

#include <algorithm>
#include <limits>

namespace phasecl::ir {
namespace {

bool gives_bool(Op op) { return op >= Op::less && op <= Op::logical_or; }

std::optional<std::int64_t> fold_indices(Op op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case Op::add:
      return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::subtract:
      return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::multiply:
      return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::divide: return b > 0 ? std::optional(a / b) : std::nullopt;
    case Op::remainder: return b > 0 ? std::optional(a % b) : std::nullopt;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    default: return std::nullopt;
  }
}

Expr fold(Op op, const Expr& left, const Expr& right) {
  const auto a = constant_value(left);
  const auto b = constant_value(right);
  if (op == Op::logical_and || op == Op::logical_or) {
    const std::int64_t neutral = op == Op::logical_and ? 1 : 0;
    if (a) return *a == neutral ? right : left;
    return b == neutral ? left : nullptr;
  }
  if (left->type != Type(Scalar::index)) return nullptr;
  if (const auto value = a && b ? fold_indices(op, *a, *b) : std::nullopt) {
    return constant(gives_bool(op) ? Scalar::boolean : Scalar::index, *value);
  }
  if ((op == Op::add && a == 0) || (op == Op::multiply && a == 1)) return right;
  if ((op == Op::add || op == Op::subtract) && b == 0) return left;
  if ((op == Op::multiply || op == Op::divide) && b == 1) return left;
  return nullptr;
}

}  // namespace

Expr constant(Scalar type, std::int64_t value) { return make({.type = type, .integer = value}); }
Expr real_constant(Scalar type, double value) { return make({.type = type, .real = value}); }
Expr index_constant(std::int64_t value) { return constant(Scalar::index, value); }
Expr boolean_constant(bool value) { return constant(Scalar::boolean, value ? 1 : 0); }

Expr zero(const Type& type) {
  if (!type.record) return cast(type, constant(type.scalar, 0));
  Node node{.op = Op::compose, .type = type};
  for (const Field& member : type.record->fields) node.operands.push_back(zero(member.type));
  return make(std::move(node));
}

std::optional<std::int64_t> constant_value(const Expr& e) {
  if (e->op != Op::constant || is_float(e->type.scalar)) return std::nullopt;
  return e->integer;
}

Expr read(const Kernel& kernel, SymbolId symbol, std::vector<Expr> subscripts, Location where) {
  return make({.op = Op::read,
               .type = kernel.symbols[symbol].type,
               .operands = std::move(subscripts),
               .symbol = symbol,
               .where = where});
}

Expr extent(const Kernel& kernel, SymbolId symbol, int axis) {
  const Symbol& array = kernel.symbols[symbol];
  if (array.storage != Storage::global) return index_constant(array.extents[axis]);
  return make({.op = Op::extent, .type = Scalar::index, .symbol = symbol, .integer = axis});
}

Expr element_count(const Kernel& kernel, SymbolId symbol) {
  Expr count = index_constant(1);
  for (int axis = 0; axis < kernel.symbols[symbol].rank; ++axis) {
    count = binary(Op::multiply, count, extent(kernel, symbol, axis));
  }
  return count;
}

Expr launch_value(Op op, int dimension) {
  return make({.op = op, .type = Scalar::index, .integer = dimension});
}

Expr item_id(const Kernel& kernel, int dimension) {
  return kernel.items[dimension] == 1 ? index_constant(0) : launch_value(Op::item_id, dimension);
}

Expr flat_item_id(const Kernel& kernel) {
  Expr id = item_id(kernel, 2);
  for (int dimension : {1, 0}) {
    id = binary(Op::add, binary(Op::multiply, id, index_constant(kernel.items[dimension])),
                item_id(kernel, dimension));
  }
  return id;
}

Expr unary(Op op, Expr operand) {
  if (const auto value = constant_value(operand); value && op == Op::logical_not) {
    return boolean_constant(*value == 0);
  }
  const Type type = operand->type;
  return make({.op = op, .type = type, .operands = {std::move(operand)}});
}

Expr binary(Op op, Expr left, Expr right, Location where) {
  if (Expr folded = fold(op, left, right)) return folded;
  const Type type = gives_bool(op) ? Type(Scalar::boolean) : left->type;
  return make(
      {.op = op, .type = type, .operands = {std::move(left), std::move(right)}, .where = where});
}

Expr select(Expr condition, Expr then, Expr otherwise) {
  if (const auto value = constant_value(condition)) return *value != 0 ? then : otherwise;
  const Type type = then->type;
  return make({.op = Op::select,
               .type = type,
               .operands = {std::move(condition), std::move(then), std::move(otherwise)}});
}

Expr lane(Expr vector, Expr number, Location where) {
  const Scalar type = vector->type.scalar;
  return make({.op = Op::lane,
               .type = type,
               .operands = {std::move(vector), std::move(number)},
               .where = where});
}

Expr field(Expr record, std::size_t number) {
  const Type type = record->type.record->fields[number].type;
  return make({.op = Op::field,
               .type = type,
               .operands = {std::move(record)},
               .integer = static_cast<std::int64_t>(number)});
}

Expr cast(const Type& type, Expr operand) {
  if (operand->type == type) return operand;
  if (type.is_vector() && operand->type.is_scalar()) {
    const std::vector<Expr> lanes(type.lanes, cast(type.scalar, std::move(operand)));
    return make({.op = Op::compose, .type = type, .operands = lanes});
  }
  // Every numeric type holds 0..127, and the 64-bit signed ones hold all but a large u64.
  if (const auto value = constant_value(operand); value && type.scalar != Scalar::boolean) {
    const bool is_small = *value >= 0 && *value <= std::numeric_limits<std::int8_t>::max();
    const bool is_long = is_index(type.scalar) || type.scalar == Scalar::i64;
    if (is_small && is_float(type.scalar)) return real_constant(type.scalar, double(*value));
    if (is_small || (is_long && (*value >= 0 || !is_unsigned(operand->type.scalar)))) {
      return constant(type.scalar, *value);
    }
  }
  return make({.op = Op::cast, .type = type, .operands = {std::move(operand)}});
}

}  // namespace phasecl::ir
