#include <utility>

#include "codegen/vectors/chunk.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::vectors {
namespace {

using ir::Expr;
using ir::Op;

void add_declaration(Chunk& chunk, const ir::Declare& declare) {
  ir::Symbol symbol = chunk.kernel.symbols[declare.symbol];
  symbol.type = vector_type(symbol.type.scalar, chunk.lanes.width);
  const Expr initial = widen(chunk, declare.initial);
  if (symbol.mode == ir::Mode::in) {
    chunk.vector_of[declare.symbol] = chunk.keep(initial, symbol.name)->symbol;
    return;
  }
  const ir::SymbolId vector = chunk.vector_of[declare.symbol] = chunk.kernel.add(symbol);
  chunk.code.push_back({ir::Declare{vector, initial}});
}

/// For what no vector holds. Each lane stores in turn, as its trip would.
void add_lane_by_lane(Chunk& chunk, const ir::Assign& assign) {
  for (const int lane : chunk.lanes.list()) {
    chunk.code.push_back(
        {ir::Assign{chunk.in_lane(assign.place, lane), chunk.in_lane(assign.value, lane)}});
    chunk.cost += double(node_count(assign.value));
  }
}

void add_assignment(Chunk& chunk, const ir::Assign& assign, const Expr& mask) {
  const Expr& place = assign.place;
  const bool is_variable = chunk.vector_of.contains(place->symbol);
  if (!is_variable && mask && !has_distinct_cells(chunk, place)) chunk.cost = impossible;
  if (!is_variable && place->type != vector_type(place->type.scalar, 1)) {
    if (mask) chunk.cost = impossible;
    return add_lane_by_lane(chunk, assign);
  }
  Expr value = widen(chunk, assign.value);
  // A stopped lane stores what is there: no other thread has a group's arrays.
  if (mask) value = blend(mask, value, widen(chunk, place));
  if (!is_variable) return store(chunk, place, value);
  const Expr variable = ir::read(chunk.kernel, chunk.vector_of[place->symbol]);
  if (!chunk.lanes.are_all_active()) value = mix(chunk.lanes.active, chunk.keep(value), variable);
  chunk.code.push_back({ir::Assign{variable, value}});
}

void add_branch(Chunk& chunk, const ir::If& branch, const Expr& mask) {
  if (chunk.is_uniform(branch.condition)) {
    ir::Block before = std::exchange(chunk.code, {});
    add_statements(chunk, branch.then, mask);
    ir::Block then = std::exchange(chunk.code, {});
    add_statements(chunk, branch.otherwise, mask);
    before.push_back({ir::If{branch.condition, std::move(then), std::move(chunk.code)}});
    chunk.code = std::move(before);
    return;
  }
  const LaneSet if_true = chunk.lanes_where(branch.condition, true);
  const LaneSet if_false = chunk.lanes_where(branch.condition, false);
  const Expr holds =
      (if_true & if_false) != 0 ? chunk.keep(widen(chunk, branch.condition)) : nullptr;
  const auto add_arm = [&](const ir::Block& arm, LaneSet lanes, const Expr& own_mask) {
    if (arm.empty() || lanes == 0) return;
    const Narrowed narrowed(chunk, lanes);
    if (!own_mask) return add_statements(chunk, arm, mask);
    add_statements(chunk, arm,
                   chunk.keep(mask ? ir::binary(Op::bit_and, mask, own_mask) : own_mask));
  };
  add_arm(branch.then, if_true, holds);
  add_arm(branch.otherwise, if_false, holds ? ir::unary(Op::bit_not, holds) : nullptr);
}

Expr any_lane(Chunk& chunk, const Expr& mask) {
  const int width = mask->type.lanes;
  const Expr bytes = ir::cast({ir::Scalar::i8, width}, mask);
  const ir::Type words = width >= 8   ? ir::Type(ir::Scalar::i64, width / 8)
                         : width == 4 ? ir::Scalar::i32
                                      : ir::Scalar::i16;
  const Expr packed =
      chunk.keep(ir::make({.op = Op::reinterpret, .type = words, .operands = {bytes}}));
  const Expr all =
      words.is_scalar() ? packed : ir::binary(Op::bit_or, lane_of(packed, 0), lane_of(packed, 1));
  return ir::binary(Op::not_equal, all, ir::zero(all->type));
}

/// All lanes go on until the last is done.
void add_while(Chunk& chunk, const ir::While& loop, const Expr& mask) {
  const Expr all = widen(chunk, ir::boolean_constant(true));
  const Expr none = widen(chunk, ir::boolean_constant(false));
  const ir::SymbolId symbol = chunk.kernel.add({.name = "running", .type = all->type});
  const Expr running = ir::read(chunk.kernel, symbol);
  chunk.code.push_back(
      {ir::Declare{symbol, mix(chunk.lanes.active, chunk.keep(mask ? mask : all), none)}});

  ir::Block before = std::exchange(chunk.code, {});
  add_statements(chunk, loop.header, running);
  if (!can_speculate(chunk, loop.condition)) chunk.cost = impossible;
  if (chunk.cost == impossible) return;
  const Expr goes_on = widen(chunk, loop.condition);
  chunk.code.push_back({ir::Assign{running, ir::binary(Op::bit_and, running, goes_on)}});
  const Expr condition = any_lane(chunk, running);
  ir::Block header = std::exchange(chunk.code, {});
  add_statements(chunk, loop.body, running);
  before.push_back({ir::While{std::move(header), condition, std::move(chunk.code)}});
  chunk.code = std::move(before);
}

}  // namespace

void add_statements(Chunk& chunk, const ir::Block& block, const Expr& mask) {
  for (const ir::Stmt& stmt : block) {
    for (const Expr& e : ir::expressions_of(stmt)) {
      if (mask && !stmt.as<ir::While>() && !can_speculate(chunk, e)) chunk.cost = impossible;
    }
    const auto* declare = stmt.as<ir::Declare>();
    if (declare != nullptr && !declare->initial->type.is_scalar()) chunk.cost = impossible;
    if (chunk.cost == impossible) return;
    if (declare != nullptr) {
      add_declaration(chunk, *declare);
    } else if (const auto* assign = stmt.as<ir::Assign>()) {
      add_assignment(chunk, *assign, mask);
    } else if (const auto* loop = stmt.as<ir::While>()) {
      add_while(chunk, *loop, mask);
    } else {
      add_branch(chunk, *stmt.as<ir::If>(), mask);
    }
  }
}

}  // namespace phasecl::codegen::vectors
