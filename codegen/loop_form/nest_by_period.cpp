#include <algorithm>
#include <bit>

#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "codegen/tools/blocks.hpp"
#include "codegen/vectors/costs.hpp"
#include "ir/build.hpp"

// With `i = 32 * row + column`, `i / 32` is the same along a row, and `i % 32` counts along it.
namespace phasecl::codegen::loop_form {
namespace {

using ir::Op;

/// A shorter row fills no vector: it is unrolled, and the loop over rows is the innermost.
constexpr std::int64_t shortest_row = 8;

/// The length of the stretches of its first operand over which a node is linear, or 0.
std::int64_t modulus_of(const ir::Node& node) {
  if (node.type != ir::Type(ir::Scalar::index) || node.operands.size() != 2) return 0;
  const std::int64_t c = ir::constant_value(node.operands[1]).value_or(0);
  if (c < -size_limit || c > size_limit) return 0;
  if (node.op == Op::divide || node.op == Op::remainder) return std::max<std::int64_t>(c, 0);
  if (node.op == Op::shift_right) return c > 0 && c < 32 ? std::int64_t{1} << c : 0;
  if (node.op != Op::bit_and && node.op != Op::bit_xor) return 0;
  if (c > 0 && std::has_single_bit(std::uint64_t(c) + 1)) return c + 1;
  const std::int64_t bit = c < 0 ? -c : c;
  return std::has_single_bit(std::uint64_t(bit)) ? bit : 0;
}

/// The longest period of the counter that divides the loop, or 0.
std::int64_t period_of(const ir::Kernel& kernel, const ir::Stmt& stmt, std::int64_t trips) {
  const ir::For& loop = *stmt.as<ir::For>();
  std::int64_t longest = 0;
  const auto consider = [&](const ir::Expr& e) {
    const std::int64_t modulus = modulus_of(*e);
    if (modulus < 2) return;
    const Linear sum(e->operands[0]);
    const std::int64_t factor = sum.factor_of(loop.counter);
    if (factor <= 0 || modulus % factor != 0) return;
    const std::vector<Linear::Term> others = sum.without(loop.counter).terms;
    const std::int64_t period = modulus / factor;
    const bool is_aligned =
        std::all_of(others.begin(), others.end(),
                    [&](const Linear::Term& term) { return term.factor % modulus == 0; });
    const bool shortens = period < trips || period < shortest_row;
    if (is_aligned && shortens && period > 1 && trips % period == 0)
      longest = std::max(longest, period);
  };
  if (!vectors::is_short(kernel, stmt)) {
    ir::for_each_node(loop.body, consider);
    return longest;
  }
  // Shuffles serve any pattern inside one row of a local array.
  ir::for_each_node(loop.body, [&](const ir::Expr& e) {
    if (!is_read(*e)) return;
    const bool is_local = kernel.symbols[e->symbol].storage == ir::Storage::local;
    for (auto axis = e->operands.begin(); axis + (is_local ? 1 : 0) < e->operands.end(); ++axis) {
      ir::for_each_node(*axis, consider);
    }
  });
  return longest;
}

class Nester {
 public:
  explicit Nester(ir::Kernel& kernel) : kernel_(kernel), ranges_(kernel), budget_(kernel) {}

  int nested = 0;

  void nest_in(ir::Block& block) {
    replace_statements(block, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      if (!is_inner_item_loop(stmt)) return std::nullopt;
      const ir::For& loop = *stmt.as<ir::For>();
      const std::int64_t trips = ir::constant_value(loop.end).value_or(0);
      const std::int64_t period = trips > 1 ? period_of(kernel_, stmt, trips) : 0;
      if (period == 0 || ir::constant_value(loop.begin) != 0) return std::nullopt;
      if (period < shortest_row && !budget_.spend(period * node_count(loop.body)))
        return std::nullopt;
      ++nested;
      ir::Block nest = rows_of(loop, trips, period);
      tidy(kernel_, nest, ranges_);
      nest_in(nest);
      return nest;
    });
  }

 private:
  ir::Block rows_of(const ir::For& loop, std::int64_t trips, std::int64_t period) {
    const ir::Expr zero = ir::index_constant(0);
    const ir::SymbolId row = add_counter(kernel_, "row");
    const auto trip_at = [&](const ir::Expr& column) {
      return trip_of(kernel_, loop,
                     (Linear(ir::read(kernel_, row)) * period + Linear(column)).expression());
    };
    ir::Block body;
    if (period < shortest_row) {
      for (std::int64_t k = 0; k < period; ++k) append(body, trip_at(ir::index_constant(k)));
    } else {
      const ir::SymbolId column = add_counter(kernel_, "column");
      body = {
          item_loop(column, zero, ir::index_constant(period), trip_at(ir::read(kernel_, column)))};
    }
    return {item_loop(row, zero, ir::index_constant(trips / period), std::move(body))};
  }

  ir::Kernel& kernel_;
  Ranges ranges_;
  Budget budget_;
};

}  // namespace

int nest_by_period(ir::Kernel& kernel) {
  Nester nester(kernel);
  nester.nest_in(kernel.body);
  return nester.nested;
}

}  // namespace phasecl::codegen::loop_form
