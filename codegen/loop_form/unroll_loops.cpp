#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"
#include "ir/trips.hpp"

namespace phasecl::codegen::loop_form {
namespace {

using ir::Op;

constexpr std::int64_t most_trips = 32;
constexpr std::int64_t most_guarded_trips = 3;
constexpr std::size_t most_nodes_in_item_loop = 1200;

/// Whether the body asks if its counter is odd, as one that swaps two buffers does.
bool uses_parity(const ir::For& loop) {
  bool found = false;
  ir::for_each_node(loop.body, [&](const ir::Expr& e) {
    if (e->op != Op::remainder && e->op != Op::bit_and) return;
    found = found || (e->type == ir::Type(ir::Scalar::index) &&
                      ir::constant_value(e->operands[1]) == (e->op == Op::remainder ? 2 : 1) &&
                      Linear(e->operands[0]).factor_of(loop.counter) != 0);
  });
  return found;
}

class Unroller {
 public:
  explicit Unroller(ir::Kernel& kernel) : kernel_(kernel), ranges_(kernel), budget_(kernel) {}

  int unrolled = 0;

  void unroll_in(ir::Block& block, bool is_in_item_loop) {
    replace_statements(block, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      auto* loop = stmt.as<ir::For>();
      if (loop == nullptr) return std::nullopt;
      unroll_in(loop->body, is_in_item_loop || loop->independent);
      if (loop->independent) return ir::Block{std::move(stmt)};
      const bool stays = loop->steps == ir::Steps::range && !is_in_item_loop;
      ir::Block trips = stays ? in_pairs(*loop) : whole(*loop, is_in_item_loop);
      if (trips.empty()) return ir::Block{std::move(stmt)};
      ++unrolled;
      // An inner loop may have constant bounds only now.
      tidy(kernel_, trips, ranges_);
      if (!stays) unroll_in(trips, is_in_item_loop);
      return trips;
    });
  }

 private:
  /// A trip, if the loop gets that far.
  ir::Stmt guarded_trip(const ir::For& loop, const ir::Expr& counter) {
    const ir::Expr runs = loop.steps == ir::Steps::range ? ir::binary(Op::less, counter, loop.end)
                                                         : ir::boolean_constant(true);
    return {ir::If{runs, trip_of(kernel_, loop, counter), {}}};
  }

  ir::Block whole(const ir::For& loop, bool is_in_item_loop) {
    const std::vector<ir::Expr> counters = counter_values(loop);
    const std::size_t nodes = counters.size() * node_count(loop.body);
    if ((is_in_item_loop && nodes > most_nodes_in_item_loop) || !budget_.spend(nodes)) return {};
    ir::Block trips;
    for (const ir::Expr& counter : counters) trips.push_back(guarded_trip(loop, counter));
    return trips;
  }

  ir::Block in_pairs(const ir::For& loop) {
    if (!ir::constant_value(loop.begin) || ir::constant_value(loop.step) != 1 ||
        !ranges_.is_total(loop.begin) || !ranges_.is_total(loop.end) || !uses_parity(loop) ||
        !budget_.spend(node_count(loop.body))) {
      return {};
    }
    const ir::SymbolId pair = add_counter(kernel_, "pair");
    const Linear first = Linear(ir::read(kernel_, pair)) * 2 + Linear(loop.begin);
    ir::Block body = trip_of(kernel_, loop, first.expression());
    body.push_back(guarded_trip(loop, (first + 1).expression()));
    const ir::Expr trips = (Linear(loop.end) - Linear(loop.begin)).expression();
    return {counted_loop(pair, ir::index_constant(0),
                         ir::binary(Op::ceil_divide, trips, ir::index_constant(2)),
                         std::move(body))};
  }

  /// All that the counter may take, or none if the loop is not known to be short.
  std::vector<ir::Expr> counter_values(const ir::For& loop) const {
    std::vector<ir::Expr> values;
    if (loop.steps != ir::Steps::range) {
      const std::int64_t trips = ir::trips_of(loop).value_or(0);
      for (std::int64_t trip = 0; trips <= most_trips && trip < trips; ++trip) {
        const std::int64_t first = loop.begin->integer;
        values.push_back(
            ir::index_constant(loop.steps == ir::Steps::doubling ? first << trip : first >> trip));
      }
      return values;
    }
    const std::int64_t step = ir::constant_value(loop.step).value_or(0);
    const Interval length = ranges_.of(Linear(loop.end) - Linear(loop.begin));
    const bool is_fixed = length.low == length.high;
    if (step < 1 || step > size_limit ||
        length.high > step * (is_fixed ? most_trips : most_guarded_trips) ||
        (!is_fixed && !ranges_.is_total(loop.begin))) {
      return values;
    }
    for (std::int64_t offset = 0; offset < length.high; offset += step) {
      values.push_back(ir::binary(Op::add, loop.begin, ir::index_constant(offset)));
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
