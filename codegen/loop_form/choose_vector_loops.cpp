#include <cstdlib>

#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/ranges.hpp"
#include "codegen/loop_form/strides.hpp"

namespace phasecl::codegen::loop_form {
namespace {

constexpr std::int64_t fewest_trips = 4;

/// What an access costs for each item, against 1 for a scalar operation.
struct AccessCosts {
  double consecutive;
  double interleaved;
  double scattered;
};
constexpr AccessCosts load_costs{0.1, 0.4, 2.5};
constexpr AccessCosts store_costs{0.1, 0.6, 5};
constexpr double arithmetic_cost = 0.1;
constexpr double branch_cost = 4;  // in a scalar loop, where it may be mispredicted

bool gains_from_vectors(const ir::Kernel& kernel, const ir::Stmt& stmt) {
  const ir::For& loop = *stmt.as<ir::For>();
  const Symbols varying = varying_in(stmt);
  const auto cost_of = [&](const ir::Node& access, const AccessCosts& costs) {
    const std::int64_t stride =
        std::abs(stride_of(kernel, access, loop.counter, varying).value_or(size_limit));
    return stride <= 1 ? costs.consecutive : stride <= 8 ? costs.interleaved : costs.scattered;
  };
  double gain = 0;
  ir::for_each_node(loop.body, [&](const ir::Expr& e) {
    if (is_read(*e) && !e->operands.empty()) gain += 1 - cost_of(*e, load_costs);
    if (e->op >= ir::Op::cast && !is_index(e->type.scalar)) gain += 0.5 - arithmetic_cost;
  });
  ir::for_each_stmt(loop.body, [&](const ir::Stmt& nested) {
    if (nested.as<ir::If>() != nullptr) gain += branch_cost;
    const auto* assign = nested.as<ir::Assign>();
    if (assign == nullptr || ir::root_of(assign->place)->operands.empty()) return;
    const ir::Node& stored = *ir::root_of(assign->place);
    gain += cost_of(stored, load_costs) - cost_of(stored, store_costs);
  });
  return gain > 0;
}

}  // namespace

int choose_vector_loops(ir::Kernel& kernel) {
  const Ranges ranges(kernel);
  int chosen = 0;
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
    if (!is_item_loop(stmt)) return;
    ir::For& loop = *stmt.as<ir::For>();
    loop.independent = !contains<ir::For>(loop.body) && !contains<ir::While>(loop.body) &&
                       !contains<ir::Atomic>(loop.body) &&
                       ranges.of(Linear(loop.end) - Linear(loop.begin)).high >= fewest_trips &&
                       gains_from_vectors(kernel, stmt);
    if (loop.independent) ++chosen;
  });
  return chosen;
}

}  // namespace phasecl::codegen::loop_form
