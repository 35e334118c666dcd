#include "verify/interpreter/machine.hpp"

#include <algorithm>
#include <stdexcept>

namespace phasecl::verifier {

Machine::Machine(const ir::Kernel& kernel, const Launch& launch, GroupId counts,
                 const AccessObserver& observe)
    : memory(kernel, launch),
      kernel_(kernel),
      launch_(launch),
      observe_(observe),
      counts_(counts),
      variables_(kernel.symbols.size()) {
  for (ir::SymbolId id = 0; id < std::ssize(variables_); ++id) {
    const ir::Symbol& symbol = kernel.symbols[id];
    Variable& variable = variables_[id];
    variable.leaves = ir::leaf_count(symbol.type);
    if (symbol.storage == ir::Storage::per_item) variable.stride = symbol.size() * variable.leaves;
    if (symbol.storage == ir::Storage::argument) variable.numbers = launch.arguments[id].leaves;
  }
}

std::int64_t Machine::launch_value(const ir::Node& node) const {
  switch (node.op) {
    case ir::Op::extent: return launch_.arguments[node.symbol].extents[node.integer];
    case ir::Op::group_id: return group[node.integer];
    case ir::Op::group_count: return counts_[node.integer];
    case ir::Op::item_id: {
      int id = item;
      for (int d = 0; d < node.integer; ++d) id /= kernel_.items[d];
      return id % kernel_.items[node.integer];
    }
    default: throw std::logic_error("a kernel must be specialised before it is interpreted");
  }
}

void Machine::declare(ir::SymbolId symbol, const ir::Numbers& initial) {
  Variable& variable = variables_[symbol];
  const std::int64_t copies = variable.stride == 0 ? 1 : kernel_.group_size();
  variable.numbers.clear();
  for (std::int64_t k = copies * kernel_.symbols[symbol].size(); k > 0; --k) {
    for (const ir::Number number : initial) variable.numbers.push_back(number);
  }
}

ir::Number Machine::read(const ir::Address& address, int k, bool atomic) {
  const Event event{address.root, stmt, group, item, false, atomic, memory.phase(), k};
  const std::optional<Cell> cell = locate(address, k, event);
  if (!cell) return {};
  if (!kernel_.symbols[cell->symbol].is_shared()) return variable_at(*cell);

  // An atomic that changes the cell counts once, as a write.
  if (!atomic || stmt->as<ir::Atomic>()->op == ir::AtomicOp::load) touch(*cell, address, k, event);
  const std::optional<ir::Number> value = memory.load(*cell, item);
  if (value) return *value;
  if (launch_.locals_hold_junk) return {.integer = 91, .real = 91};
  report(FaultKind::uninitialized, event, std::nullopt, address, k);
  return {};
}

void Machine::write(const ir::Address& address, int k, ir::Number value, bool atomic) {
  const Event event{address.root, stmt, group, item, true, atomic, memory.phase(), k};
  const std::optional<Cell> cell = locate(address, k, event);
  if (!cell) return;
  if (kernel_.symbols[cell->symbol].is_shared()) {
    touch(*cell, address, k, event);
    memory.store(*cell, item, value);
  } else {
    variable_at(*cell) = value;
  }
}

std::optional<Cell> Machine::locate(const ir::Address& address, int k, const Event& event) {
  const ir::Node& root = *address.root;
  const ir::Symbol& symbol = kernel_.symbols[root.symbol];
  const auto& extents = symbol.storage == ir::Storage::global
                            ? launch_.arguments[root.symbol].extents
                            : symbol.extents;
  const bool is_run = root.op == ir::Op::read_run;
  std::int64_t element = 0;
  for (int axis = 0; axis < symbol.rank; ++axis) {
    const std::int64_t subscript = address.subscripts[axis];
    const int length = is_run && axis == symbol.rank - 1 ? root.type.lanes : 1;
    if (subscript < 0 || subscript > extents[axis] - length) {
      report(FaultKind::bounds, event, std::nullopt, address, 0);
      return std::nullopt;
    }
    // An empty later axis lets the earlier ones multiply past 64 bits.
    element = std::min(ir::Exact{element} * extents[axis] + subscript, ir::Exact{size_limit});
  }
  if (address.is_lost) return std::nullopt;
  const int leaf = address.leaf + k;
  return is_run ? Cell{root.symbol, element + leaf, 0} : Cell{root.symbol, element, leaf};
}

ir::Number& Machine::variable_at(const Cell& cell) {
  Variable& variable = variables_[cell.symbol];
  return variable.numbers.at(item * variable.stride + cell.element * variable.leaves + cell.leaf);
}

void Machine::touch(const Cell& cell, const ir::Address& address, int k, Event event) {
  const auto by = [&](int actor) {
    event.item = actor;
    if (observe_) observe_(*step, event, cell);
    for (const Collision& collision : memory.touch(cell, event)) {
      report(collision.kind, event, collision.earlier, address, k);
    }
  };
  by(item);
  // Whichever item another access is by, the first or the last is a stranger to it.
  if (is_whole_group && kernel_.group_size() > 1) by(kernel_.group_size() - 1);
}

void Machine::fault(FaultKind kind, const ir::Node& node, std::int64_t lane) {
  SeenFault seen{kind, {&node, stmt, group, item, false, false, memory.phase()}, std::nullopt, {}};
  if (kind == FaultKind::bounds) seen.subscripts = {lane};
  add(std::move(seen));
}

void Machine::report(FaultKind kind, const Event& event, const std::optional<Event>& earlier,
                     const ir::Address& address, int k) {
  const auto subscripts = address.subscripts.begin();
  SeenFault seen{
      kind, event, earlier, {subscripts, subscripts + std::ssize(address.root->operands)}};
  if (address.root->op != ir::Op::read_run) {
    seen.leaf = address.leaf + k;
  } else if (kind != FaultKind::bounds) {
    seen.subscripts.back() += address.leaf + k;
  }
  add(std::move(seen));
}

void Machine::add(SeenFault fault) {
  const auto origin = [](const Event& event) {
    return Origin{event.node, event.stmt, event.writes};
  };
  const Origin one = origin(fault.event);
  const Origin other = origin(fault.earlier.value_or(fault.event));
  if (reported_.emplace(fault.kind, std::min(one, other), std::max(one, other)).second) {
    faults.push_back(std::move(fault));
  }
}

}  // namespace phasecl::verifier
