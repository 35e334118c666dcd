// Works out expressions, and notes the accesses and obligations in them.
#include <phasecl/ir/evaluate.hpp>

#include "ir/walk.hpp"
#include "verify/summary/executor.hpp"

namespace phasecl::verifier {

using namespace logic;
using ir::Op;
using Cause = Obligation::Cause;

namespace {

// A larger value is replaced by an unknown with its range, so that work and stack stay bounded.
constexpr int depth_limit = 120;
constexpr std::size_t part_limit = 100;

Term compare(Op op, Term a, Term b) {
  switch (op) {
    case Op::less: return below(a, b);
    case Op::less_equal: return at_most(a, b);
    case Op::equal: return equal(a, b);
    default: return !equal(a, b);
  }
}

bool is_place(const ir::Expr& e) { return ir::root_of(e)->op == Op::read; }

}  // namespace

Term Executor::fresh(Range range, bool per_item, const Terms& more) {
  Terms parameters = more;
  parameters.insert(parameters.end(), summary_.group.begin(), summary_.group.end());
  if (per_item) parameters.insert(parameters.end(), summary_.item.begin(), summary_.item.end());
  for (const Enclosing& loop : path_.loops) parameters.push_back(loop.trip);
  std::erase_if(parameters, [](Term parameter) { return parameter.value().has_value(); });
  // As a bare unknown it would be enumerated, and never be a twin's.
  return theory_.fresh(range, parameters.empty() ? Terms{0} : parameters);
}

Terms Executor::fresh(const ir::Type& type, bool per_item) {
  Terms leaves;
  for (const ir::Leaf leaf : ir::leaves_of(type))
    leaves.push_back(fresh(range_of(leaf.scalar), per_item));
  return leaves;
}

bool Executor::is_per_item(ir::SymbolId symbol) const {
  return in_phase_ || kernel_.symbols[symbol].storage == ir::Storage::per_item;
}

void Executor::enter(Term condition) {
  path_.guard = path_.guard && condition;
  path_.branches = path_.branches && condition;
}

void Executor::oblige(Cause cause, const ir::Expr& node, Term goal) {
  if (is_recording_ && !goal.is_true() && !path_.guard.is_false()) {
    summary_.obligations.push_back({cause, node, stmt_, path_, goal});
  }
}

Terms Executor::value_if(Term condition, const ir::Expr& e) {
  const Path outer = path_;
  enter(condition);
  Terms leaves = value(e);
  path_ = outer;
  return leaves;
}

Terms Executor::value(const ir::Expr& e) {
  Terms leaves = unchecked_value(e);
  if (ir::is_index(e->type.scalar) && e->op != Op::read && e->op != Op::group_count) {
    oblige(Cause::value, e, within(leaves[0], index_range_));
  }
  for (Term& leaf : leaves) {
    const Int largest = leaf->factors.empty() ? 0 : magnitude(leaf->factors[0]);
    if (leaf->depth > depth_limit ||
        (leaf->kind == Kind::sum && leaf->operands.size() > part_limit) ||
        std::max(largest, magnitude(leaf->constant)) > two_to(70)) {
      const Term hidden = fresh(leaf->range, in_phase_);
      leaf = leaf.is_condition() ? at_most(1, hidden) : hidden;
    }
  }
  return leaves;
}

Terms Executor::unchecked_value(const ir::Expr& e) {
  const ir::Node& node = *e;
  const std::vector<ir::Expr>& operands = node.operands;
  if (is_place(e) || node.op == Op::read_run) return load(address_of(e, false));
  switch (node.op) {
    case Op::constant: {
      const ir::Scalar type = node.type.scalar;
      const bool as_bits = ir::is_float(type) || type == ir::Scalar::u64;
      return {as_bits ? Int{ir::to_bits(type, {node.integer, node.real})} : Int{node.integer}};
    }
    case Op::extent: return {summary_.parameters[node.symbol].extents[node.integer]};
    case Op::item_id: return {summary_.item[node.integer]};
    case Op::group_id: return {summary_.group[node.integer]};
    case Op::group_count: return {summary_.group_counts[node.integer]};
    case Op::lane:
    case Op::field: {
      const Terms whole = value(operands[0]);
      const Span part = part_of(e);
      Terms leaves;
      for (int k = 0; k < part.length; ++k) leaves.push_back(leaf_at(whole, part.start + k));
      return leaves;
    }
    case Op::compose: {
      Terms leaves;
      for (const ir::Expr& operand : operands) {
        for (const Term leaf : value(operand)) leaves.push_back(leaf);
      }
      return leaves;
    }
    case Op::reinterpret: return reinterpreted(node, value(operands[0]));
    case Op::logical_not: return {!scalar(operands[0])};
    case Op::logical_and:
    case Op::logical_or: {
      const Term first = scalar(operands[0]);
      if (node.op == Op::logical_and) return {first && value_if(first, operands[1])[0]};
      return {first || value_if(!first, operands[1])[0]};
    }
    case Op::select: {
      if (is_blend(node)) break;
      const Term condition = scalar(operands[0]);
      Terms leaves = value_if(condition, operands[1]);
      const Terms otherwise = value_if(!condition, operands[2]);
      for (std::size_t k = 0; k < leaves.size(); ++k)
        leaves[k] = choice(condition, leaves[k], otherwise[k]);
      return leaves;
    }
    default: break;
  }
  std::vector<Terms> by_lane(node.type.lanes);
  for (const ir::Expr& operand : operands) {
    const Terms leaves = value(operand);
    for (int lane = 0; lane < node.type.lanes; ++lane) by_lane[lane].push_back(leaves.at(lane));
  }
  Terms leaves;
  for (const Terms& lane : by_lane)
    leaves.push_back(gives_mask(node) ? -operate(e, lane) : operate(e, lane));
  return leaves;
}

Term Executor::operate(const ir::Expr& e, const Terms& operands) {
  const ir::Scalar from = e->operands[0]->type.scalar;
  const ir::Scalar to = e->type.scalar;
  if (is_blend(*e)) return choice(below(operands[0], 0), operands[1], operands[2]);
  if (ir::is_float(from) || ir::is_float(to)) return floats_.operate(*e, operands, path_.guard);
  if (e->op == Op::call) return integer_call(*e, operands);
  if (e->op == Op::cast && to == ir::Scalar::boolean) return !equal(operands[0], 0);
  if (e->op < Op::less || e->op > Op::not_equal) {
    const Term exact =
        e->op == Op::cast ? operands[0] : integer_operation(e, operands.front(), operands.back());
    const Term result = wrapped(exact, to);
    if (is_recording_ && !is_index(to)) summary_.may_wrap[e.get()] |= result != exact;
    return result;
  }
  const Term holds = compare(e->op, operands[0], operands[1]);
  if (is_recording_) summary_.tests.push_back({e.get(), path_.guard, holds});
  return holds;
}

/// The leaves of a whole value that a `lane` or a `field` picks.
Span Executor::part_of(const ir::Expr& part) {
  const ir::Type& whole = part->operands[0]->type;
  if (part->op == Op::field) {
    return {Int(ir::first_leaf(*whole.record, part->integer)), ir::leaf_count(part->type)};
  }
  const Term lane = scalar(part->operands[1]);
  oblige(Cause::lane, part, within(lane, {0, whole.lanes - 1}));
  return {lane};
}

Address Executor::address_of(const ir::Expr& place, bool writes) {
  if (!ir::is_read(*place)) {
    Address address = address_of(place->operands[0], writes);
    const Span part = part_of(place);
    address.spans.back() = {address.spans.back().start + part.start, part.length};
    address.place = place;
    return address;
  }
  const ir::Symbol& symbol = kernel_.symbols[place->symbol];
  Address address{place, place->symbol, {}};
  for (const ir::Expr& subscript : place->operands) address.spans.push_back({scalar(subscript)});
  if (place->op == Op::read_run) address.spans.back().length = place->type.lanes;
  for (int axis = 0; axis < symbol.rank; ++axis) {
    const Span span = address.spans[axis];
    const Term last = span.start + (span.length - 1);
    const Term extent = summary_.extent(place->symbol, axis);
    const std::size_t count = summary_.obligations.size();
    oblige(Cause::subscript, place, at_most(0, span.start) && below(last, extent));
    if (summary_.obligations.size() == count) continue;
    summary_.obligations.back().subjects = {last, extent};
    summary_.obligations.back().writes = writes;
  }
  address.spans.push_back({0, ir::leaf_count(symbol.type)});
  return address;
}

}  // namespace phasecl::verifier
