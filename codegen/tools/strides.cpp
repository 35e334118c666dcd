#include "codegen/tools/strides.hpp"

#include <cstdlib>

#include "codegen/tools/linear.hpp"

namespace phasecl::codegen {

std::optional<std::int64_t> stride_of(const ir::Kernel& kernel, const ir::Node& access,
                                      ir::SymbolId counter, const Symbols& varying) {
  constexpr std::int64_t longest = std::int64_t{1} << 20;
  const ir::Symbol& array = kernel.symbols[access.symbol];
  std::int64_t stride = 0;
  for (std::size_t axis = 0; axis < access.operands.size(); ++axis) {
    const Linear subscript(access.operands[axis]);
    const ir::Expr rest = subscript.without(counter).expression();
    if (mentions(rest, varying) || mentions(rest, {counter})) return std::nullopt;
    if (stride != 0 && (array.extents.empty() || std::abs(stride) > longest)) return std::nullopt;
    if (stride != 0) stride *= array.extents[axis];
    stride += subscript.factor_of(counter);
  }
  return stride;
}

}  // namespace phasecl::codegen
