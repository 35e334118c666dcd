#include <algorithm>

#include "codegen/loop_form/cells.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/ranges.hpp"
#include "ir/build.hpp"
#include "ir/trips.hpp"

// Cores that add to the same few bins at random pass the cache lines back and forth. Adding up a
// group's share first takes fewer atomics, and those go through the bins in order.
namespace phasecl::codegen::loop_form {
namespace {

using ir::Expr;

constexpr std::int64_t fewest_tallying_items = 32;

/// An integer addition whose result nobody reads, to a buffer that the loop touches nowhere else.
bool is_tally(const ir::Kernel& kernel, const ir::Atomic& atomic, const ir::Stmt& loop) {
  const Expr& place = atomic.place;
  if (atomic.op != ir::AtomicOp::add || atomic.result >= 0 || place->op != ir::Op::read ||
      place->operands.size() != 1 || !is_integer(place->type.scalar) ||
      kernel.symbols[place->symbol].storage != ir::Storage::global) {
    return false;
  }
  int uses = 0;
  ir::for_each_node(
      loop, [&](const Expr& e) { uses += is_read(*e) && e->symbol == place->symbol ? 1 : 0; });
  return uses == 1;
}

/// Makes the atomic local, and gives the loop with what must stand around it.
ir::Block with_own_bins(ir::Kernel& kernel, ir::Stmt& loop, ir::Atomic& atomic, std::int64_t bins) {
  const Expr shared = atomic.place;
  const Expr zero = ir::zero(shared->type);
  const ir::SymbolId own = kernel.add({.name = "tally",
                                       .type = shared->type,
                                       .storage = ir::Storage::local,
                                       .rank = 1,
                                       .extents = {bins}});
  atomic.place = ir::read(kernel, own, shared->operands);

  const Expr cleared = ir::read(kernel, add_counter(kernel, "bin"));
  const ir::Stmt clear{ir::Assign{ir::read(kernel, own, {cleared}), zero}, loop.where};
  // A bin that no item reached may lie outside the buffer.
  const Expr flushed = ir::read(kernel, add_counter(kernel, "bin"));
  const Expr sum = ir::read(kernel, own, {flushed});
  const ir::Stmt add{ir::Atomic{ir::AtomicOp::add, ir::with_operands(shared, {flushed}), {sum}},
                     loop.where};
  const ir::Stmt flush{ir::If{ir::binary(ir::Op::not_equal, sum, zero), {add}, {}}, loop.where};
  return {item_loop(cleared->symbol, ir::index_constant(0), ir::index_constant(bins), {clear}),
          loop,
          counted_loop(flushed->symbol, ir::index_constant(0), ir::index_constant(bins), {flush})};
}

}  // namespace

int tally_privately(ir::Kernel& kernel) {
  const Ranges ranges(kernel);
  int changed = 0;
  replace_statements(kernel.body, [&](ir::Stmt& loop) -> std::optional<ir::Block> {
    if (!is_inner_item_loop(loop)) return std::nullopt;
    const std::int64_t items = ir::trips_of(*loop.as<ir::For>()).value_or(0);
    ir::Atomic* found = nullptr;
    ir::edit_each_stmt(loop.as<ir::For>()->body, [&](ir::Stmt& stmt) {
      auto* atomic = stmt.as<ir::Atomic>();
      if (atomic == nullptr || items < fewest_tallying_items || !is_tally(kernel, *atomic, loop))
        return;
      const Expr& bin = atomic->place->operands[0];
      const bool is_from_data = ir::any_node(bin, [&](const ir::Node& node) {
        return is_read(node) && node.symbol != loop.as<ir::For>()->counter;
      });
      if (is_from_data && ranges.of(bin).is_within(0, std::min(items, most_cells) - 1))
        found = atomic;
    });
    if (found == nullptr) return std::nullopt;
    ++changed;
    return with_own_bins(kernel, loop, *found,
                         std::int64_t(ranges.of(found->place->operands[0]).high) + 1);
  });
  return changed;
}

}  // namespace phasecl::codegen::loop_form
