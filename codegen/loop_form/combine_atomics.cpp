#include <algorithm>
#include <iterator>

#include "codegen/loop_form/cells.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "ir/build.hpp"

// The items may take their turns at one counter back to back. So they combine their operands first,
// one atomic stands for all, and each item works out the old value that it would have seen.
namespace phasecl::codegen::loop_form {
namespace {

using ir::AtomicOp;
using ir::Expr;

ir::Expr identity_of(AtomicOp op, ir::Scalar type) {
  const ir::Exact value = op == AtomicOp::min       ? highest_of(type)
                          : op == AtomicOp::max     ? lowest_of(type)
                          : op == AtomicOp::bit_and ? -1
                                                    : 0;
  return ir::constant(type, wrapped(type, value).integer);
}

/// Cuts one item loop in two, at its first atomic on a cell that is the same for all items.
class Combiner {
 public:
  Combiner(ir::Kernel& kernel, const ir::Stmt& loop)
      : kernel_(kernel), varying_(varying_in(loop)) {}

  std::optional<ir::Block> combine(const ir::For& loop, std::int64_t cells) {
    ir::Block before = loop.body;
    std::optional<ir::Block> after = cut(before);
    if (!after) return std::nullopt;
    before.insert(before.begin(), opening_.begin(), opening_.end());
    const Symbols declared = varying_in({ir::Phase{before}});
    ir::Block both{{ir::Phase{std::move(before)}}, {ir::Phase{std::move(*after)}}};
    Symbols crossing;
    for (const ir::SymbolId used : mentioned_in(both[1])) {
      if (declared.contains(used) && kernel_.symbols[used].rank == 0) crossing.insert(used);
    }
    give_cells(kernel_, both, crossing, ir::read(kernel_, loop.counter), cells);
    append(start_, copy_of(kernel_, {counted_loop(loop.counter, loop.begin, loop.end,
                                                  both[0].as<ir::Phase>()->body)}));
    append(start_, std::move(middle_));
    start_.push_back(item_loop(loop.counter, loop.begin, loop.end, both[1].as<ir::Phase>()->body));
    return std::move(start_);
  }

 private:
  Expr declare(ir::Block& block, const char* name, const Expr& initial, ir::Mode mode) {
    const ir::SymbolId symbol = kernel_.add({.name = name, .type = initial->type, .mode = mode});
    block.push_back({ir::Declare{symbol, initial}});
    return ir::read(kernel_, symbol);
  }

  bool can_combine(const ir::Atomic& atomic) const {
    const Expr& place = atomic.place;
    return atomic.op <= AtomicOp::bit_xor && place->op == ir::Op::read &&
           is_integer(place->type.scalar) &&
           kernel_.symbols[place->symbol].storage == ir::Storage::global &&
           std::none_of(place->operands.begin(), place->operands.end(),
                        [&](const Expr& subscript) { return mentions(subscript, varying_); });
  }

  /// Leaves in the block what comes before the atomic, and gives what comes after it.
  std::optional<ir::Block> cut(ir::Block& block) {
    for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
      ir::Block before;
      ir::Block after;
      auto* branch = stmt->as<ir::If>();
      if (const auto* atomic = stmt->as<ir::Atomic>(); atomic && can_combine(*atomic)) {
        replace(*atomic, stmt->where, before, after);
      } else if (auto rest = branch ? cut(branch->then) : std::nullopt) {
        branch->condition = declare(before, "taken", branch->condition, ir::Mode::in);
        after.push_back({ir::If{branch->condition, std::move(*rest), {}}});
        before.push_back(std::move(*stmt));
      } else {
        continue;
      }
      std::move(stmt + 1, block.end(), std::back_inserter(after));
      block.erase(stmt, block.end());
      append(block, std::move(before));
      return after;
    }
    return std::nullopt;
  }

  void replace(const ir::Atomic& atomic, Location where, ir::Block& before, ir::Block& after) {
    const ir::Scalar type = atomic.place->type.scalar;
    const Expr total = declare(start_, "total", identity_of(atomic.op, type), ir::Mode::inout);
    const Expr is_used = declare(start_, "is_used", ir::boolean_constant(false), ir::Mode::inout);
    const Expr first = declare(start_, "first", ir::zero(type), ir::Mode::inout);
    const Expr so_far = declare(opening_, "so_far", total, ir::Mode::in);
    const ir::Op gather = operator_of(atomic.op == AtomicOp::sub ? AtomicOp::add : atomic.op);
    before.push_back({ir::Assign{total, ir::binary(gather, total, atomic.operands[0])}, where});
    before.push_back({ir::Assign{is_used, ir::boolean_constant(true)}, where});

    const ir::SymbolId old = kernel_.add({.name = "old", .type = type, .mode = ir::Mode::in});
    middle_ = {{ir::If{is_used,
                       {{ir::Atomic{atomic.op, atomic.place, {total}, old}, where},
                        {ir::Assign{first, ir::read(kernel_, old)}, where}},
                       {}}}};
    if (atomic.result < 0) return;
    after.push_back(
        {ir::Declare{atomic.result, ir::binary(operator_of(atomic.op), first, so_far)}, where});
  }

  ir::Kernel& kernel_;
  Symbols varying_;
  ir::Block start_;    // before both loops
  ir::Block opening_;  // of each trip of the first: outside its guards, which then need no jump
  ir::Block middle_;   // between them
};

}  // namespace

int combine_atomics(ir::Kernel& kernel) {
  const Ranges ranges(kernel);
  int combined = 0;
  replace_statements(kernel.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    if (!is_inner_item_loop(stmt)) return std::nullopt;
    const ir::For& loop = *stmt.as<ir::For>();
    const ir::Exact cells = ranges.of(loop.end).high;
    if (cells > most_cells || !contains<ir::Atomic>(loop.body)) return std::nullopt;
    std::optional<ir::Block> loops = Combiner(kernel, stmt).combine(loop, std::int64_t(cells));
    if (loops) ++combined;
    return loops;
  });
  tidy(kernel);
  return combined;
}

}  // namespace phasecl::codegen::loop_form
