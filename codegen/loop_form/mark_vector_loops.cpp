#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/blocks.hpp"

namespace phasecl::codegen::loop_form {

int mark_vector_loops(ir::Kernel& kernel) {
  int marked = 0;
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
    if (!is_item_loop(stmt)) return;
    ir::For& loop = *stmt.as<ir::For>();
    loop.independent = !contains<ir::For>(loop.body) && !contains<ir::Atomic>(loop.body);
    if (loop.independent) ++marked;
  });
  return marked;
}

}  // namespace phasecl::codegen::loop_form
