#include <fmt/core.h>

#include <map>

#include "codegen/passes/optimisations.hpp"
#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"
#include "ir/print.hpp"

// A device's compiler leaves a guarded load inside a loop of barriers, where all items wait for it.
namespace phasecl::codegen {
namespace {

/// For one loop: each load takes registers for all its trips.
constexpr std::size_t most_hoisted_bytes = 64;
constexpr std::size_t most_hoisted_nodes = 64;

class LoadHoister {
 public:
  LoadHoister(Improved& improved, const ir::Stmt& loop)
      : kernel_(improved.kernel), notes_(improved.notes), varying_(varying_in(loop)) {}

  /// What must stand before the loop.
  ir::Block hoist(ir::For& loop) {
    const ir::Expr runs = loop.steps == ir::Steps::halving
                              ? ir::binary(ir::Op::less, ir::index_constant(0), loop.begin)
                              : ir::binary(ir::Op::less, loop.begin, loop.end);
    for (ir::Stmt& stmt : loop.body) {
      if (auto* phase = stmt.as<ir::Phase>()) hoist_from(phase->body, runs);
    }
    return std::move(before_);
  }

 private:
  /// `e` as it may be written before the loop, or null if it differs from trip to trip.
  ir::Expr before_loop(const ir::Expr& whole) const {
    const ir::Expr e = ir::rewrite(whole, [&](const ir::Expr& node) {
      const auto found = lets_.find(node->symbol);
      return found != lets_.end() ? found->second : node;
    });
    const bool may_change = ir::any_node(e, [&](const ir::Node& node) {
      return is_read(node) &&
             (varying_.contains(node.symbol) || kernel_.symbols[node.symbol].mode != ir::Mode::in);
    });
    return may_change || node_count(e) > most_hoisted_nodes ? nullptr : e;
  }

  void hoist_from(ir::Block& block, const ir::Expr& guard) {
    for (ir::Stmt& stmt : block) {
      if (auto* branch = stmt.as<ir::If>()) {
        if (const ir::Expr condition = before_loop(branch->condition)) {
          hoist_from(branch->then, ir::binary(ir::Op::logical_and, guard, condition));
        }
      }
      auto* declare = stmt.as<ir::Declare>();
      if (declare == nullptr || !declare->initial || kernel_.symbols[declare->symbol].rank > 0 ||
          kernel_.symbols[declare->symbol].mode != ir::Mode::in)
        continue;
      const ir::Expr value = before_loop(declare->initial);
      if (!value) continue;
      if (!ir::any_node(value, [](const ir::Node& node) {
            return is_read(node) && !node.operands.empty();
          })) {
        lets_[declare->symbol] = value;
      } else if ((bytes_ += size_of(value->type)) <= most_hoisted_bytes) {
        declare->initial = keep(kernel_.symbols[declare->symbol], value, guard, stmt.where);
      }
    }
  }

  ir::Expr keep(ir::Symbol symbol, const ir::Expr& value, const ir::Expr& guard, Location where) {
    notes_.push_back(fmt::format("{} (line {}) is read once, before its loop",
                                 ir::to_string(kernel_, value), where.line));
    symbol.storage = ir::Storage::per_item;
    symbol.mode = ir::Mode::inout;
    const ir::Expr kept = ir::read(kernel_, kernel_.add(symbol));
    before_.push_back({ir::Declare{kept->symbol, ir::zero(symbol.type)}, where});
    before_.push_back(
        {ir::Phase{{{ir::If{guard, {{ir::Assign{kept, value}, where}}, {}}, where}}}, where});
    return kept;
  }

  ir::Kernel& kernel_;
  std::vector<std::string>& notes_;
  Symbols varying_;
  std::map<ir::SymbolId, ir::Expr> lets_;  // those of the loop that are the same on each trip
  ir::Block before_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::optional<Improved> hoist_loads(const verifier::Summary& summary) {
  Improved improved{summary.kernel, {}};
  replace_statements(improved.kernel.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    if (stmt.as<ir::For>() == nullptr) return std::nullopt;
    ir::Block block = LoadHoister(improved, stmt).hoist(*stmt.as<ir::For>());
    if (block.empty()) return std::nullopt;
    block.push_back(std::move(stmt));
    return block;
  });
  if (improved.notes.empty()) return std::nullopt;
  return improved;
}

}  // namespace phasecl::codegen
