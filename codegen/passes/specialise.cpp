#include "codegen/passes/specialise.hpp"

#include <fmt/core.h>

#include <phasecl/error.hpp>

#include "ir/build.hpp"
#include "ir/conditions.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {

ir::Kernel specialise(ir::Kernel kernel, Target target) {
  ir::rewrite(kernel.body, [&](const ir::Expr& e) {
    if (e->op == ir::Op::on_target) return ir::boolean_constant(Target(e->integer) == target);
    return ir::fold_condition(e);
  });
  ir::drop_dead_branches(kernel.body);
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    if (stmt.as<ir::Primitive>() == nullptr || target == Target::nvidia) return;
    throw UsageError(fmt::format(
        "{}:{}: error: in kernel '{}': a primitive stands inside when(g.on(Target::nvidia), ...)",
        stmt.where.file, stmt.where.line, kernel.name));
  });
  return kernel;
}

}  // namespace phasecl::codegen
