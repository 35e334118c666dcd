#include "codegen/vectors/chunk.hpp"

#include <bit>

#include "codegen/tools/simplify.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::vectors {

using ir::Expr;
using ir::Op;
using ir::Scalar;

std::vector<int> Lanes::list() const {
  std::vector<int> all;
  for (int lane = 0; lane < width; ++lane) {
    if (has_lane(active, lane)) all.push_back(lane);
  }
  return all;
}

int Lanes::stand_in(int lane) const {
  const LaneSet up_to_it = active & lanes_between(0, lane + 1);
  return up_to_it != 0 ? int(std::bit_width(up_to_it)) - 1 : std::countr_zero(active);
}

Chunk::Chunk(ir::Kernel& kernel, const Ranges& ranges, const ir::Stmt& loop, Lanes lanes)
    : kernel(kernel),
      ranges(ranges),
      counter(loop.as<ir::For>()->counter),
      varying(varying_in(loop)),
      lanes(std::move(lanes)) {}

Expr Chunk::in_lane(const Expr& whole, int lane) const {
  lane = lanes.stand_in(lane);
  return ir::rewrite(whole, [&](const Expr& e) -> Expr {
    if (e->symbol == counter) return ir::binary(Op::add, lanes.base, ir::index_constant(lane));
    const auto found = vector_of.find(e->symbol);
    if (found == vector_of.end()) return fold_node(e);
    return ir::cast(e->type, lane_of(ir::read(kernel, found->second), lane));
  });
}

LaneSet Chunk::lanes_where(const Expr& condition, bool value) const {
  LaneSet found = 0;
  for (const int lane : lanes.list()) {
    if (ir::constant_value(in_lane(condition, lane)) != (value ? 0 : 1)) found |= 1U << lane;
  }
  return found;
}

Expr Chunk::keep(const Expr& value, const std::string& name) {
  if (value->op == Op::read && value->operands.empty() &&
      kernel.symbols[value->symbol].mode == ir::Mode::in)
    return value;
  const ir::SymbolId kept = kernel.add({.name = name, .type = value->type, .mode = ir::Mode::in});
  code.push_back({ir::Declare{kept, value}});
  return ir::read(kernel, kept);
}

ir::Type vector_type(Scalar scalar, int width) {
  return {scalar == Scalar::boolean ? Scalar::i32 : is_index(scalar) ? Scalar::i64 : scalar, width};
}

Expr lane_of(const Expr& vector, int lane) {
  return vector->type.is_scalar() ? vector : ir::lane(vector, ir::index_constant(lane));
}

Expr compose(std::vector<Expr> lanes) {
  const ir::Type type(lanes[0]->type.scalar, int(lanes.size()));
  if (lanes.size() == 1) return lanes[0];
  bool is_one_vector = lanes[0]->op == Op::lane && lanes[0]->operands[0]->type == type;
  for (int k = 0; is_one_vector && k < type.lanes; ++k) {
    is_one_vector = same(lanes[k], lane_of(lanes[0]->operands[0], k));
  }
  if (is_one_vector) return lanes[0]->operands[0];
  return ir::make({.op = Op::compose, .type = type, .operands = std::move(lanes)});
}

ir::Type mask_type(const ir::Type& vector) {
  static constexpr Scalar by_width[] = {Scalar::i8, Scalar::i16, Scalar::i32, Scalar::i64};
  return {by_width[std::countr_zero(size_of(vector.scalar))], vector.lanes};
}

Expr mix(LaneSet lanes, const Expr& then, const Expr& otherwise) {
  std::vector<Expr> mixed(then->type.lanes);
  for (int lane = 0; lane < then->type.lanes; ++lane) {
    mixed[lane] = lane_of(has_lane(lanes, lane) ? then : otherwise, lane);
  }
  return compose(std::move(mixed));
}

Expr blend(const Expr& mask, const Expr& then, const Expr& otherwise) {
  return ir::select(ir::cast(mask_type(then->type), mask), then, otherwise);
}

}  // namespace phasecl::codegen::vectors
