#include "codegen/loop_form/cells.hpp"

#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {

void give_cells(ir::Kernel& kernel, ir::Block& block, const Symbols& symbols, const ir::Expr& item,
                std::int64_t count) {
  if (symbols.empty()) return;
  replace_statements(block, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    const ir::SymbolId symbol = declared_by(stmt);
    if (!symbols.contains(symbol)) return std::nullopt;
    const ir::Expr place = ir::read(kernel, symbol);
    if (const auto* declare = stmt.as<ir::Declare>()) {
      return ir::Block{{ir::Assign{place, declare->initial}, stmt.where}};
    }
    const ir::SymbolId old = stmt.as<ir::Atomic>()->result = kernel.add(kernel.symbols[symbol]);
    return ir::Block{stmt, {ir::Assign{place, ir::read(kernel, old)}, stmt.where}};
  });

  // Neighbouring items get neighbouring cells, unless an item's own must lie in a row.
  Symbols in_runs;
  ir::for_each_node(block, [&](const ir::Expr& e) {
    if (e->op == ir::Op::read_run) in_runs.insert(e->symbol);
  });
  const auto add_axis = [&](auto& axes, ir::SymbolId symbol, const auto& axis) {
    axes.insert(in_runs.contains(symbol) ? axes.begin() : axes.end(), axis);
  };
  ir::rewrite(block, [&](const ir::Expr& e) {
    if (!symbols.contains(e->symbol)) return e;
    std::vector<ir::Expr> subscripts = e->operands;
    add_axis(subscripts, e->symbol, item);
    return ir::with_operands(e, std::move(subscripts));
  });
  for (const ir::SymbolId id : symbols) {
    ir::Symbol& symbol = kernel.symbols[id];
    add_axis(symbol.extents, id, count);
    ++symbol.rank;
    symbol.storage = ir::Storage::local;
    symbol.mode = ir::Mode::inout;
  }
}

}  // namespace phasecl::codegen::loop_form
