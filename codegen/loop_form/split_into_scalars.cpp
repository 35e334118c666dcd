#include <map>

#include <phasecl/ir/evaluate.hpp>

#include "codegen/loop_form/passes.hpp"
#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

using ir::Expr;
using ir::leaf_count;
using ir::Op;

constexpr int most_lanes = 4;
constexpr int most_leaves = 16;

/// A kernel that moves runs, or works on long vectors, has been vectorised by its author.
bool can_split(const ir::Kernel& kernel) {
  bool can = kernel.group_size() > 1;
  ir::for_each_node(kernel.body, [&](const Expr& e) {
    const bool is_chosen_lane =
        e->op == Op::lane && std::uint64_t(ir::constant_value(e->operands[1]).value_or(-1)) >=
                                 std::uint64_t(e->operands[0]->type.lanes);
    const bool regroups_bits =
        e->op == Op::reinterpret && e->type.lanes != e->operands[0]->type.lanes;
    // A scalar would be promoted, where a vector's lanes are not.
    const bool is_narrow_arithmetic = e->type.is_vector() && bits_of(e->type.scalar) < 32 &&
                                      e->op >= Op::negate && e->op <= Op::bit_xor;
    can = can && e->op != Op::read_run && !is_narrow_arithmetic && !is_chosen_lane &&
          !regroups_bits && e->type.lanes <= most_lanes && leaf_count(e->type) <= most_leaves;
  });
  return can;
}

ir::Type part_type(const ir::Type& whole, std::size_t part) {
  return whole.record ? whole.record->fields[part].type : ir::Type(whole.scalar);
}

/// Which lane or field holds a leaf, and which of that part's leaves it is.
std::pair<std::size_t, int> part_with(const ir::Type& whole, int leaf) {
  std::size_t part = 0;
  while (leaf >= leaf_count(part_type(whole, part))) leaf -= leaf_count(part_type(whole, part++));
  return {part, leaf};
}

Expr select_leaf(const Expr& whole, int leaf) {
  if (whole->type.is_scalar()) return whole;
  const auto [part, inner] = part_with(whole->type, leaf);
  if (whole->type.record) return select_leaf(ir::field(whole, part), inner);
  return ir::lane(whole, ir::index_constant(leaf));
}

/// The value whose leaves start at `next`.
Expr assemble(const ir::Type& type, std::vector<Expr>::const_iterator& next) {
  if (type.is_scalar()) return *next++;
  ir::Node whole{.op = Op::compose, .type = type};
  const std::size_t parts = type.record ? type.record->fields.size() : type.lanes;
  for (std::size_t part = 0; part < parts; ++part) {
    whole.operands.push_back(assemble(part_type(type, part), next));
  }
  return ir::make(std::move(whole));
}

class Splitter {
 public:
  explicit Splitter(ir::Kernel& kernel) : kernel_(kernel) {}

  int split() {
    replace_statements(kernel_.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      if (const auto* declare = stmt.as<ir::Declare>()) return declarations(*declare, stmt.where);
      const auto* assign = stmt.as<ir::Assign>();
      if (assign && !assign->value->type.is_scalar()) return assignments(*assign, stmt.where);
      if (stmt.as<ir::Contract>() != nullptr) return ir::Block{};
      for (Expr* own : ir::expressions_of(stmt)) *own = leaf(*own, 0);
      return std::nullopt;
    });
    return static_cast<int>(leaves_.size());
  }

 private:
  ir::SymbolId leaf_symbol(ir::SymbolId whole, int k) {
    if (kernel_.symbols[whole].type.is_scalar()) return whole;
    const auto [found, is_new] = leaves_.try_emplace(whole, std::ssize(kernel_.symbols));
    if (is_new) {
      ir::Symbol symbol = kernel_.symbols[whole];
      for (const ir::Leaf part : leaves_of(symbol.type)) {
        symbol.type = part.scalar;
        kernel_.add(symbol);
      }
    }
    return found->second + k;
  }

  /// With scalars alone in its subscripts.
  Expr element(const Expr& read) {
    std::vector<Expr> subscripts;
    for (const Expr& subscript : read->operands) subscripts.push_back(leaf(subscript, 0));
    return ir::with_operands(read, std::move(subscripts));
  }

  Expr leaf(const Expr& e, int k) {
    if (e->op == Op::lane) return leaf(e->operands[0], int(e->operands[1]->integer));
    if (e->op == Op::field) {
      return leaf(e->operands[0], int(first_leaf(*e->operands[0]->type.record, e->integer)) + k);
    }
    if (e->op == Op::compose) {
      const auto [part, inner] = part_with(e->type, k);
      return leaf(e->operands[part], inner);
    }
    if (e->op == Op::read) {
      const Expr whole = element(e);
      if (e->symbol < kernel_.parameter_count) return select_leaf(whole, k);
      return ir::read(kernel_, leaf_symbol(e->symbol, k), whole->operands, e->where);
    }
    ir::Node node = *e;
    node.type = leaves_of(e->type)[k].scalar;
    for (Expr& operand : node.operands) operand = leaf(operand, operand->type.is_scalar() ? 0 : k);
    return ir::make(std::move(node));
  }

  ir::Block declarations(const ir::Declare& declare, Location where) {
    ir::Block all;
    for (int k = 0; k < leaf_count(kernel_.symbols[declare.symbol].type); ++k) {
      const Expr initial = declare.initial ? leaf(declare.initial, k) : nullptr;
      all.push_back({ir::Declare{leaf_symbol(declare.symbol, k), initial}, where});
    }
    return all;
  }

  /// All is read before anything is written.
  ir::Block assignments(const ir::Assign& assign, Location where) {
    ir::Block all;
    const Expr& root = ir::root_of(assign.place);
    const bool is_groups = kernel_.symbols[root->symbol].storage == ir::Storage::group;
    const auto keep = [&](const Expr& value) {
      const ir::SymbolId kept =
          kernel_.add({.type = value->type,
                       .storage = is_groups ? ir::Storage::group : ir::Storage::item,
                       .mode = ir::Mode::in});
      all.push_back({ir::Declare{kept, value}, where});
      return ir::read(kernel_, kept);
    };
    std::vector<Expr> values;
    for (int k = 0; k < leaf_count(assign.value->type); ++k)
      values.push_back(keep(leaf(assign.value, k)));
    std::vector<Expr> subscripts = element(root)->operands;
    for (Expr& subscript : subscripts) subscript = keep(subscript);
    const Expr place = ir::rewrite(assign.place, [&](const Expr& e) {
      return e == root ? ir::with_operands(e, subscripts) : e;
    });
    if (root->symbol < kernel_.parameter_count) {
      auto next = values.cbegin();
      all.push_back({ir::Assign{place, assemble(place->type, next)}, where});
      return all;
    }
    for (int k = 0; k < std::ssize(values); ++k)
      all.push_back({ir::Assign{leaf(place, k), values[k]}, where});
    return all;
  }

  ir::Kernel& kernel_;
  std::map<ir::SymbolId, ir::SymbolId> leaves_;  // the first of those that stand for a symbol
};

}  // namespace

int split_into_scalars(ir::Kernel& kernel) {
  return can_split(kernel) ? Splitter(kernel).split() : 0;
}

}  // namespace phasecl::codegen::loop_form
