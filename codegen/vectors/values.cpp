#include <algorithm>
#include <bit>

#include "codegen/vectors/chunk.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::vectors {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;

/// A scalar, as a lane holds it.
Expr as_lane(const Expr& scalar) {
  if (scalar->type.scalar != Scalar::boolean)
    return ir::cast(vector_type(scalar->type.scalar, 1), scalar);
  return ir::select(scalar, ir::constant(Scalar::i32, -1), ir::constant(Scalar::i32, 0));
}

Expr spread(const Chunk& chunk, const Expr& scalar) {
  return compose(std::vector(chunk.lanes.width, as_lane(scalar)));
}

Expr compared(Op op, const Expr& a, const Expr& b) {
  return ir::make({.op = op, .type = mask_type(a->type), .operands = {a, b}});
}

Expr give_up(Chunk& chunk, const Expr& e) {
  chunk.cost = impossible;
  return ir::zero(vector_type(e->type.scalar, chunk.lanes.width));
}

/// Null unless each lane's value is a constant.
Expr constant_lanes(const Chunk& chunk, const Expr& e) {
  if (!is_index(e->type.scalar) && e->type.scalar != Scalar::boolean) return nullptr;
  std::vector<Expr> lanes;
  for (int lane = 0; lane < chunk.lanes.width; ++lane) {
    const Expr value = chunk.in_lane(e, lane);
    if (value->op != Op::constant) return nullptr;
    lanes.push_back(as_lane(value));
  }
  return compose(std::move(lanes));
}

/// The base is no constant, so all lanes run.
Expr counter_values(const Chunk& chunk) {
  std::vector<Expr> steps;
  for (int lane = 0; lane < chunk.lanes.width; ++lane)
    steps.push_back(ir::constant(Scalar::i64, lane));
  return ir::binary(Op::add, spread(chunk, chunk.lanes.base), compose(std::move(steps)));
}

/// A variable holds the values of other trips in its idle lanes, which might divide by zero.
Expr with_stand_ins(const Chunk& chunk, const Expr& variable) {
  std::vector<Expr> lanes(chunk.lanes.width);
  for (int lane = 0; lane < chunk.lanes.width; ++lane)
    lanes[lane] = lane_of(variable, chunk.lanes.stand_in(lane));
  return compose(std::move(lanes));
}

Expr widen_in(Chunk& chunk, LaneSet lanes, const Expr& e) {
  const Narrowed narrowed(chunk, lanes);
  return chunk.keep(widen(chunk, e));
}

/// `&&`, `||` and `select`, which leave an operand out.
Expr widen_choice(Chunk& chunk, const Expr& e) {
  const Expr& condition = e->operands[0];
  const Expr then = e->op == Op::logical_or ? ir::boolean_constant(true) : e->operands[1];
  const Expr otherwise =
      e->op == Op::logical_and ? ir::boolean_constant(false) : e->operands.back();
  const LaneSet if_true = chunk.lanes_where(condition, true);
  const LaneSet if_false = chunk.lanes_where(condition, false);
  if (if_true == 0 || if_false == 0) return widen(chunk, if_true == 0 ? otherwise : then);
  if ((if_true & if_false) == 0) {
    const Expr chosen = widen_in(chunk, if_true, then);
    return with_stand_ins(chunk,
                          chunk.keep(mix(if_true, chosen, widen_in(chunk, if_false, otherwise))));
  }
  if (can_speculate(chunk, then) && can_speculate(chunk, otherwise)) {
    const Expr mask = widen(chunk, condition);
    const Expr chosen = widen(chunk, then);
    return blend(mask, chosen, widen(chunk, otherwise));
  }
  if (!chunk.is_uniform(condition)) return give_up(chunk, e);
  const ir::SymbolId result = chunk.kernel.add({.type = e->type});
  const Expr place = ir::read(chunk.kernel, result);
  chunk.varying.insert(result);
  add_statements(
      chunk, {{ir::Declare{result, ir::zero(e->type)}},
              {ir::If{condition, {{ir::Assign{place, then}}}, {{ir::Assign{place, otherwise}}}}}});
  return widen(chunk, place);
}

Expr widen_operation(Chunk& chunk, const Expr& e) {
  const ir::Type type = vector_type(e->type.scalar, chunk.lanes.width);
  const Scalar from = e->operands[0]->type.scalar;
  ir::Node node = *e;
  node.type = type;
  for (Expr& operand : node.operands) {
    if (!operand->type.is_scalar()) return give_up(chunk, e);
    operand = widen(chunk, operand);
  }
  const Expr a = node.operands.front();
  const Expr b = node.operands.back();
  if (e->op >= Op::divide && e->op <= Op::ceil_divide && is_integer(from)) {
    const auto divisor = std::uint64_t(ir::constant_value(e->operands[1]).value_or(0));
    const bool is_cheap = std::has_single_bit(divisor) || (divisor != 0 && bits_of(from) < 64);
    chunk.cost += is_cheap ? 4 : 3 * chunk.lanes.count();
  }
  if (from == Scalar::boolean) {
    if (e->op == Op::logical_not) return ir::unary(Op::bit_not, a);
    if (e->op == Op::cast) return ir::cast(type, ir::unary(Op::negate, a));
    if (e->op != Op::equal && e->op != Op::not_equal) return give_up(chunk, e);
  }
  if ((e->op == Op::min || e->op == Op::max) && is_integer(from)) {
    const Expr first = chunk.keep(a);
    const Expr second = chunk.keep(b);
    const Expr ascends = compared(Op::less, first, second);
    return e->op == Op::min ? blend(ascends, first, second) : blend(ascends, second, first);
  }
  if (e->type.scalar != Scalar::boolean) {
    return e->op == Op::cast ? ir::cast(type, a) : ir::make(std::move(node));
  }
  if (e->op == Op::cast) return ir::cast(type, compared(Op::not_equal, a, ir::zero(a->type)));
  node.type = mask_type(a->type);
  return ir::cast(type, ir::make(std::move(node)));
}

bool is_in_bounds(const Chunk& chunk, const ir::Node& access) {
  const ir::Symbol& array = chunk.kernel.symbols[access.symbol];
  if (array.storage != ir::Storage::local || access.op == Op::read_run) return false;
  for (std::size_t axis = 0; axis < access.operands.size(); ++axis) {
    for (const int lane : chunk.lanes.list()) {
      const Expr own = chunk.in_lane(access.operands[axis], lane);
      const Expr& subscript = own->op == Op::constant ? own : access.operands[axis];
      if (!chunk.ranges.of(subscript).is_within(0, array.extents[axis] - 1)) return false;
    }
  }
  return true;
}

/// The proof says that an Index fits only under its guards.
bool never_overflows(const Chunk& chunk, const Expr& whole) {
  bool fits = true;
  ir::for_each_node(whole, [&](const Expr& e) {
    fits = fits && (!is_index(e->type.scalar) || e->op < Op::cast || chunk.ranges.is_defined(e));
  });
  return fits;
}

}  // namespace

Expr widen(Chunk& chunk, const Expr& e) {
  if (chunk.is_uniform(e)) return spread(chunk, e);
  if (Expr constants = constant_lanes(chunk, e)) return constants;
  if (e->symbol == chunk.counter) return counter_values(chunk);
  if (const auto found = chunk.vector_of.find(e->symbol); found != chunk.vector_of.end()) {
    return with_stand_ins(chunk, ir::read(chunk.kernel, found->second));
  }
  chunk.cost += is_index(e->type.scalar) || bits_of(e->type.scalar) == 64 ? 2 : 1;
  if (e->op <= Op::field) {
    const bool is_element = ir::root_of(e)->op == Op::read && !ir::root_of(e)->operands.empty();
    if (!is_element || e->type.scalar == Scalar::boolean || is_index(e->type.scalar))
      return give_up(chunk, e);
    return load(chunk, e);
  }
  if (e->op >= Op::logical_and && e->op <= Op::select) return widen_choice(chunk, e);
  return widen_operation(chunk, e);
}

bool can_speculate(const Chunk& chunk, const Expr& e) {
  const auto are_all = [&](const auto& test) {
    return std::all_of(e->operands.begin(), e->operands.end(), test);
  };
  if (is_read(*e) && !e->operands.empty()) {
    return is_in_bounds(chunk, *e) && are_all([&](const Expr& subscript) {
             return can_speculate(chunk, subscript) && never_overflows(chunk, subscript);
           });
  }
  // In a vector an Index wraps, to no harm.
  if (chunk.is_uniform(e) && !never_overflows(chunk, e)) return false;
  const bool may_trap = e->op == Op::lane || (e->op >= Op::divide && e->op <= Op::ceil_divide);
  return (!may_trap || chunk.ranges.is_defined(e)) &&
         are_all([&](const Expr& operand) { return can_speculate(chunk, operand); });
}

}  // namespace phasecl::codegen::vectors
