#include <utility>

#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/strides.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

/// The store that ends the inner loop of a nest, if it runs down a column of a global buffer.
ir::Assign* column_store(const ir::Kernel& kernel, const ir::For& rows, ir::Stmt& inner) {
  ir::For& columns = *inner.as<ir::For>();
  auto* store = columns.body.empty() ? nullptr : columns.body.back().as<ir::Assign>();
  if (store == nullptr || store->place->op != ir::Op::read ||
      kernel.symbols[store->place->symbol].storage != ir::Storage::global) {
    return nullptr;
  }
  Symbols varying = varying_in(inner);
  varying.erase(columns.counter);
  const bool is_transposed = stride_of(kernel, *store->place, rows.counter, varying) == 1 &&
                             stride_of(kernel, *store->place, columns.counter, varying) != 1;
  return is_transposed ? store : nullptr;
}

bool has_fixed_trips(const ir::For& loop) {
  return ir::constant_value(loop.begin) == 0 && ir::constant_value(loop.end) >= 8 &&
         ir::constant_value(loop.end) <= 128;
}

}  // namespace

int store_along_rows(ir::Kernel& kernel) {
  int staged = 0;
  replace_statements(kernel.body, [&](ir::Stmt& nest) -> std::optional<ir::Block> {
    if (!is_item_loop(nest)) return std::nullopt;
    ir::For& rows = *nest.as<ir::For>();
    if (rows.body.size() != 1 || !is_inner_item_loop(rows.body[0])) return std::nullopt;
    const ir::For& columns = *rows.body[0].as<ir::For>();
    ir::Assign* store = column_store(kernel, rows, rows.body[0]);
    if (store == nullptr || !has_fixed_trips(rows) || !has_fixed_trips(columns))
      return std::nullopt;
    ++staged;
    const ir::SymbolId tile = kernel.add({.name = "staged",
                                          .type = store->place->type,
                                          .storage = ir::Storage::local,
                                          .rank = 2,
                                          .extents = {rows.end->integer, columns.end->integer}});
    const ir::Expr cell =
        ir::read(kernel, tile, {ir::read(kernel, rows.counter), ir::read(kernel, columns.counter)});
    const ir::Stmt copy{ir::Assign{std::exchange(store->place, cell), cell},
                        columns.body.back().where};
    ir::Block both{nest};
    append(both,
           copy_of(kernel, {item_loop(columns.counter, columns.begin, columns.end,
                                      {item_loop(rows.counter, rows.begin, rows.end, {copy})})}));
    return both;
  });
  return staged;
}

}  // namespace phasecl::codegen::loop_form
