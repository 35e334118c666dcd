#include <map>
#include <utility>

#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

/// What stands for an array's declaration: the loops that fill it, if it has an initial value.
ir::Block fill_array(ir::Kernel& kernel, const ir::Declare& declare, Location where) {
  if (!declare.initial) return {};
  const std::vector<std::int64_t> extents = kernel.symbols[declare.symbol].extents;
  std::vector<ir::Expr> subscripts;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    subscripts.push_back(ir::read(kernel, add_counter(kernel, "k")));
  }
  ir::Block fill{
      {ir::Assign{ir::read(kernel, declare.symbol, subscripts), declare.initial}, where}};
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    fill = {counted_loop(subscripts[axis]->symbol, ir::index_constant(0),
                         ir::index_constant(extents[axis]), std::move(fill))};
  }
  return fill;
}

/// Fuses the phases of one block between phases.
class Fuser {
 public:
  Fuser(ir::Kernel& kernel, int& fused) : kernel_(kernel), fused_(fused) {}

  ir::Block fuse(ir::Block block) {
    for (ir::Stmt& stmt : block) add(std::move(stmt));
    // A loop's body may use what its header declares.
    for (auto& [symbol, declaration] : unused_) open_.push_back(std::move(declaration));
    close_phase();
    return std::move(result_);
  }

 private:
  void add(ir::Stmt stmt) {
    if (stmt.as<ir::Contract>() != nullptr) return;
    if (const auto* declare = stmt.as<ir::Declare>()) {
      const ir::Storage storage = kernel_.symbols[declare->symbol].storage;
      if (storage == ir::Storage::local) return;
      if (storage == ir::Storage::per_item) return add_per_item(std::move(stmt));
      // No phase changes a group's variable, so this may go before the open phase.
      if (!reads_array(declare->initial)) return result_.push_back(std::move(stmt));
    }
    for (const ir::SymbolId used : mentioned_in(stmt)) {
      if (auto waiting = unused_.extract(used)) open_.push_back(std::move(waiting.mapped()));
    }
    if (auto* phase = stmt.as<ir::Phase>()) {
      if (phases_++ > 0) ++fused_;
      return append(open_, std::move(phase->body));
    }
    close_phase();
    if (stmt.as<ir::Barrier>() != nullptr) return;
    for (ir::Block* nested : ir::blocks_of(stmt)) {
      *nested = Fuser(kernel_, fused_).fuse(std::move(*nested));
    }
    result_.push_back(std::move(stmt));
  }

  /// One that starts as a constant waits for its first use, and may then never leave that phase.
  void add_per_item(ir::Stmt stmt) {
    const ir::Declare& declare = *stmt.as<ir::Declare>();
    if (ir::any_node(declare.initial, ir::is_read)) {
      open_.push_back(std::move(stmt));
    } else {
      unused_.emplace(declare.symbol, stmt);
    }
  }

  static bool reads_array(const ir::Expr& e) {
    return ir::any_node(
        e, [](const ir::Node& node) { return is_read(node) && !node.operands.empty(); });
  }

  void close_phase() {
    replace_statements(open_, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      const auto* declare = stmt.as<ir::Declare>();
      if (declare == nullptr || kernel_.symbols[declare->symbol].rank == 0) return std::nullopt;
      return fill_array(kernel_, *declare, stmt.where);
    });
    if (!open_.empty()) result_.push_back({ir::Phase{std::exchange(open_, {})}});
    phases_ = 0;
  }

  ir::Kernel& kernel_;
  int& fused_;
  ir::Block result_;
  ir::Block open_;  // the body of the phase that later ones may still join
  int phases_ = 0;  // in it
  std::map<ir::SymbolId, ir::Stmt> unused_;
};

}  // namespace

int fuse_phases(ir::Kernel& kernel) {
  int fused = 0;
  kernel.body = Fuser(kernel, fused).fuse(std::move(kernel.body));
  return fused;
}

}  // namespace phasecl::codegen::loop_form
