#pragma once

#include <cstdint>
#include <optional>

#include "codegen/tools/blocks.hpp"

namespace phasecl::codegen {

/// By how many elements an access moves when `counter` grows by one. Nothing, if that is no
/// constant or if a subscript reads anything else that is `varying`.
std::optional<std::int64_t> stride_of(const ir::Kernel& kernel, const ir::Node& access,
                                      ir::SymbolId counter, const Symbols& varying);

}  // namespace phasecl::codegen
