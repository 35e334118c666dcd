#pragma once

#include <optional>

#include "codegen/tools/blocks.hpp"
#include "codegen/tools/ranges.hpp"

namespace phasecl::codegen {

/// The values of a counter from `begin` to below `end`. A null side is open.
struct Span {
  ir::Expr begin;
  ir::Expr end;
};

/// For which values of `counter` a comparison holds, if they are consecutive and their ends can be
/// worked out before the loop.
std::optional<Span> span_where(const ir::Expr& comparison, ir::SymbolId counter,
                               const Symbols& varying, const Ranges& ranges);

/// The operands of `a && b && ...`, in order.
std::vector<ir::Expr> conjuncts_of(const ir::Expr& condition);

}  // namespace phasecl::codegen
