#include "codegen/loop_form/tidy.hpp"

#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"
#include "ir/trips.hpp"

namespace phasecl::codegen::loop_form {
namespace {

constexpr std::size_t largest_written_out = 24;

class Tidier {
 public:
  Tidier(const ir::Kernel& kernel, Ranges& ranges, const Oracle& oracle)
      : kernel_(kernel), ranges_(ranges), oracle_(oracle) {}

  /// `changed` has all that changes while the block's variables live.
  void tidy(ir::Block& block, const Symbols& changed) {
    ir::Block result;
    for (ir::Stmt& stmt : block) add(std::move(stmt), changed, result);
    block = std::move(result);
  }

 private:
  void simplify_own(ir::Stmt& stmt) const {
    for (ir::Expr* own : ir::expressions_of(stmt)) {
      *own = ir::rewrite(*own, [&](const ir::Expr& e) {
        const auto found = values_.find(e->symbol);
        return found != values_.end() ? found->second : simplify_node(e, ranges_, oracle_);
      });
    }
  }

  bool can_write_out(const ir::Declare& declare, const Symbols& changed) const {
    const ir::Symbol& symbol = kernel_.symbols[declare.symbol];
    const bool is_index_or_bool =
        symbol.type == ir::Type(ir::Scalar::index) || symbol.type == ir::Type(ir::Scalar::boolean);
    return symbol.mode == ir::Mode::in && is_index_or_bool &&
           node_count(declare.initial) <= largest_written_out &&
           !ir::any_node(declare.initial, [&](const ir::Node& node) {
             return is_read(node) && (!node.operands.empty() || changed.contains(node.symbol));
           });
  }

  bool never_runs(const ir::For& loop) const {
    if (loop.steps == ir::Steps::halving) return ranges_.of(loop.begin).high < 1;
    return ranges_.of(Linear(loop.end) - Linear(loop.begin)).high <= 0;
  }

  void add_all(ir::Block block, const Symbols& changed, ir::Block& result) {
    tidy(block, changed);
    append(result, std::move(block));
  }

  void add(ir::Stmt stmt, const Symbols& changed, ir::Block& result) {
    // Its condition reads what its header declares.
    auto* repeated = stmt.as<ir::While>();
    if (repeated != nullptr) tidy(repeated->header, ir::changed_in(stmt));
    simplify_own(stmt);
    ranges_.learn(stmt);

    if (const auto* declare = stmt.as<ir::Declare>(); declare && can_write_out(*declare, changed)) {
      values_[declare->symbol] = declare->initial;
      return;
    }
    auto* branch = stmt.as<ir::If>();
    if (const auto taken = branch ? ir::constant_value(branch->condition) : std::nullopt) {
      return add_all(std::move(*taken != 0 ? branch->then : branch->otherwise), changed, result);
    }
    auto* loop = stmt.as<ir::For>();
    if (loop != nullptr && never_runs(*loop)) return;
    if (loop != nullptr && ir::trips_of(*loop) == 1) {
      values_[loop->counter] = loop->begin;
      return add_all(std::move(loop->body), changed, result);
    }

    bool is_empty = branch != nullptr || loop != nullptr;
    for (ir::Block* nested : ir::blocks_of(stmt)) {
      if (repeated == nullptr || nested == &repeated->body) tidy(*nested, ir::changed_in(*nested));
      is_empty = is_empty && nested->empty();
    }
    if (!is_empty) result.push_back(std::move(stmt));
  }

  const ir::Kernel& kernel_;
  Ranges& ranges_;
  const Oracle& oracle_;
  std::map<ir::SymbolId, ir::Expr> values_;
};

}  // namespace

void tidy(const ir::Kernel& kernel, ir::Block& block, Ranges& ranges, const Oracle& oracle) {
  Tidier(kernel, ranges, oracle).tidy(block, ir::changed_in(block));
}

void tidy(ir::Kernel& kernel) {
  Ranges ranges(kernel);
  tidy(kernel, kernel.body, ranges);
}

}  // namespace phasecl::codegen::loop_form
