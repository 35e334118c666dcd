#include <fmt/format.h>

#include <map>
#include <set>

#include "codegen/passes/optimisations.hpp"
#include "codegen/passes/place_barriers.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "verify/proof/suspect.hpp"

namespace phasecl::codegen {
namespace {

using Buffers = std::set<ir::SymbolId>;

constexpr int doubled_loop_limit = 8;

/// The loops around phases, in program order, which no pass here changes.
template <class Block>
auto loops_around_phases(Block& block) -> std::vector<decltype(block.data())> {
  std::vector<decltype(block.data())> loops;
  for (auto& stmt : block) {
    if (stmt.template as<ir::Phase>() != nullptr) continue;
    if (stmt.template as<ir::For>() != nullptr || stmt.template as<ir::While>() != nullptr)
      loops.push_back(&stmt);
    for (auto* nested : ir::blocks_of(stmt)) {
      for (auto* loop : loops_around_phases(*nested)) loops.push_back(loop);
    }
  }
  return loops;
}

/// The local buffers that only this loop uses, and that carry nothing from one trip to the next.
Buffers refilled_by(const verifier::Summary& summary, const ir::Stmt& loop) {
  std::map<ir::SymbolId, std::size_t> depths;
  Buffers used_outside;
  for (const verifier::Access& access : summary.accesses) {
    const auto& loops = access.path.loops;
    const auto at = std::find_if(loops.begin(), loops.end(),
                                 [&](const auto& around) { return around.loop == &loop; });
    if (at == loops.end()) used_outside.insert(access.symbol);
    depths[access.symbol] = at - loops.begin() + 1;
  }
  Buffers refilled;
  for (const auto& [id, depth] : depths) {
    const ir::Symbol& symbol = summary.kernel.symbols[id];
    if (symbol.storage != ir::Storage::local || used_outside.contains(id) || symbol.rank > 3)
      continue;
    if (summary.loops_around_declaration.at(id) >= depth ||
        is_rewritten_each_trip(summary, id, depth))
      refilled.insert(id);
  }
  return refilled;
}

/// Each buffer gets a first axis of two, and trips take turns on it.
ir::Kernel doubled(ir::Kernel kernel, std::size_t loop_number, const Buffers& buffers) {
  const ir::SymbolId side =
      kernel.add({.name = "side", .type = ir::Scalar::index, .storage = ir::Storage::group});
  const ir::Expr turn = ir::read(kernel, side);
  for (const ir::SymbolId id : buffers) {
    ir::Symbol& symbol = kernel.symbols[id];
    ++symbol.rank;
    symbol.extents.insert(symbol.extents.begin(), 2);
  }
  ir::rewrite(kernel.body, [&](const ir::Expr& e) {
    if (!ir::is_read(*e) || !buffers.contains(e->symbol)) return e;
    std::vector<ir::Expr> subscripts = e->operands;
    subscripts.insert(subscripts.begin(), turn);
    return ir::with_operands(e, std::move(subscripts));
  });
  ir::Stmt& loop = *loops_around_phases(kernel.body)[loop_number];
  const Location where = loop.where;
  ir::blocks_of(loop).back()->push_back(
      {ir::Assign{turn, ir::binary(ir::Op::subtract, ir::index_constant(1), turn)}, where});
  kernel.body.insert(kernel.body.begin(), {ir::Declare{side, ir::index_constant(0)}, where});
  return kernel;
}

std::optional<Improved> double_one_loop(const verifier::Summary& summary) {
  const std::vector<const ir::Stmt*> loops = loops_around_phases(summary.kernel.body);
  for (std::size_t number = loops.size(); number-- > 0;) {
    Buffers buffers = refilled_by(summary, *loops[number]);
    if (buffers.empty()) continue;
    const BarrierCount before = count_barriers(summary, loops[number]);
    const auto count_with = [&](const Buffers& chosen) {
      const ir::Kernel kernel = doubled(summary.kernel, number, chosen);
      if (before.in_loop < 2 || local_bytes(kernel) > kernel.local_budget) return before;
      return count_barriers(verifier::summarise(kernel, summary.solver),
                            loops_around_phases(kernel.body)[number]);
    };
    const BarrierCount after = count_with(buffers);
    if (after.in_loop >= before.in_loop) continue;
    for (const ir::SymbolId id : Buffers(buffers)) {
      buffers.erase(id);
      if (buffers.empty() || count_with(buffers).in_loop > after.in_loop) buffers.insert(id);
    }

    Improved result{doubled(summary.kernel, number, buffers), {}};
    std::vector<std::string> names;
    for (const ir::SymbolId id : buffers)
      names.push_back("'" + summary.kernel.symbols[id].name + "'");
    result.notes.push_back(
        fmt::format("a second copy of {} takes the loop at line {} from {} barriers a trip to {}, "
                    "and local memory from {} bytes to {}",
                    fmt::join(names, " and "), loops[number]->where.line, before.in_loop,
                    after.in_loop, local_bytes(summary.kernel), local_bytes(result.kernel)));
    return result;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Improved> buffer_twice(const verifier::Summary& summary) {
  std::optional<Improved> result = double_one_loop(summary);
  for (int done = 1;
       result && done < std::min<int>(doubled_loop_limit,
                                      std::ssize(loops_around_phases(summary.kernel.body)));
       ++done) {
    std::optional<Improved> more =
        double_one_loop(verifier::summarise(result->kernel, summary.solver));
    if (!more) break;
    result->kernel = std::move(more->kernel);
    result->notes.push_back(more->notes[0]);
  }
  return result;
}

}  // namespace phasecl::codegen
