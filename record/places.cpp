// Records elements of arrays, and parts of vectors and structs.
#include <fmt/core.h>

#include "ir/build.hpp"
#include "record/recorder.hpp"

namespace phasecl::detail {
namespace {

using ir::Expr;
using ir::Op;
using Role = Recorder::Role;

Expr element_at(Term array, Terms subscripts, Location where) {
  Recorder& recorder = Recorder::current();
  const ir::SymbolId id = recorder.array_of(array);
  const ir::Symbol& symbol = recorder.kernel.symbols[id];
  if (symbol.storage == ir::Storage::per_item && !recorder.in_phase()) {
    recorder.refuse(
        fmt::format("'{}' has values for each item: use it inside a phase", symbol.name));
  }
  std::vector<Expr> operands;
  for (const Term subscript : subscripts) operands.push_back(recorder.value_of(subscript));
  return ir::read(recorder.kernel, id, std::move(operands), where);
}

Term add_part(Term whole, Expr part, int unnamed_atomics) {
  Recorder& recorder = Recorder::current();
  const Role role = recorder.role_of(whole) == Role::value ? Role::value : Role::place;
  return recorder.add(std::move(part), unnamed_atomics, role);
}

}  // namespace

Term subscript(Term integer) {
  Recorder& recorder = Recorder::current();
  Expr value = recorder.value_of(integer);
  // A u64 too large for an Index turns negative: out of bounds either way, but no overflow.
  if (value->type.scalar == ir::Scalar::u64) value = ir::cast(ir::Scalar::i64, value);
  return recorder.add(ir::cast(ir::Scalar::index, value), integer.unnamed_atomics);
}

Term element(Term array, Terms subscripts, Location where) {
  Recorder& recorder = Recorder::current();
  return recorder.add(element_at(array, subscripts, where), recorder.unnamed_atomics(subscripts),
                      Role::place);
}

Term run(Term array, int length, Terms subscripts, Location where) {
  Recorder& recorder = Recorder::current();
  ir::Node node = *element_at(array, subscripts, where);
  node.op = Op::read_run;
  node.type.lanes = length;
  return recorder.add(ir::make(std::move(node)), recorder.unnamed_atomics(subscripts), Role::place);
}

Term element_or(Term array, Terms subscripts, Term fallback, Location where) {
  Recorder& recorder = Recorder::current();
  const Expr read = element_at(array, subscripts, where);
  Expr inside = ir::boolean_constant(true);
  int axis = 0;
  for (const Expr& at : read->operands) {
    const Expr end = ir::extent(recorder.kernel, read->symbol, axis++);
    inside =
        ir::binary(Op::logical_and, inside, ir::binary(Op::less_equal, ir::index_constant(0), at));
    inside = ir::binary(Op::logical_and, inside, ir::binary(Op::less, at, end));
  }
  const Term test = recorder.add(inside, recorder.unnamed_atomics(subscripts));
  return choose(read->type, test, recorder.add(read), fallback);
}

Term lane(Term vector, Term number, Location where) {
  Recorder& recorder = Recorder::current();
  const Expr whole = recorder.part_of(vector);
  const Expr k = recorder.value_of(number);
  if (const auto fixed = ir::constant_value(k);
      fixed && (*fixed < 0 || *fixed >= whole->type.lanes)) {
    recorder.refuse(fmt::format("a vector of {} lanes has no lane {}", whole->type.lanes, *fixed));
  }
  return add_part(vector, ir::lane(whole, k, where), recorder.unnamed_atomics({vector, number}));
}

Term member(Term record, std::size_t number, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  return add_part(record, ir::field(recorder.part_of(record), number), record.unnamed_atomics);
}

Term extent(Term array, int axis, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  const ir::SymbolId id = recorder.array_of(array);
  const ir::Symbol& symbol = recorder.kernel.symbols[id];
  if (axis < 0 || axis >= symbol.rank) {
    recorder.refuse(fmt::format("'{}' has no axis {}: its axes are 0 to {}", symbol.name, axis,
                                symbol.rank - 1));
  }
  return recorder.add(ir::extent(recorder.kernel, id, axis));
}

Term element_count(Term array) {
  Recorder& recorder = Recorder::current();
  return recorder.add(ir::element_count(recorder.kernel, recorder.array_of(array)));
}

}  // namespace phasecl::detail
