#include <utility>

#include "codegen/loop_form/blocks.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "ir/build.hpp"
#include "ir/trips.hpp"

namespace phasecl::codegen::loop_form {
namespace {

constexpr std::int64_t most_trips = 32;
constexpr std::size_t most_nodes_in_item_loop = 1200;

class Unroller {
 public:
  explicit Unroller(ir::Kernel& kernel) : kernel_(kernel), ranges_(kernel), budget_(kernel) {}

  int unrolled = 0;

  void unroll_in(ir::Block& block, bool is_in_item_loop) {
    replace_statements(block, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      auto* loop = stmt.as<ir::For>();
      if (loop == nullptr) return std::nullopt;
      unroll_in(loop->body, is_in_item_loop || loop->independent);
      if (loop->independent || (loop->steps == ir::Steps::range && !is_in_item_loop)) {
        return ir::Block{std::move(stmt)};
      }
      const std::vector<ir::Expr> counters = counter_values(*loop);
      const std::size_t nodes = counters.size() * node_count(loop->body);
      const bool fits = !is_in_item_loop || nodes <= most_nodes_in_item_loop;
      if (counters.empty() || !fits || !budget_.spend(nodes)) return ir::Block{std::move(stmt)};
      ++unrolled;
      ir::Block trips;
      for (const ir::Expr& counter : counters) append(trips, trip_of(kernel_, *loop, counter));
      // An inner loop may have constant bounds only now.
      tidy(kernel_, trips, ranges_);
      unroll_in(trips, is_in_item_loop);
      return trips;
    });
  }

 private:
  /// None for a loop that is not known to be short.
  std::vector<ir::Expr> counter_values(const ir::For& loop) const {
    ir::For counted{loop.counter, loop.steps, loop.begin, loop.end, loop.step, {}};
    ir::Expr origin = ir::index_constant(0);
    if (const Linear length = Linear(loop.end) - Linear(loop.begin);
        loop.steps == ir::Steps::range && length.is_constant()) {
      origin = std::exchange(counted.begin, origin);
      counted.end = length.expression();
    }
    const std::int64_t trips = ir::trips_of(counted).value_or(0);
    std::vector<ir::Expr> values;
    for (std::int64_t trip = 0; trips <= most_trips && trip < trips; ++trip) {
      const std::int64_t first = counted.begin->integer;
      const std::int64_t value = loop.steps == ir::Steps::range ? first + trip * loop.step->integer
                                 : loop.steps == ir::Steps::doubling ? first << trip
                                                                     : first >> trip;
      values.push_back(ir::binary(ir::Op::add, origin, ir::index_constant(value)));
    }
    return values;
  }

  ir::Kernel& kernel_;
  Ranges ranges_;
  Budget budget_;
};

}  // namespace

int unroll_loops(ir::Kernel& kernel) {
  Unroller unroller(kernel);
  unroller.unroll_in(kernel.body, false);
  return unroller.unrolled;
}

}  // namespace phasecl::codegen::loop_form
