#include "tests/evidence/variants.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "ir/build.hpp"
#include "ir/print.hpp"
#include "ir/walk.hpp"

namespace evidence {
namespace {

using namespace phasecl::ir;

/// Changes the block at a position, if it can, and says whether it did.
using StatementChange = std::function<bool(Block&, std::size_t)>;
/// Gives a node's replacement, or null.
using NodeChange = std::function<Expr(const Kernel&, const Expr&)>;

std::vector<std::pair<Block*, std::size_t>> positions_in(Block& body) {
  std::vector<Block*> blocks{&body};
  edit_each_stmt(body, [&](Stmt& stmt) {
    for (Block* nested : blocks_of(stmt)) blocks.push_back(nested);
  });
  std::vector<std::pair<Block*, std::size_t>> positions;
  for (Block* block : blocks) {
    for (std::size_t k = 0; k < block->size(); ++k) positions.emplace_back(block, k);
  }
  return positions;
}

void add_each(std::vector<Variant>& variants, const Kernel& kernel, const char* name,
              const StatementChange& change) {
  Kernel copy = kernel;
  auto positions = positions_in(copy.body);
  for (std::size_t n = 0; n < positions.size(); ++n) {
    const auto [block, k] = positions[n];
    const int line = (*block)[k].where.line;
    if (!change(*block, k)) continue;
    variants.push_back({fmt::format("{} (line {})", name, line), std::exchange(copy, kernel)});
    positions = positions_in(copy.body);
  }
}

void add_each(std::vector<Variant>& variants, const Kernel& kernel, const char* name,
              const NodeChange& change) {
  for (int chosen = 0;; ++chosen) {
    Variant variant{{}, kernel};
    int seen = 0;
    rewrite(variant.kernel.body, [&](const Expr& e) {
      const Expr changed = seen > chosen ? nullptr : change(kernel, e);
      if (!changed || seen++ != chosen) return e;
      variant.change = fmt::format("{} ({})", name, to_string(kernel, e));
      return changed;
    });
    if (variant.change.empty()) return;
    variants.push_back(std::move(variant));
  }
}

void erase_at(Block& block, std::size_t k) { block.erase(block.begin() + std::ptrdiff_t(k)); }

bool merge_phases(Block& block, std::size_t k) {
  auto* first = block[k].as<Phase>();
  const auto* second = k + 1 < block.size() ? block[k + 1].as<Phase>() : nullptr;
  if (first == nullptr || second == nullptr) return false;
  first->body.insert(first->body.end(), second->body.begin(), second->body.end());
  erase_at(block, k + 1);
  return true;
}

bool leave_out_phase(Block& block, std::size_t k) {
  if (block[k].as<Phase>() == nullptr) return false;
  erase_at(block, k);
  return true;
}

bool leave_out_guard(Block& block, std::size_t k) {
  auto* branch = block[k].as<If>();
  if (branch != nullptr) branch->condition = boolean_constant(true);
  return branch != nullptr;
}

bool run_one_trip_more(Block& block, std::size_t k) {
  auto* loop = block[k].as<For>();
  if (loop == nullptr) return false;
  if (loop->steps == Steps::halving) loop->begin = binary(Op::add, loop->begin, loop->begin);
  loop->end = binary(Op::add, loop->end, index_constant(1));
  return true;
}

bool update_plainly(Block& block, std::size_t k) {
  const auto* atomic = block[k].as<Atomic>();
  if (atomic == nullptr || atomic->operands.empty()) return false;
  const Stmt old{Declare{atomic->result, atomic->place}, block[k].where};
  const bool has_result = atomic->result >= 0;
  const bool adds = atomic->op == AtomicOp::add;
  block[k].node = Assign{atomic->place, adds ? binary(Op::add, atomic->place, atomic->operands[0])
                                             : atomic->operands.back()};
  if (has_result) block.insert(block.begin() + std::ptrdiff_t(k), old);
  return true;
}

Expr leave_out_check(const Kernel&, const Expr& e) {
  if (e->op == Op::select || e->op == Op::logical_and) return e->operands[1];
  return e->op == Op::min || e->op == Op::max ? e->operands[0] : nullptr;
}

Expr allow_equal(const Kernel&, const Expr& e) {
  if (e->op != Op::less) return nullptr;
  return binary(Op::less_equal, e->operands[0], e->operands[1], e->where);
}

Expr slip_subscript(const Kernel& kernel, const Expr& e) {
  if (!is_read(*e) || !kernel.symbols[e->symbol].is_shared()) return nullptr;
  std::vector<Expr> subscripts = e->operands;
  subscripts.back() = binary(Op::add, subscripts.back(), index_constant(1));
  return with_operands(e, subscripts);
}

Expr forget_group(const Kernel&, const Expr& e) {
  return e->op == Op::group_id ? index_constant(0) : nullptr;
}

bool leave_out_statement(Block& block, std::size_t k) {
  const auto* declare = block[k].as<Declare>();
  const auto* atomic = block[k].as<Atomic>();
  const SymbolId declared = declare != nullptr  ? declare->symbol
                            : atomic != nullptr ? atomic->result
                                                : -1;
  bool is_used = false;
  for_each_node(block, [&](const Expr& e) { is_used |= declared >= 0 && e->symbol == declared; });
  if (!is_used) erase_at(block, k);
  return !is_used;
}

bool keep_first_arm(Block& block, std::size_t k) {
  const auto* branch = block[k].as<If>();
  if (branch == nullptr) return false;
  const Block arm = branch->then;
  erase_at(block, k);
  block.insert(block.begin() + std::ptrdiff_t(k), arm.begin(), arm.end());
  return true;
}

NodeChange keep_operand(std::size_t k) {
  return [k](const Kernel&, const Expr& e) -> Expr {
    if (e->op < Op::compose || k >= e->operands.size()) return nullptr;
    return e->operands[k]->type == e->type ? e->operands[k] : nullptr;
  };
}

StatementChange narrow_to(bool local, bool global) {
  return [=](Block& block, std::size_t k) {
    auto* barrier = block[k].as<Barrier>();
    if (barrier == nullptr || !barrier->local || !barrier->global) return false;
    barrier->local = local;
    barrier->global = global;
    return true;
  };
}

}  // namespace

std::vector<Variant> twins_of(const Kernel& kernel) {
  std::vector<Variant> twins;
  add_each(twins, kernel, "atomic made plain", update_plainly);
  add_each(twins, kernel, "phases merged", merge_phases);
  add_each(twins, kernel, "guard left out", leave_out_guard);
  add_each(twins, kernel, "subscript off by one", slip_subscript);
  add_each(twins, kernel, "<= for <", allow_equal);
  add_each(twins, kernel, "one trip more", run_one_trip_more);
  add_each(twins, kernel, "check left out", leave_out_check);
  add_each(twins, kernel, "phase left out", leave_out_phase);
  add_each(twins, kernel, "group forgotten", forget_group);
  for (std::size_t k = 0; k < kernel.requirements.size(); ++k) {
    const std::string text = to_string(kernel, kernel.requirements[k].condition);
    twins.push_back({"requirement left out (" + text + ")", kernel});
    twins.back().kernel.requirements[k].condition = boolean_constant(true);
  }
  return twins;
}

std::vector<Variant> simpler_kernels(const Kernel& kernel) {
  std::vector<Variant> simpler;
  add_each(simpler, kernel, "statement left out", leave_out_statement);
  add_each(simpler, kernel, "branch left out", keep_first_arm);
  for (const std::size_t k : {0, 1})
    add_each(simpler, kernel, "operation left out", keep_operand(k));
  return simpler;
}

std::vector<Variant> barrier_mutants_of(const Kernel& lowered) {
  std::vector<Variant> mutants;
  add_each(mutants, lowered, "barrier deleted", [](Block& block, std::size_t k) {
    if (block[k].as<Barrier>() == nullptr) return false;
    erase_at(block, k);
    return true;
  });
  add_each(mutants, lowered, "fence narrowed to local", narrow_to(true, false));
  add_each(mutants, lowered, "fence narrowed to global", narrow_to(false, true));
  return mutants;
}

}  // namespace evidence
