#include "verify/interpreter/interpreter.hpp"

#include <algorithm>

#include "verify/interpreter/collective.hpp"
#include "verify/interpreter/machine.hpp"

namespace phasecl::verifier {
namespace {

/// Ends the run early.
struct Stop {
  Outcome::End end;
};

/// Runs statements: those between phases once for the group, a phase's once for each item.
class Interpreter {
 public:
  Interpreter(const ir::Kernel& kernel, const Launch& launch, Machine& machine)
      : kernel_(kernel),
        launch_(launch),
        machine_(machine),
        evaluator_(machine, launch.narrow_index),
        steps_left_(launch.step_limit) {}

  void run_group(const GroupId& group) {
    spend(1);
    machine_.group = group;
    machine_.memory.pass({.local = true, .global = true});
    run(kernel_.body);
  }

  void operator()(const ir::Declare& declare) {
    const ir::Symbol& symbol = kernel_.symbols[declare.symbol];
    if (symbol.storage == ir::Storage::local) return machine_.memory.declare(declare.symbol);
    spend(symbol.size() * (symbol.storage == ir::Storage::per_item ? kernel_.group_size() : 1) / 8);
    machine_.declare(declare.symbol, declare.initial ? evaluator_.value(*declare.initial)
                                                     : ir::Numbers(ir::leaf_count(symbol.type)));
  }

  void operator()(const ir::Assign& assign) {
    if (!assign.value->type.is_scalar())
      return store(assign.place, evaluator_.value(*assign.value));
    const ir::Number value = evaluator_.scalar(*assign.value);
    machine_.write(evaluator_.address(*assign.place), 0, value);
  }

  void operator()(const ir::Atomic& atomic) {
    const Operands operands = values_of(atomic.operands);
    const ir::Address address = evaluator_.address(*atomic.place);
    const bool only_writes = atomic.op == ir::AtomicOp::store ||
                             (atomic.op == ir::AtomicOp::exchange && atomic.result < 0);
    const ir::Number old = only_writes ? ir::Number{} : machine_.read(address, 0, true);
    if (atomic.op != ir::AtomicOp::load) {
      const ir::Scalar type = atomic.place->type.scalar;
      machine_.write(address, 0, after_atomic(atomic.op, type, old, operands), true);
    }
    if (atomic.result >= 0) machine_.declare(atomic.result, {old});
  }

  void operator()(const ir::If& branch) {
    run(integer(branch.condition) != 0 ? branch.then : branch.otherwise);
  }

  void operator()(const ir::For& loop) {
    const ir::Stmt& stmt = *machine_.stmt;
    const std::int64_t begin = integer(loop.begin);
    const std::int64_t end = integer(loop.end);
    const std::int64_t step = integer(loop.step);
    const bool is_halving = loop.steps == ir::Steps::halving;
    if (!is_halving && (loop.steps == ir::Steps::range ? step : begin) < 1) {
      return machine_.fault(FaultKind::overflow, *loop.step);
    }
    const bool is_narrow =
        launch_.narrow_index && kernel_.symbols[loop.counter].type.scalar == ir::Scalar::index;
    const ir::Exact highest = ir::highest_of(is_narrow ? ir::Scalar::i32 : ir::Scalar::index);
    if (loop.independent && launch_.last_item_first && begin < end) {
      for (std::int64_t k = begin + (end - 1 - begin) / step * step; k >= begin; k -= step) {
        machine_.declare(loop.counter, {{k}});
        run(loop.body);
      }
      return;
    }
    for (ir::Exact k = begin; is_halving ? k >= 1 : k < end;) {
      machine_.declare(loop.counter, {{static_cast<std::int64_t>(k)}});
      run(loop.body);
      enter(stmt);
      k = is_halving ? k / 2 : k + (loop.steps == ir::Steps::range ? step : k);
      if (k > highest) return machine_.fault(FaultKind::overflow, *loop.step);
    }
  }

  void operator()(const ir::While& loop) {
    const ir::Stmt& stmt = *machine_.stmt;
    for (;; run(loop.body)) {
      run(loop.header);
      enter(stmt);
      if (integer(loop.condition) == 0) return;
    }
  }

  void operator()(const ir::Phase& phase) {
    for_each_item([&] { run(phase.body); });
  }

  void operator()(const ir::Primitive& primitive) {
    const std::vector<Operands> group = values_for_each_item(primitive.operands);
    for_each_item([&] {
      const std::size_t lane = machine_.item % subgroup_size;
      const std::span rest = std::span(group).subspan(machine_.item - lane);
      const std::span subgroup = rest.first(std::min<std::size_t>(rest.size(), subgroup_size));
      store(primitive.result, primitive_result(primitive.op, subgroup, lane));
    });
  }

  void operator()(const ir::Contract& contract) {
    const std::vector<Operands> group = values_for_each_item(contract.operands);
    if (!contract_holds(contract.kind, contract.operands[0]->type, group)) {
      throw Stop{Outcome::End::contract_broken};
    }
  }

  void operator()(const ir::Barrier& barrier) { machine_.memory.pass(barrier); }

 private:
  void run(const ir::Block& block) {
    for (const ir::Stmt& stmt : block) {
      enter(stmt);
      std::visit(*this, stmt.node);
    }
  }

  void enter(const ir::Stmt& stmt) {
    spend(1);
    machine_.stmt = &stmt;
    if (!machine_.is_whole_group) return;
    machine_.step = &stmt;
    machine_.memory.start_phase();
  }

  void spend(std::int64_t steps) {
    steps_left_ -= steps;
    if (steps_left_ < 0 || machine_.faults.size() > launch_.fault_limit)
      throw Stop{Outcome::End::out_of_steps};
  }

  template <class Action>
  void for_each_item(Action action) {
    const int size = kernel_.group_size();
    spend(size);
    machine_.is_whole_group = false;
    for (int k = 0; k < size; ++k) {
      machine_.item = launch_.last_item_first ? size - 1 - k : k;
      action();
    }
    machine_.is_whole_group = true;
    machine_.item = 0;
  }

  std::int64_t integer(const ir::Expr& e) { return evaluator_.scalar(*e).integer; }

  Operands values_of(const std::vector<ir::Expr>& expressions) {
    Operands values;
    for (const ir::Expr& e : expressions) values.push_back(evaluator_.value(*e));
    return values;
  }

  std::vector<Operands> values_for_each_item(const std::vector<ir::Expr>& expressions) {
    std::vector<Operands> group(kernel_.group_size());
    for_each_item([&] { group[machine_.item] = values_of(expressions); });
    return group;
  }

  void store(const ir::Expr& place, const ir::Numbers& value) {
    const ir::Address address = evaluator_.address(*place);
    for (int k = 0; k < std::ssize(value); ++k) machine_.write(address, k, value[k]);
  }

  const ir::Kernel& kernel_;
  const Launch& launch_;
  Machine& machine_;
  ir::Evaluator<Machine> evaluator_;
  std::int64_t steps_left_;
};

}  // namespace

Outcome interpret(const ir::Kernel& kernel, const Launch& launch, const AccessObserver& observe) {
  const std::optional<GroupId> counts = group_counts(kernel, launch.arguments);
  const auto exists = [&](const GroupId& group) {
    return std::equal(group.begin(), group.end(), counts->begin(),
                      [](std::int64_t id, std::int64_t count) { return id >= 0 && id < count; });
  };
  Outcome outcome;
  if (!counts || !std::all_of(launch.groups.begin(), launch.groups.end(), exists)) {
    outcome.end = Outcome::End::launch_refused;
    return outcome;
  }

  Machine machine(kernel, launch, *counts, observe);
  Interpreter interpreter(kernel, launch, machine);
  try {
    for (const GroupId& group : launch.groups) interpreter.run_group(group);
    const auto [x, y, z] = *counts;
    for (std::int64_t k = 0; launch.groups.empty() && k < ir::Exact{x} * y * z; ++k) {
      interpreter.run_group({k % x, k / x % y, k / x / y});
    }
  } catch (const Stop& stop) {
    outcome.end = stop.end;
  }
  outcome.faults = std::move(machine.faults);
  outcome.written = machine.memory.written();
  return outcome;
}

}  // namespace phasecl::verifier
