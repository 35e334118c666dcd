#include <algorithm>

#include <fmt/core.h>

#include "codegen/opencl/context.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::opencl {
namespace {

constexpr std::size_t largest_vector = 128;
constexpr std::size_t cache_line = 64;

std::size_t padded_bytes(const ir::Symbol& array) {
  return ir::round_up(size_of(array.type) * array.size(), largest_vector);
}

std::string brackets(const ir::Symbol& array, std::size_t first_axis) {
  std::string text;
  for (std::size_t axis = first_axis; axis < array.extents.size(); ++axis) {
    text += fmt::format("[{}]", array.extents[axis]);
  }
  return text;
}

/// The alignment that each array needs beyond that of its elements.
std::map<ir::SymbolId, std::size_t> run_alignments(const ir::Kernel& kernel) {
  std::map<ir::SymbolId, std::size_t> alignments;
  ir::for_each_node(kernel.body, [&](const ir::Expr& e) {
    if (e->op != ir::Op::read_run) return;
    alignments[e->symbol] = std::max(alignments[e->symbol], align_of(e->type));
  });
  return alignments;
}

std::string aligned_to(std::size_t bytes) {
  return bytes == 0 ? "" : fmt::format(" __attribute__((aligned({})))", bytes);
}

}  // namespace

std::string array_declarator(Context& context, ir::SymbolId symbol, const std::string& name) {
  const ir::Symbol& array = context.kernel.symbols[symbol];
  return context.preamble.stored_type(array.type) + ' ' + name + brackets(array, 0);
}

std::size_t scratch_bytes(const ir::Kernel& kernel) {
  std::size_t bytes = 0;
  for (const ir::SymbolId symbol : kernel.off_stack) bytes += padded_bytes(kernel.symbols[symbol]);
  return bytes;
}

std::vector<std::string> declare_locals(Context& context, const std::string& scratch) {
  const ir::Kernel& kernel = context.kernel;
  std::vector<std::string> lines;
  std::size_t offset = 0;
  for (const ir::SymbolId symbol : kernel.off_stack) {
    const ir::Symbol& array = kernel.symbols[symbol];
    context.variables[symbol] = context.names.scoped(array.name);
    const std::string type = "__global " + context.preamble.stored_type(array.type);
    lines.push_back(fmt::format("{0} (*restrict {1}){2} = ({0} (*){2})({3} + {4});", type,
                                context.variables[symbol], brackets(array, 1), scratch, offset));
    offset += padded_bytes(array);
  }

  auto alignments = run_alignments(kernel);
  std::map<int, std::vector<ir::SymbolId>> pools;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    const auto* declare = stmt.as<ir::Declare>();
    if (declare == nullptr || !context.variables[declare->symbol].empty()) return;
    const ir::Symbol& array = kernel.symbols[declare->symbol];
    if (array.storage != ir::Storage::local) return;
    const std::string& name = context.variables[declare->symbol] = context.names.scoped(array.name);
    std::size_t& alignment = alignments[declare->symbol];
    if (context.target == Target::cpu) alignment = std::max(cache_line, align_of(array.type));
    if (array.pool >= 0) {
      pools[array.pool].push_back(declare->symbol);
    } else {
      lines.push_back(address_space(context, declare->symbol) +
                      array_declarator(context, declare->symbol, name) + aligned_to(alignment) +
                      ';');
    }
  });

  for (const auto& [number, members] : pools) {
    const std::string pool = context.names.scoped("pool");
    lines.push_back(address_space(context, members[0]) + "union {  // never live together");
    for (const ir::SymbolId member : members) {
      std::string& name = context.variables[member];
      lines.push_back(fmt::format("  {}{};", array_declarator(context, member, name),
                                  aligned_to(alignments[member])));
      name = fmt::format("{}.{}", pool, name);
    }
    lines.push_back("} " + pool + ';');
  }
  return lines;
}

}  // namespace phasecl::codegen::opencl
