#include <algorithm>

#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/blocks.hpp"

namespace phasecl::codegen::loop_form {
namespace {

/// Half of the smallest stack that a driver's worker thread is known to have, macOS's.
constexpr std::size_t stack_budget = std::size_t{256} << 10;
constexpr std::size_t array_alignment = 64;

}  // namespace

int place_arrays(ir::Kernel& kernel) {
  ir::Stmt phase{ir::Phase{std::move(kernel.body)}, kernel.where};
  kernel.body.clear();
  std::vector<std::pair<std::size_t, ir::SymbolId>> by_size;
  for (const ir::SymbolId id : mentioned_in(phase)) {
    const ir::Symbol& array = kernel.symbols[id];
    if (array.storage != ir::Storage::local) continue;
    by_size.emplace_back(ir::round_up(size_of(array.type) * array.size(), array_alignment), id);
    kernel.body.push_back({ir::Declare{id, nullptr}, array.where});
  }
  kernel.body.push_back(std::move(phase));

  std::sort(by_size.begin(), by_size.end());
  std::size_t total = 0;
  for (const auto& [bytes, id] : by_size) {
    total += bytes;
    if (total > stack_budget) kernel.off_stack.push_back(id);
  }
  return static_cast<int>(kernel.off_stack.size());
}

}  // namespace phasecl::codegen::loop_form
