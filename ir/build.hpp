#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/kernel.hpp"

// Makes expressions. Index constants and plain identities, such as `e * 1`, are folded.
namespace phasecl::ir {

Expr constant(Scalar type, std::int64_t value);
Expr real_constant(Scalar type, double value);
Expr index_constant(std::int64_t value);
Expr boolean_constant(bool value);
Expr zero(const Type& type);

/// The value of an integer or bool constant.
std::optional<std::int64_t> constant_value(const Expr& e);

Expr read(const Kernel& kernel, SymbolId symbol, std::vector<Expr> subscripts = {},
          Location where = {});
Expr extent(const Kernel& kernel, SymbolId symbol, int axis);
Expr element_count(const Kernel& kernel, SymbolId symbol);

/// `op` is `item_id`, `group_id` or `group_count`.
Expr launch_value(Op op, int dimension);
Expr item_id(const Kernel& kernel, int dimension);
Expr flat_item_id(const Kernel& kernel);

Expr unary(Op op, Expr operand);
Expr binary(Op op, Expr left, Expr right, Location where = {});
Expr select(Expr condition, Expr then, Expr otherwise);
Expr lane(Expr vector, Expr number, Location where = {});
Expr field(Expr record, std::size_t number);

/// Also spreads a scalar over a vector's lanes.
Expr cast(const Type& type, Expr operand);

}  // namespace phasecl::ir
