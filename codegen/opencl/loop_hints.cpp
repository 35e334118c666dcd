#include "codegen/opencl/loop_hints.hpp"

#include <algorithm>
#include <bit>

#include "ir/build.hpp"
#include "ir/trips.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::opencl {
namespace {

constexpr std::int64_t most_unrolled_trips = 128;
constexpr double most_unrolled_statements = 1024;
constexpr double most_unrolled_cpu_statements = 64;
constexpr std::int64_t widest_vector = 16;

bool picks_private_memory(const ir::Kernel& kernel, const ir::For& loop) {
  std::set<ir::SymbolId> counting{loop.counter};
  const auto counts = [&](const ir::Expr& e) {
    return ir::any_node(e, [&](const ir::Node& node) { return counting.contains(node.symbol); });
  };
  ir::for_each_stmt(loop.body, [&](const ir::Stmt& stmt) {
    const auto* declare = stmt.as<ir::Declare>();
    if (declare && declare->initial && counts(declare->initial)) counting.insert(declare->symbol);
  });
  bool picks = false;
  ir::for_each_node(loop.body, [&](const ir::Expr& e) {
    if (e->op == ir::Op::lane) picks = picks || counts(e->operands[1]);
    if (!is_read(*e) || kernel.symbols[e->symbol].is_shared()) return;
    picks = picks || std::any_of(e->operands.begin(), e->operands.end(), counts);
  });
  return picks;
}

/// Whether the loop works on vectors that fill a CPU's widest registers.
bool uses_whole_registers(const ir::For& loop) {
  bool found = false;
  ir::for_each_node(loop.body, [&](const ir::Expr& e) {
    found = found || (e->type.is_vector() && size_of(e->type) >= 64);
  });
  return found;
}

/// With every loop of constant length unrolled.
double statement_count(const ir::Block& block) {
  double count = 0;
  for (const ir::Stmt& stmt : block) {
    const auto* loop = stmt.as<ir::For>();
    const double copies = loop != nullptr ? double(ir::trips_of(*loop).value_or(1)) : 1;
    for (const ir::Block* nested : ir::blocks_of(stmt)) count += copies * statement_count(*nested);
    ++count;
  }
  return count;
}

}  // namespace

bool has_barrier(const ir::Block& block) {
  bool found = false;
  ir::for_each_stmt(block,
                    [&](const ir::Stmt& stmt) { found |= stmt.as<ir::Barrier>() != nullptr; });
  return found;
}

bool should_unroll(const ir::Kernel& kernel, const ir::For& loop, Target target) {
  const auto trips = ir::trips_of(loop);
  if (!trips || *trips > most_unrolled_trips) return false;
  if (target == Target::cpu) {
    return uses_whole_registers(loop) &&
           double(*trips) * statement_count(loop.body) <= most_unrolled_cpu_statements;
  }
  // The portable form may meet a CPU's compiler, which would copy the code between barriers.
  if (target == Target::portable)
    return picks_private_memory(kernel, loop) && !has_barrier(loop.body);
  return picks_private_memory(kernel, loop) ||
         double(*trips) * statement_count(loop.body) <= most_unrolled_statements;
}

bool alternates(const ir::For& loop) {
  const auto* last = loop.body.empty() ? nullptr : loop.body.back().as<ir::Assign>();
  // A compiler that must copy an inner loop of unknown length no longer unrolls that.
  bool is_straight = true;
  ir::for_each_stmt(loop.body, [&](const ir::Stmt& stmt) {
    const auto* inner = stmt.as<ir::For>();
    is_straight =
        is_straight && !stmt.as<ir::While>() && (inner == nullptr || ir::trips_of(*inner));
  });
  return last != nullptr && is_straight && has_barrier(loop.body) &&
         same(last->value, ir::binary(ir::Op::subtract, ir::index_constant(1), last->place));
}

int vector_width(const ir::For& loop) {
  const auto trips =
      std::clamp<std::int64_t>(ir::trips_of(loop).value_or(widest_vector), 1, widest_vector);
  return static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(trips)));
}

}  // namespace phasecl::codegen::opencl
