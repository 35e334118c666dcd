#pragma once

#include <span>
#include <vector>

#include <phasecl/ir/evaluate.hpp>
#include <phasecl/ir/operation.hpp>

// What the statements that involve several items mean.
namespace phasecl::verifier {

/// The values of one item's operands.
using Operands = std::vector<ir::Numbers>;

/// The cell's new value.
ir::Number after_atomic(ir::AtomicOp op, ir::Scalar type, ir::Number old, const Operands& operands);

/// What one lane of a sub-group gets. Lanes past the end of the group give zeros.
ir::Numbers primitive_result(ir::PrimitiveOp op, std::span<const Operands> subgroup,
                             std::size_t lane);

bool contract_holds(ir::ContractKind kind, const ir::Type& type, std::span<const Operands> group);

}  // namespace phasecl::verifier
