// Runs each kind of statement but the loops.
#include <utility>

#include "ir/walk.hpp"
#include "verify/summary/executor.hpp"

namespace phasecl::verifier {

using namespace logic;

void Executor::run(const ir::Block& block) {
  for (const ir::Stmt& stmt : block) {
    stmt_ = &stmt;
    if (!in_phase_) step_ = &stmt;
    std::visit([&](const auto& node) { run(node); }, stmt.node);
  }
}

void Executor::run(const ir::Declare& declare) {
  const ir::Symbol& symbol = kernel_.symbols[declare.symbol];
  if (symbol.rank == 0) {
    state_.variables[declare.symbol] =
        declare.initial ? value(declare.initial) : fresh(symbol.type, is_per_item(declare.symbol));
  } else if (declare.initial) {
    const Terms initial = value(declare.initial);
    for (const Term leaf : initial) note_stored(declare.symbol, range_here(leaf));
    state_.arrays[declare.symbol] = {initial};
  } else {
    summary_.loops_around_declaration[declare.symbol] = path_.loops.size();
    forget(declare.symbol, is_per_item(declare.symbol));
    state_.arrays[declare.symbol].is_blank = true;
  }
}

void Executor::run(const ir::Assign& assign) {
  const Terms leaves = value(assign.value);
  store(address_of(assign.place, true), leaves);
}

void Executor::run(const ir::Atomic& atomic) {
  Terms operands;
  for (const ir::Expr& operand : atomic.operands) operands.push_back(scalar(operand));
  const bool writes = atomic.op != ir::AtomicOp::load;
  const Address address = address_of(atomic.place, writes);
  const Terms old = fresh(atomic.place->type, true);
  if (atomic.result >= 0) state_.variables[atomic.result] = old;
  if (Access* access = note_access(address)) {
    access->writes = writes;
    access->atomic = &atomic;
    access->value = operands;
    access->result = old[0];
  }
  if (!writes) return;
  const bool picks_one = atomic.op == ir::AtomicOp::min || atomic.op == ir::AtomicOp::max ||
                         atomic.op >= ir::AtomicOp::exchange;
  note_stored(address.symbol, picks_one ? range_here(operands.back()) : Range{});
  forget(address.symbol, true);
}

void Executor::run(const ir::If& branch) {
  const ir::Stmt& stmt = *stmt_;
  const Term condition = scalar(branch.condition);
  if (is_recording_) summary_.conditions.insert_or_assign(&stmt, condition);

  // Arrays need no merging: each store has its guard, and only one arm runs.
  std::map<ir::SymbolId, Terms> other_arm;
  for (const ir::SymbolId symbol : ir::changed_in(stmt)) {
    if (state_.variables.contains(symbol)) other_arm[symbol] = state_.variables[symbol];
  }
  const Path outer = path_;
  enter(condition);
  run(branch.then);
  for (auto& [symbol, leaves] : other_arm) std::swap(leaves, state_.variables[symbol]);
  path_ = outer;
  enter(!condition);
  run(branch.otherwise);
  path_ = outer;
  for (const auto& [symbol, then] : other_arm) {
    Terms& leaves = state_.variables[symbol];
    for (std::size_t k = 0; k < leaves.size(); ++k)
      leaves[k] = choice(condition, then[k], leaves[k]);
  }
}

void Executor::run(const ir::Phase& phase) {
  std::map<ir::SymbolId, Contents> before;
  for (const ir::SymbolId symbol : ir::changed_in(phase.body)) {
    if (kernel_.symbols[symbol].is_shared()) before[symbol] = state_.arrays.at(symbol);
  }
  const std::size_t first_access = summary_.accesses.size();
  in_phase_ = true;
  run(phase.body);
  in_phase_ = false;
  for (const auto& [buffer, contents] : before) publish(buffer, contents, first_access);
}

void Executor::run(const ir::Primitive& primitive) {
  in_phase_ = true;
  Terms first;
  for (const ir::Expr& operand : primitive.operands) {
    const Terms leaves = value(operand);
    if (first.empty()) first = leaves;
  }
  Terms result = fresh(primitive.result->type, true);
  const Range given = meet(first[0]->range, result[0]->range);
  if (primitive.op == ir::PrimitiveOp::shuffle && given.low <= given.high &&
      primitive.operands[0]->type == primitive.result->type) {
    result[0] = fresh(given, true);
  }
  store(address_of(primitive.result, true), result);
  in_phase_ = false;
}

void Executor::run(const ir::Contract& contract) {
  const auto learn = [&](const ir::Expr& variable, const Terms& leaves) {
    if (variable->op == ir::Op::read && variable->operands.empty())
      state_.variables[variable->symbol] = leaves;
  };
  in_phase_ = true;
  Terms given = value(contract.operands[0]);
  const Term last = scalar(contract.operands[2]);
  in_phase_ = false;
  const Int size = kernel_.group_size();

  if (contract.kind == ir::ContractKind::broadcast) {
    if (!summary_.proves(path_.guard, within(last, {0, size - 1}), Budget::optional)) return;
    Substitution sender;
    Term rest = last;
    for (int d = 0; d < 3; ++d) {
      sender.set(summary_.item[d], residue(rest, kernel_.items[d]));
      rest = quotient(rest, kernel_.items[d]);
    }
    for (Term& leaf : given) leaf = sender(leaf);
    return learn(contract.operands[1], given);
  }

  // Of sums that may be negative or wrap, nothing of use is known.
  const Term mine = given[0];
  const Range range = range_here(mine);
  const Int most = saturating_product(range.high, size);
  if (range.low < 0 || most > range_of(contract.operands[0]->type.scalar).high) return;
  const Term before = fresh({0, most - range.high}, true);
  const Term total = fresh({0, most}, false);
  // What so many items add up to.
  const auto is_sum_of = [&](Term sum, Term items) {
    return at_most(0, sum) && at_most(sum, items * range.high);
  };
  const Term id = summary_.flat_item;
  theory_.state(before, !path_.guard || (is_sum_of(before, id) &&
                                         is_sum_of(total - before - mine, size - 1 - id)));
  Substitution other;
  Terms together{path_.guard};
  for (const Term parameter : before->operands) {
    other.set(parameter, twin(parameter));
    if (!mentions(summary_.flat_item, parameter))
      together.push_back(equal(parameter, twin(parameter)));
  }
  together.push_back(below(id, other(id)));
  theory_.state(before, before,
                !all(together) || is_sum_of(other(before) - before - mine, other(id) - id - 1));
  learn(contract.operands[1], {before});
  learn(contract.operands[2], {total});
}

}  // namespace phasecl::verifier
