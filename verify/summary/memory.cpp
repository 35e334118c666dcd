// What variables and arrays hold. A phase reads a buffer as the last phase left it, under the
// item's own stores: if another item's store were seen, that would be a race, and be reported.
#include "verify/summary/executor.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr std::size_t remembered_store_limit = 32;

/// Each leaf's subscripts and position, in the order of a value's leaves.
std::vector<Terms> cells_of(const std::vector<Span>& spans) {
  std::vector<Terms> cells{{}};
  for (const Span& span : spans) {
    std::vector<Terms> longer;
    for (const Terms& cell : cells) {
      for (int k = 0; k < span.length; ++k) longer.emplace_back(cell).push_back(span.start + k);
    }
    cells = std::move(longer);
  }
  return cells;
}

Term same_cell(const Terms& a, const Terms& b) {
  Terms axes;
  for (std::size_t axis = 0; axis < a.size(); ++axis) axes.push_back(equal(a[axis], b[axis]));
  return all(axes);
}

bool holds_only_floats(const ir::Symbol& symbol) {
  return !symbol.type.record && ir::is_float(symbol.type.scalar);
}

}  // namespace

Term leaf_at(const Terms& leaves, Term position) {
  if (const auto k = position.value(); k && *k >= 0 && *k < Int(leaves.size())) {
    return leaves[static_cast<std::size_t>(*k)];
  }
  Term leaf = leaves[0];
  for (std::size_t k = 1; k < leaves.size(); ++k)
    leaf = choice(equal(position, Int(k)), leaves[k], leaf);
  return leaf;
}

Access* Executor::note_access(const Address& address) {
  if (!is_recording_ || !kernel_.symbols[address.symbol].is_shared() || path_.guard.is_false()) {
    return nullptr;
  }
  return &summary_.accesses.emplace_back(
      Access{address.symbol, address.place, stmt_, step_, path_, address.spans});
}

Term Executor::read_cell(const Contents& contents, const Terms& address) const {
  Substitution at;
  for (std::size_t axis = 0; axis + 1 < address.size(); ++axis) {
    at.set(subscript_parameters_[axis], address[axis]);
  }
  Term value = at(leaf_at(contents.base, address.back()));
  for (const Contents::Store& store : contents.stores) {
    const Term happened = implies(path_.guard, store.guard).is_true() ? 1 : store.guard;
    value = choice(happened && same_cell(store.address, address), store.value, value);
  }
  return value;
}

Terms Executor::load(const Address& address) {
  note_access(address);
  Terms leaves;
  for (const Terms& cell : cells_of(address.spans)) {
    leaves.push_back(cell.size() == 1 ? leaf_at(state_.variables.at(address.symbol), cell[0])
                                      : read_cell(state_.arrays.at(address.symbol), cell));
  }
  return leaves;
}

void Executor::store(const Address& address, const Terms& value) {
  const std::vector<Terms> cells = cells_of(address.spans);
  if (address.spans.size() == 1) {
    Terms& leaves = state_.variables.at(address.symbol);
    if (value.size() == leaves.size() && address.spans[0].start.is_false()) {
      leaves = value;
      return;
    }
    for (std::size_t k = 0; k < cells.size(); ++k) {
      for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        leaves[leaf] = choice(equal(cells[k][0], Int(leaf)), value[k], leaves[leaf]);
      }
    }
    return;
  }
  if (Access* access = note_access(address)) {
    access->writes = true;
    access->value = value;
  }
  for (const Term leaf : value) note_stored(address.symbol, leaf);
  auto& stores = state_.arrays.at(address.symbol).stores;
  if (holds_only_floats(kernel_.symbols[address.symbol]) ||
      stores.size() + cells.size() > remembered_store_limit) {
    return forget(address.symbol, true);
  }
  for (std::size_t k = 0; k < cells.size(); ++k)
    stores.push_back({path_.branches, cells[k], value[k]});
}

void Executor::note_stored(ir::SymbolId array, Range values) {
  if (!is_recording_) return;
  Range& known = stored_values_.try_emplace(array, values).first->second;
  known = hull(known, values);
}

void Executor::note_stored(ir::SymbolId array, Term value, int depth) {
  // A value that only moves within the array brings nothing new.
  for (auto [next, end] = array_functions_.equal_range(array); next != end; ++next) {
    if (value->kind == Kind::apply && value->function == next->second[0]->function) return;
  }
  const Range range = range_here(value);
  if (value->kind != Kind::choice || depth == 0 ||
      range != hull(value->operands[1]->range, value->operands[2]->range)) {
    return note_stored(array, range);
  }
  note_stored(array, value->operands[1], depth - 1);
  note_stored(array, value->operands[2], depth - 1);
}

void Executor::forget(ir::SymbolId array, bool per_item) {
  const ir::Symbol& symbol = kernel_.symbols[array];
  const Terms subscripts(subscript_parameters_.begin(),
                         subscript_parameters_.begin() + symbol.rank);
  Terms base;
  for (const ir::Leaf leaf : ir::leaves_of(symbol.type)) {
    base.push_back(fresh(range_of(leaf.scalar), per_item, subscripts));
  }
  array_functions_.emplace(array, base);
  state_.arrays[array] = {base};
}

/// After a phase, all items see one state. Stores that a single item made are still known.
void Executor::publish(ir::SymbolId buffer, const Contents& before, std::size_t first_access) {
  Contents& contents = state_.arrays.at(buffer);
  contents.is_blank = false;
  bool is_known = contents.base == before.base;
  for (std::size_t k = before.stores.size(); is_known && k < contents.stores.size(); ++k) {
    Contents::Store& store = contents.stores[k];
    const Passing writers = items_passing(summary_, store.guard);
    is_known = writers.count <= 1;
    Substitution writer;
    for (int d = 0; d < 3; ++d) writer.set(summary_.item[d], writers.item[d]);
    store.guard = writer(store.guard);
    store.value = writer(store.value);
    for (Term& subscript : store.address) subscript = writer(subscript);
  }
  if (is_known) return;
  forget(buffer, false);

  std::vector<const Access*> writes;
  for (std::size_t k = first_access; k < summary_.accesses.size(); ++k) {
    const Access& access = summary_.accesses[k];
    if (access.symbol == buffer && access.writes) writes.push_back(&access);
  }
  if (kernel_.symbols[buffer].storage != ir::Storage::local || writes.empty()) return;
  bound_counters(writes, before);

  // After a first phase that stores one constant, a cell holds that or may not be read.
  const auto stores_the_constant = [&](const Access* write) {
    return write->atomic == nullptr && write->value.size() == 1 && write->value[0].value() &&
           write->value == writes[0]->value;
  };
  if (before.is_blank && contents.base.size() == 1 &&
      std::all_of(writes.begin(), writes.end(), stores_the_constant)) {
    contents.base = writes[0]->value;
  }
}

/// If a phase only adds to a local buffer, and too little to wrap, each slot that it hands out lies
/// between the counter's first and last values.
void Executor::bound_counters(const std::vector<const Access*>& writes, const Contents& before) {
  Int total = 0;
  for (const Access* write : writes) {
    if (write->atomic == nullptr || write->atomic->op != ir::AtomicOp::add ||
        !ir::is_integer(write->place->type.scalar) ||
        !kernel_.symbols[write->symbol].type.is_scalar()) {
      return;
    }
    const Range amount = range_given(write->value[0], write->path.guard);
    Int most = saturating_product(amount.high, items_passing(summary_, write->path.guard).count);
    for (std::size_t k = path_.loops.size(); k < write->path.loops.size(); ++k) {
      most = saturating_product(most, write->path.loops[k].trip->range.size());
    }
    if (amount.low < 0 || (total += most) > two_to(31)) return;
  }
  const Contents& after = state_.arrays.at(writes[0]->symbol);
  const Int highest = after.base[0]->range.high;
  Terms any_cell(subscript_parameters_.begin(),
                 subscript_parameters_.begin() + std::ssize(writes[0]->spans));
  any_cell.back() = 0;
  const auto if_no_wrap = [&](Term first, Term fact) {
    return !(path_.guard && at_most(first + total, highest)) || fact;
  };
  const Term first = read_cell(before, any_cell);
  theory_.state(after.base[0], if_no_wrap(first, within(after.base[0] - first, {0, total})));
  for (const Access* write : writes) {
    const Terms cell = cells_of(write->spans)[0];
    const Term start = read_cell(before, cell);
    const Term inside = at_most(start, write->result) &&
                        at_most(write->result + write->value[0], read_cell(after, cell));
    theory_.state(write->result, if_no_wrap(start, !write->path.guard || inside));
  }
}

/// A local or per-item array holds only what was stored in it, as other reads are faults.
void Executor::bound_arrays() {
  for (const auto& [array, functions] : array_functions_) {
    const ir::Symbol& symbol = kernel_.symbols[array];
    if (symbol.storage == ir::Storage::global || symbol.type.record ||
        !stored_values_.contains(array)) {
      continue;
    }
    const Range values = meet(stored_values_[array], range_of(symbol.type.scalar));
    for (const Term function : functions) {
      if (values.low <= values.high) theory_.state(function, within(function, values));
    }
  }
}

}  // namespace phasecl::verifier
