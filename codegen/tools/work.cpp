#include "codegen/tools/work.hpp"

#include <algorithm>

#include "codegen/tools/blocks.hpp"
#include "codegen/tools/ranges.hpp"

namespace phasecl::codegen {
namespace {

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

double work_in(const ir::Kernel& kernel) { return work_in(kernel.body, Ranges(kernel)); }

}  // namespace phasecl::codegen
