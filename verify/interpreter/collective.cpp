#include "verify/interpreter/collective.hpp"

#include <algorithm>

#include <phasecl/target.hpp>

namespace phasecl::verifier {
namespace {

using ir::Number;
using ir::Numbers;
using ir::Scalar;

Number operand_of(std::span<const Operands> subgroup, std::size_t lane, int operand,
                  std::size_t leaf = 0) {
  return lane < subgroup.size() ? subgroup[lane][operand][leaf] : Number{};
}

template <class Test>
Numbers lanes_where(std::span<const Operands> subgroup, Test test) {
  std::int64_t mask = 0;
  for (std::size_t lane = 0; lane < subgroup.size(); ++lane) {
    if (test(subgroup[lane][0][0].integer)) mask |= std::int64_t{1} << lane;
  }
  return {{mask}};
}

/// The tensor cores see the top ten bits of a float's fraction.
double as_tf32(Number n) {
  return ir::from_bits(Scalar::f32, ir::to_bits(Scalar::f32, n) & 0xffffe000).real;
}

/// With lane = 4 g + t: A(g + 8 (j % 2), t + 4 (j / 2)) is a[j], B(t + 4 j, g) is b[j], and
/// C(g + 8 (j / 2), 2 t + j % 2) is c[j].
Numbers tile_product(std::span<const Operands> subgroup, std::size_t lane) {
  Numbers product;
  for (std::size_t j = 0; j < 4; ++j) {
    const std::size_t column = 2 * (lane % 4) + j % 2;
    double sum = operand_of(subgroup, lane, 2, j).real;
    for (std::size_t k = 0; k < 8; ++k) {
      sum += as_tf32(operand_of(subgroup, lane / 4 * 4 + k % 4, 0, j / 2 + 2 * (k / 4))) *
             as_tf32(operand_of(subgroup, column * 4 + k % 4, 1, k / 4));
    }
    product.push_back(ir::rounded(Scalar::f32, sum));
  }
  return product;
}

bool is_prefix_sum(Scalar type, std::span<const Operands> group) {
  Number sum;
  for (const Operands& item : group) {
    if (item[1][0].integer != sum.integer) return false;
    sum = ir::apply(ir::Op::add, type, sum, item[0][0]).value;
  }
  return std::all_of(group.begin(), group.end(),
                     [&](const Operands& item) { return item[2][0].integer == sum.integer; });
}

bool is_broadcast(const ir::Type& type, std::span<const Operands> group) {
  const std::vector<ir::Leaf> leaves = ir::leaves_of(type);
  for (const Operands& item : group) {
    const auto from = static_cast<std::size_t>(item[2][0].integer);
    if (from >= group.size()) return false;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      const Scalar scalar = leaves[k].scalar;
      if (ir::to_bits(scalar, item[1][k]) != ir::to_bits(scalar, group[from][0][k])) return false;
    }
  }
  return true;
}

}  // namespace

Number after_atomic(ir::AtomicOp op, Scalar type, Number old, const Operands& operands) {
  const auto combined = [&](ir::Op how) { return ir::apply(how, type, old, operands[0][0]).value; };
  switch (op) {
    case ir::AtomicOp::add: return combined(ir::Op::add);
    case ir::AtomicOp::sub: return combined(ir::Op::subtract);
    case ir::AtomicOp::min: return combined(ir::Op::min);
    case ir::AtomicOp::max: return combined(ir::Op::max);
    case ir::AtomicOp::bit_and: return combined(ir::Op::bit_and);
    case ir::AtomicOp::bit_or: return combined(ir::Op::bit_or);
    case ir::AtomicOp::bit_xor: return combined(ir::Op::bit_xor);
    case ir::AtomicOp::exchange:
    case ir::AtomicOp::store: return operands[0][0];
    case ir::AtomicOp::compare_exchange:
      return ir::to_bits(type, old) == ir::to_bits(type, operands[0][0]) ? operands[1][0] : old;
    case ir::AtomicOp::load: break;
  }
  return old;
}

Numbers primitive_result(ir::PrimitiveOp op, std::span<const Operands> subgroup, std::size_t lane) {
  const Operands& own = subgroup[lane];
  switch (op) {
    case ir::PrimitiveOp::shuffle:
      return {operand_of(subgroup, own[1][0].integer & (subgroup_size - 1), 0)};
    case ir::PrimitiveOp::ballot:
      return lanes_where(subgroup, [](std::int64_t vote) { return vote != 0; });
    case ir::PrimitiveOp::match:
      return lanes_where(subgroup, [&](std::int64_t key) { return key == own[0][0].integer; });
    case ir::PrimitiveOp::tile_product: break;
  }
  return tile_product(subgroup, lane);
}

bool contract_holds(ir::ContractKind kind, const ir::Type& type, std::span<const Operands> group) {
  return kind == ir::ContractKind::prefix_sum ? is_prefix_sum(type.scalar, group)
                                              : is_broadcast(type, group);
}

}  // namespace phasecl::verifier
