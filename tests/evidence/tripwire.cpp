#include "tests/evidence/tripwire.hpp"

#include "codegen/passes/specialise.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "tests/corpus/interpret.hpp"

namespace evidence {
namespace {

using namespace phasecl::ir;

/// Just before one statement.
struct Spot {
  Block* block;
  std::ptrdiff_t position;
  bool is_in_phase;
  std::vector<SymbolId> visible;
};

void find_spots(Block& block, bool is_in_phase, std::vector<SymbolId> visible,
                std::vector<Spot>& spots) {
  for (Stmt& stmt : block) {
    spots.push_back({&block, &stmt - block.data(), is_in_phase, visible});
    std::vector<SymbolId> inside = visible;
    if (const auto* loop = stmt.as<For>()) inside.push_back(loop->counter);
    for (Block* nested : blocks_of(stmt)) {
      find_spots(*nested, is_in_phase || stmt.as<Phase>() != nullptr, inside, spots);
    }
    if (const auto* declare = stmt.as<Declare>()) visible.push_back(declare->symbol);
    const auto* atomic = stmt.as<Atomic>();
    if (atomic != nullptr && atomic->result >= 0) visible.push_back(atomic->result);
  }
}

Spot spot_in(Kernel& kernel, int choice) {
  std::vector<SymbolId> parameters;
  for (SymbolId id = 0; id < kernel.parameter_count; ++id) parameters.push_back(id);
  std::vector<Spot> spots;
  find_spots(kernel.body, false, parameters, spots);
  return spots[choice % spots.size()];
}

/// Ids, extents, variables, and what the statement itself works out.
std::vector<Expr> values_at(const Kernel& kernel, const Spot& spot) {
  std::vector<Expr> values;
  for (int d = 0; d < 3; ++d) {
    values.push_back(launch_value(Op::group_id, d));
    if (spot.is_in_phase) values.push_back(item_id(kernel, d));
  }
  for (const SymbolId id : spot.visible) {
    const Symbol& symbol = kernel.symbols[id];
    for (int axis = 0; axis < symbol.rank; ++axis) values.push_back(extent(kernel, id, axis));
    if (symbol.rank == 0 && (spot.is_in_phase || symbol.storage != Storage::per_item)) {
      values.push_back(read(kernel, id));
    }
  }
  const Stmt& stmt = (*spot.block)[spot.position];
  if (const auto* assign = stmt.as<Assign>()) values.push_back(assign->value);
  if (const auto* branch = stmt.as<If>()) values.push_back(branch->condition);
  const auto* declare = stmt.as<Declare>();
  if (declare != nullptr && declare->initial) values.push_back(declare->initial);

  std::erase_if(values,
                [](const Expr& e) { return !e->type.is_scalar() || is_float(e->type.scalar); });
  for (Expr& e : values) e = cast(Scalar::i64, e);
  return values;
}

Stmt declared(Kernel& kernel, const Spot& spot, const Expr& value) {
  const Storage storage = spot.is_in_phase ? Storage::item : Storage::group;
  return {Declare{kernel.add({.type = value->type, .storage = storage, .mode = Mode::in}), value}};
}

void insert(const Spot& spot, const Block& statements) {
  spot.block->insert(spot.block->begin() + spot.position, statements.begin(), statements.end());
}

/// Each value is used as the number of a lane, which no vector has, so the fault tells it.
std::vector<std::int64_t> values_seen(Kernel kernel, int choice, const corpus::Problem& problem,
                                      Dice& dice) {
  constexpr std::int64_t offset = std::int64_t{1} << 50;
  const Spot spot = spot_in(kernel, choice);
  Block probes;
  for (const Expr& value : values_at(kernel, spot)) {
    const Expr number = binary(Op::add, value, constant(Scalar::i64, offset));
    probes.push_back(
        declared(kernel, spot, lane(zero({Scalar::i32, 2}), cast(Scalar::index, number))));
  }
  const Storage storage = spot.is_in_phase ? Storage::per_item : Storage::group;
  const SymbolId counter = kernel.add({.type = Scalar::index, .storage = storage});
  const Expr visits = read(kernel, counter);
  Expr is_due = binary(Op::equal, visits, index_constant(dice.among({1, 1, 2, 3, 5})));
  if (spot.is_in_phase) {
    const Expr item = index_constant(dice.below(kernel.group_size()));
    is_due = binary(Op::logical_and, is_due, binary(Op::less_equal, item, flat_item_id(kernel)));
  }
  insert(spot,
         {{Assign{visits, binary(Op::add, visits, index_constant(1))}}, {If{is_due, probes, {}}}});
  kernel.body.insert(kernel.body.begin(), {Declare{counter, index_constant(0)}});

  phasecl::verifier::Launch launch = corpus::launch_of(kernel, problem);
  const auto counts = phasecl::verifier::group_counts(kernel, launch.arguments);
  if (!counts || std::count(counts->begin(), counts->end(), 0) > 0) return {};
  launch.groups = {{dice.below(int((*counts)[0])), dice.below(int((*counts)[1])), 0}};
  std::vector<std::int64_t> seen;
  for (const auto& fault : phasecl::verifier::interpret(kernel, launch).faults) {
    if (fault.event.node->op != Op::lane) return {};
    seen.push_back(static_cast<std::int64_t>(std::uint64_t(fault.subscripts[0]) - offset));
  }
  return seen.size() == probes.size() ? seen : std::vector<std::int64_t>{};
}

}  // namespace

std::optional<Kernel> with_tripwire(const Trial& trial, Dice& dice) {
  Kernel kernel = phasecl::codegen::specialise(trial.kernel, phasecl::Target::portable);
  const int choice = dice.below(1 << 20);
  const corpus::Problem& problem = trial.launches[dice.below(int(trial.launches.size()))];
  const std::vector<std::int64_t> seen = values_seen(kernel, choice, problem, dice);
  if (seen.empty()) return std::nullopt;

  const Spot spot = spot_in(kernel, choice);
  Block wire;
  Expr is_that_state = boolean_constant(true);
  for (const Expr& value : values_at(kernel, spot)) {
    const Expr then = constant(Scalar::i64, seen[wire.size()]);
    wire.push_back(declared(kernel, spot, value));
    const Expr now = read(kernel, wire.back().as<Declare>()->symbol);
    is_that_state = binary(Op::logical_and, is_that_state, binary(Op::equal, now, then));
  }
  const Expr quotient = binary(Op::divide, index_constant(1), index_constant(0));
  wire.push_back({If{is_that_state, {declared(kernel, spot, quotient)}, {}}});
  insert(spot, wire);
  return kernel;
}

}  // namespace evidence
