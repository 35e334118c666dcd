// Records declarations, assignments and control flow.
#include <fmt/core.h>

#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "record/recorder.hpp"

namespace phasecl::detail {
namespace {

using ir::Expr;
using ir::Op;
using Role = Recorder::Role;

constexpr std::int64_t array_bytes_limit = 1 << 30;

template <class Node>
void emit_simple(Node node, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.start(where);
  recorder.emit({std::move(node), recorder.mark(where)});
}

ir::SymbolId add_variable(std::string_view name, const ir::Type& type, ir::Mode mode) {
  Recorder& recorder = Recorder::current();
  return recorder.kernel.add(
      {.name = std::string(name),
       .type = type,
       .storage = recorder.in_phase() ? ir::Storage::item : ir::Storage::group,
       .mode = mode,
       .where = recorder.mark({})});
}

Expr declare(std::string_view name, const Expr& initial, ir::Mode mode) {
  const ir::SymbolId id = add_variable(name, initial->type, mode);
  emit_simple(ir::Declare{id, initial}, {});
  return ir::read(Recorder::current().kernel, id);
}

bool reads(const Expr& e, const std::function<bool(const ir::Symbol&)>& test) {
  const ir::Kernel& kernel = Recorder::current().kernel;
  return ir::any_node(e, [&](const ir::Node& node) {
    return ir::is_read(node) && test(kernel.symbols[node.symbol]);
  });
}

/// Between phases, a read of changing memory is a step of its own, so that a barrier can follow it.
Expr own_step(std::string_view name, Term term) {
  Recorder& recorder = Recorder::current();
  Expr e = recorder.value_of(term);
  const auto changes = [](const ir::Symbol& s) { return s.is_shared() && s.mode != ir::Mode::in; };
  return !recorder.in_phase() && reads(e, changes) ? declare(name, e, ir::Mode::in) : e;
}

Expr loop_bound(std::string_view name, Term term) {
  Expr e = Recorder::current().value_of(term);
  const auto is_costly_or_changes = [](const ir::Symbol& s) {
    return s.is_shared() || s.mode != ir::Mode::in;
  };
  return reads(e, is_costly_or_changes) ? declare(name, e, ir::Mode::in) : e;
}

Term declare_array(ir::Symbol symbol, ir::Storage storage, const Expr& initial) {
  Recorder& recorder = Recorder::current();
  recorder.mark(symbol.where);
  if (recorder.in_phase()) {
    recorder.refuse(fmt::format("'{}' outlives a phase: declare it before this one", symbol.name));
  }
  auto bytes = static_cast<std::int64_t>(ir::size_of(symbol.type));
  for (const std::int64_t extent : symbol.extents) {
    if (extent < 1 || extent > array_bytes_limit / bytes) {
      recorder.refuse(
          fmt::format("'{}' has the extent {}: each is at least 1, and an array takes at "
                      "most {} bytes",
                      symbol.name, extent, array_bytes_limit));
    }
    bytes *= extent;
  }
  symbol.storage = storage;
  const ir::SymbolId id = recorder.kernel.add(symbol);
  emit_simple(ir::Declare{id, initial}, symbol.where);
  return recorder.add(ir::read(recorder.kernel, id), 0,
                      symbol.rank == 0 ? Role::variable : Role::array);
}

void refuse_in_phase(const char* what, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  if (!recorder.in_phase()) return;
  recorder.refuse(fmt::format(
      "{} inside a phase is a barrier that only some items may reach: end this phase first, and "
      "keep the items' values in g.per_item",
      what));
}

/// The operands that `list` leaves in `terms`, as an item sees them.
std::vector<Expr> item_operands(const Body& list, const std::vector<Term>& terms, Location where) {
  refuse_in_phase("a group operation", where);
  Recorder& recorder = Recorder::current();
  std::vector<Expr> operands;
  const BodyOf collect([&](Term id) {
    list(id);
    for (const Term term : terms) operands.push_back(recorder.value_of(term));
  });
  const bool is_plain = recorder.record_block(collect, flat_item_id, true).empty();
  for (const Expr& operand : operands) {
    if (!is_plain || reads(operand, [](const ir::Symbol& s) { return s.is_shared(); })) {
      recorder.refuse("a group operation's operands are expressions of variables and ids");
    }
  }
  return operands;
}

}  // namespace

Term declare_variable(std::string_view name, Term initial, ir::Mode mode, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  const Expr value = recorder.value_of(initial);
  const Expr variable = declare(name, value, mode);
  const bool is_let = mode == ir::Mode::in;
  if (is_let && recorder.at_top_level()) recorder.top_level_lets[variable->symbol] = value;
  return recorder.add(variable, initial.unnamed_atomics, is_let ? Role::value : Role::variable);
}

Term copy_variable(Term variable, Location where) {
  Recorder& recorder = Recorder::current();
  const std::string name = recorder.kernel.symbols[recorder.array_of(variable)].name;
  const Term copy = declare_variable(name, variable, ir::Mode::inout, where);
  recorder.copied_variables[recorder.array_of(copy)] = where;
  return copy;
}

Term copy_per_item(Term variable) {
  return Recorder::current().in_phase() ? snapshot(variable) : variable;
}

Term declare_local(const ir::Symbol& symbol) {
  return declare_array(symbol, ir::Storage::local, nullptr);
}

Term declare_per_item(const ir::Symbol& symbol, Term initial) {
  return declare_array(symbol, ir::Storage::per_item, own_step(symbol.name, initial));
}

void fill_local(Term array, Term value, Location where) {
  Recorder& recorder = Recorder::current();
  const ir::Symbol symbol = recorder.kernel.symbols[recorder.array_of(array)];
  const BodyOf store([&](Term cell) {
    Expr rest = recorder.value_of(cell);
    std::vector<Expr> subscripts(symbol.rank);
    for (int axis = symbol.rank - 1; axis > 0; --axis) {
      const Expr extent = ir::index_constant(symbol.extents[axis]);
      subscripts[axis] = ir::binary(Op::remainder, rest, extent);
      rest = ir::binary(Op::divide, rest, extent);
    }
    subscripts[0] = rest;
    const Expr place = ir::read(recorder.kernel, recorder.array_of(array), subscripts, where);
    emit_simple(ir::Assign{place, recorder.value_of(value)}, where);
  });
  const BodyOf each_item([&](Term id) {
    const int size = recorder.kernel.group_size();
    const Term end = integer_constant(ir::Scalar::index, symbol.size());
    if (symbol.size() == size) return store(id);
    loop(ir::Steps::range, id, end, integer_constant(ir::Scalar::index, size), store, where);
  });
  phase(each_item, where);
}

void assign(Term place, Term value, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  recorder.unnamed_atomics({place, value});
  emit_simple(ir::Assign{recorder.place_of(place), recorder.value_of(value)}, where);
}

void update(Op op, const ir::Type& type, Term place, Term value, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  const Expr target = recorder.place_of(place);
  // A fresh copy, so that the place is read now and not where it was written.
  const std::function<Expr(const Expr&)> fresh = [&](const Expr& e) {
    ir::Node node = *e;
    if (!ir::is_read(node)) node.operands[0] = fresh(node.operands[0]);
    return ir::make(std::move(node));
  };
  const Term result = binary(op, type, recorder.add(fresh(target)), value, recorder.mark({}));
  assign(place, convert(target->type, result), where);
}

Term atomic(ir::AtomicOp op, Term place, Terms operands, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  std::vector<Term> all(operands);
  all.push_back(place);
  recorder.unnamed_atomics(all);
  ir::Atomic stmt{op, recorder.place_of(place), {}};
  if (!recorder.kernel.symbols[ir::root_of(stmt.place)->symbol].is_shared()) {
    recorder.refuse("atomics work on local and global buffers: no other item sees this variable");
  }
  for (const Term operand : operands) stmt.operands.push_back(recorder.value_of(operand));
  const ir::SymbolId result = stmt.result = add_variable("old", stmt.place->type, ir::Mode::in);
  emit_simple(std::move(stmt), where);
  return recorder.add(ir::read(recorder.kernel, result), 1);
}

void phase(const Body& body, Location where) {
  refuse_in_phase("a phase", where);
  Recorder& recorder = Recorder::current();
  recorder.start(where);
  recorder.emit({ir::Phase{recorder.record_block(body, flat_item_id, true)}, where});
}

void branch(Term condition, const Body& then, const Body& otherwise, Location where) {
  Recorder& recorder = Recorder::current();
  const Expr test = own_step("test", condition);
  recorder.start(where);
  ir::If stmt{test, recorder.record_block(then, {}, false),
              recorder.record_block(otherwise, {}, false)};
  if (stmt.then.empty() && stmt.otherwise.empty()) {
    recorder.mark(where);
    recorder.refuse(
        "this when does nothing, as a return leaves only its lambda and a host variable is no "
        "device variable: put the work inside when(!condition, ...), or use a var");
  }
  recorder.emit({std::move(stmt), where});
}

void loop(ir::Steps steps, Term begin, Term end, Term step, const Body& body, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  recorder.unnamed_atomics({begin, end, step});
  ir::For stmt{
      -1, steps, loop_bound("begin", begin), loop_bound("end", end), loop_bound("step", step), {}};
  const bool doubles = steps == ir::Steps::doubling;
  if (ir::constant_value(doubles ? stmt.begin : stmt.step).value_or(1) < 1) {
    recorder.refuse(doubles ? "doubling must begin at 1 or more"
                            : "a range's step must be 1 or more: to go down, use end - 1 - k");
  }
  stmt.counter =
      add_variable(steps == ir::Steps::range ? "k" : "stride", ir::Scalar::index, ir::Mode::in);
  recorder.start(where);
  stmt.body = recorder.record_block(
      body, [&] { return recorder.add(ir::read(recorder.kernel, stmt.counter)); }, false);
  recorder.emit({std::move(stmt), where});
}

void loop_while(const Body& test, const Term& condition, const Body& body, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.start(where);
  ir::While stmt;
  const BodyOf header([&](Term) {
    test({});
    stmt.condition = own_step("again", condition);
  });
  stmt.header = recorder.record_block(header, {}, false);
  stmt.body = recorder.record_block(body, {}, false);
  recorder.emit({std::move(stmt), where});
}

void primitive(ir::PrimitiveOp op, const Body& list, const std::vector<Term>& operands,
               Location where) {
  const std::vector<Expr> all = item_operands(list, operands, where);
  Recorder& recorder = Recorder::current();
  if (all.empty() || !ir::is_read(*ir::root_of(all[0])) ||
      recorder.kernel.symbols[ir::root_of(all[0])->symbol].storage != ir::Storage::per_item) {
    recorder.refuse("a primitive's first operand is the per-item variable that takes its result");
  }
  if (recorder.kernel.group_size() % subgroup_size != 0) {
    recorder.refuse(fmt::format("primitives need whole sub-groups of {} items", subgroup_size));
  }
  emit_simple(ir::Primitive{op, all[0], {all.begin() + 1, all.end()}}, where);
}

void contract(ir::ContractKind kind, const Body& list, const std::vector<Term>& operands,
              Location where) {
  emit_simple(ir::Contract{kind, item_operands(list, operands, where)}, where);
}

}  // namespace phasecl::detail
