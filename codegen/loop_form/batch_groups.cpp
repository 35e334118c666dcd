#include <algorithm>
#include <bit>

#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/work.hpp"

namespace phasecl::codegen::loop_form {
namespace {

/// Nodes worked out by one work group: about a microsecond's worth, with vectors.
constexpr double enough_work = 1 << 17;
constexpr double most_groups = 64;

}  // namespace

int batch_groups(ir::Kernel& kernel) {
  if (!kernel.off_stack.empty()) return 0;
  const double groups = enough_work / (1 + work_in(kernel));
  kernel.groups_per_work_group =
      int(std::bit_floor(unsigned(std::clamp(groups, 1.0, most_groups))));
  return kernel.groups_per_work_group;
}

}  // namespace phasecl::codegen::loop_form
