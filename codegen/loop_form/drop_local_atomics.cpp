#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

using ir::AtomicOp;
using ir::Op;

/// Null for a load.
ir::Expr new_value(const ir::Atomic& atomic, const ir::Expr& old) {
  switch (atomic.op) {
    case AtomicOp::load: return nullptr;
    case AtomicOp::exchange:
    case AtomicOp::store: return atomic.operands[0];
    case AtomicOp::compare_exchange:
      return ir::select(ir::binary(Op::equal, old, atomic.operands[0]), atomic.operands[1], old);
    default: return ir::binary(operator_of(atomic.op), old, atomic.operands[0]);
  }
}

}  // namespace

int drop_local_atomics(ir::Kernel& kernel) {
  int dropped = 0;
  replace_statements(kernel.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    const auto* atomic = stmt.as<ir::Atomic>();
    if (atomic == nullptr) return std::nullopt;
    if (kernel.symbols[ir::root_of(atomic->place)->symbol].storage != ir::Storage::local) {
      return std::nullopt;
    }
    ++dropped;
    ir::Block plain;
    if (atomic->result >= 0)
      plain.push_back({ir::Declare{atomic->result, atomic->place}, stmt.where});
    if (const ir::Expr value = new_value(*atomic, atomic->place)) {
      plain.push_back({ir::Assign{atomic->place, value}, stmt.where});
    }
    return plain;
  });
  return dropped;
}

}  // namespace phasecl::codegen::loop_form
