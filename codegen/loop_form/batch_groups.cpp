#include <algorithm>
#include <bit>

#include "codegen/loop_form/blocks.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/ranges.hpp"

namespace phasecl::codegen::loop_form {
namespace {

/// Nodes worked out by one work group: about a microsecond's worth, with vectors.
constexpr double enough_work = 1 << 17;
constexpr double most_groups = 64;
/// Guessed of a loop whose length the launch or the data decides.
constexpr double many_trips = 4096;

double trips_in(const ir::Stmt& stmt, const Ranges& ranges) {
  if (stmt.as<ir::While>() != nullptr) return many_trips;
  const auto* loop = stmt.as<ir::For>();
  if (loop == nullptr) return 1;
  if (loop->steps != ir::Steps::range) return 16;
  const auto length = double(ranges.of(Linear(loop->end) - Linear(loop->begin)).high);
  return std::clamp(length / std::max(1.0, double(ranges.of(loop->step).low)), 1.0, many_trips);
}

double work_in(const ir::Block& block, const Ranges& ranges) {
  double work = 0;
  for (const ir::Stmt& stmt : block) {
    double longest = 0;
    for (const ir::Block* nested : ir::blocks_of(stmt))
      longest = std::max(longest, work_in(*nested, ranges));
    for (const ir::Expr& e : ir::expressions_of(stmt)) work += double(node_count(e));
    work += trips_in(stmt, ranges) * longest;
  }
  return work;
}

}  // namespace

int batch_groups(ir::Kernel& kernel) {
  if (!kernel.off_stack.empty()) return 0;
  const double groups = enough_work / (1 + work_in(kernel.body, Ranges(kernel)));
  kernel.groups_per_work_group =
      int(std::bit_floor(unsigned(std::clamp(groups, 1.0, most_groups))));
  return kernel.groups_per_work_group;
}

}  // namespace phasecl::codegen::loop_form
