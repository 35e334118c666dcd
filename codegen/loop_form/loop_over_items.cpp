#include <algorithm>
#include <map>

#include "codegen/loop_form/cells.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

/// Past this many elements, the items of a phase take turns with one copy of an array that only
/// that phase uses. They can then not run side by side.
constexpr std::int64_t largest_copied_array = 32;

/// The per-item symbols that need a cell for each item.
Symbols kept_by_items(const ir::Kernel& kernel) {
  std::map<ir::SymbolId, int> phases_using;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& phase) {
    if (phase.as<ir::Phase>() == nullptr) return;
    Symbols used = mentioned_in(phase);
    used.merge(varying_in(phase));
    for (const ir::SymbolId symbol : used) ++phases_using[symbol];
  });
  Symbols kept;
  for (const auto& [id, phases] : phases_using) {
    const ir::Symbol& symbol = kernel.symbols[id];
    const bool is_small_array = symbol.rank > 0 && symbol.size() <= largest_copied_array;
    const bool is_items =
        symbol.storage == ir::Storage::per_item || symbol.storage == ir::Storage::item;
    if (is_items && (phases > 1 || is_small_array)) kept.insert(id);
  }
  return kept;
}

ir::Block nest_of_loops(ir::Kernel& kernel, ir::Stmt& phase) {
  const Symbols used = mentioned_in(phase);
  const bool takes_turns = std::any_of(used.begin(), used.end(), [&](ir::SymbolId id) {
    return kernel.symbols[id].rank > 0 && !kernel.symbols[id].is_shared();
  });
  ir::Block nest = std::move(phase.as<ir::Phase>()->body);
  for (int dimension = 0; dimension < 3; ++dimension) {
    const ir::SymbolId counter = add_counter(kernel, std::string{'i', "xyz"[dimension]});
    const ir::Expr id = ir::read(kernel, counter);
    ir::rewrite(nest, [&](const ir::Expr& e) {
      return e->op == ir::Op::item_id && e->integer == dimension ? id : e;
    });
    nest = {(takes_turns ? counted_loop : item_loop)(counter, ir::index_constant(0),
                                                     ir::index_constant(kernel.items[dimension]),
                                                     std::move(nest))};
  }
  return nest;
}

}  // namespace

int loop_over_items(ir::Kernel& kernel) {
  if (kernel.group_size() > 1) {
    give_cells(kernel, kernel.body, kept_by_items(kernel), ir::flat_item_id(kernel),
               kernel.group_size());
  }
  int phases = 0;
  replace_statements(kernel.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    if (stmt.as<ir::Phase>() == nullptr) return std::nullopt;
    ++phases;
    if (kernel.group_size() > 1) return nest_of_loops(kernel, stmt);
    ir::Block body = std::move(stmt.as<ir::Phase>()->body);
    ir::rewrite(body, [](const ir::Expr& e) {
      return e->op == ir::Op::item_id ? ir::index_constant(0) : e;
    });
    return body;
  });
  for (auto id = kernel.parameter_count; id < std::ssize(kernel.symbols); ++id) {
    ir::Symbol& symbol = kernel.symbols[id];
    symbol.storage = symbol.rank > 0 ? ir::Storage::local : ir::Storage::item;
  }
  kernel.items = {1, 1, 1};
  tidy(kernel);
  return phases;
}

}  // namespace phasecl::codegen::loop_form
