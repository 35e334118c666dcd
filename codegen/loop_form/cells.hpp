#pragma once

#include <cstdint>

#include "codegen/tools/blocks.hpp"

namespace phasecl::codegen::loop_form {

/// A longer item loop is not cut into parts that share variables.
inline constexpr std::int64_t most_cells = 4096;

/// Makes each of the variables, or per-item arrays, a local array with a cell for each of `count`
/// items. `block` holds all their uses, and `item` is the item's number there.
void give_cells(ir::Kernel& kernel, ir::Block& block, const Symbols& symbols, const ir::Expr& item,
                std::int64_t count);

}  // namespace phasecl::codegen::loop_form
