#include "codegen/vectors/costs.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "codegen/tools/strides.hpp"
#include "codegen/vectors/chunk.hpp"
#include "ir/trips.hpp"

namespace phasecl::codegen::vectors {
namespace {

constexpr double most_unrolled_trips = 256;
constexpr double largest_unrolled_size = 400;

constexpr double branch_cost = 4;  // it may be mispredicted
constexpr double call_cost = 8;

/// What an access costs a vector loop, for each trip.
struct AccessCosts {
  double consecutive;
  double interleaved;
  double scattered;
};
constexpr AccessCosts load_costs{0.1, 0.4, 2.5};
constexpr AccessCosts store_costs{0.1, 0.6, 5};

bool is_access(const ir::Node& node) { return is_read(node) && !node.operands.empty(); }

}  // namespace

double scalar_cost(const ir::Block& body) {
  double cost = 1;
  ir::for_each_node(body, [&](const ir::Expr& e) {
    if (is_access(*e) || (e->op >= ir::Op::cast && !is_index(e->type.scalar))) ++cost;
    if (e->op == ir::Op::call) cost += call_cost;
  });
  ir::for_each_stmt(body,
                    [&](const ir::Stmt& stmt) { cost += stmt.as<ir::If>() ? branch_cost : 0; });
  return cost;
}

bool is_short(const ir::Kernel& kernel, const ir::Stmt& stmt) {
  const ir::For& loop = *stmt.as<ir::For>();
  const Symbols used = mentioned_in(stmt);
  const auto trips = double(ir::trips_of(loop).value_or(size_limit));
  return is_straight(loop.body) && trips <= most_unrolled_trips &&
         std::ceil(trips / widest) * scalar_cost(loop.body) <= largest_unrolled_size &&
         std::any_of(used.begin(), used.end(),
                     [&](ir::SymbolId id) { return block_length(kernel.symbols[id]) != 0; });
}

bool compiler_gains(const ir::Kernel& kernel, const ir::Stmt& stmt) {
  const ir::For& loop = *stmt.as<ir::For>();
  const Symbols varying = varying_in(stmt);
  const auto cost_of = [&](const ir::Node& access, const AccessCosts& costs) {
    const std::int64_t stride =
        std::abs(stride_of(kernel, access, loop.counter, varying).value_or(size_limit));
    return stride <= 1 ? costs.consecutive : stride <= 8 ? costs.interleaved : costs.scattered;
  };
  double cost = 0;
  ir::for_each_node(loop.body, [&](const ir::Expr& e) {
    if (is_access(*e)) cost += cost_of(*e, load_costs);
  });
  ir::for_each_stmt(loop.body, [&](const ir::Stmt& nested) {
    const auto* assign = nested.as<ir::Assign>();
    if (assign == nullptr || !is_access(*ir::root_of(assign->place))) return;
    const ir::Node& stored = *ir::root_of(assign->place);
    cost += cost_of(stored, store_costs) - cost_of(stored, load_costs);
  });
  return is_straight(loop.body) && cost < 0.7 * scalar_cost(loop.body);
}

}  // namespace phasecl::codegen::vectors
