#include "verify/dependences.hpp"

#include <fmt/core.h>

#include "verify/report/describe.hpp"

namespace phasecl::verifier {
namespace {

// With more steps than this on one buffer, one question about them all may save many about pairs.
constexpr std::size_t few_steps = 4;

}  // namespace

Dependences::Dependences(const Summary& summary) : summary_(summary) {
  std::map<ir::SymbolId, Accesses> by_buffer;
  for (const Access& access : summary.accesses) by_buffer[access.symbol].push_back(&access);
  for (const auto& [id, accesses] : by_buffer) {
    const ir::Symbol& symbol = summary.kernel.symbols[id];
    if (symbol.mode == ir::Mode::in) continue;
    std::map<const ir::Stmt*, Accesses> by_step;
    for (const Access* access : accesses) by_step[access->step].push_back(access);
    if (symbol.storage == ir::Storage::global && by_step.size() > few_steps) {
      const Lists all = by_manner(accesses);
      if (!search(all, all, {})) continue;
    }
    for (const auto& [step, own] : by_step) {
      for (Accesses& list : by_manner(own))
        steps_[{step, symbol.storage}].push_back(std::move(list));
    }
  }
}

std::optional<Dependence> Dependences::search(const Lists& before, const Lists& after,
                                              const Meeting& meeting) const {
  std::optional<Dependence> found;
  for (const Accesses& firsts : before) {
    for (const Accesses& list : after) {
      const Access& a = *firsts[0];
      const Access& b = *list[0];
      const int pool = summary_.kernel.symbols[a.symbol].pool;
      Meeting where = meeting;
      where.at_any_address =
          a.symbol != b.symbol && pool >= 0 && pool == summary_.kernel.symbols[b.symbol].pool;
      if (where.at_any_address ? !a.writes && !b.writes
                               : a.symbol != b.symbol || !needs_order(a, b))
        continue;
      // A copy: across trips, a list meets itself in both orders.
      for_each_collision(summary_, firsts, Accesses(list), where, [&](const Collision& collision) {
        found = {collision.first, collision.second};
        return false;
      });
      if (found) return found;
    }
  }
  return found;
}

std::optional<Dependence> Dependences::between(const ir::Stmt& before, const ir::Stmt& after,
                                               ir::Storage space, const Meeting& meeting) {
  const auto [answer, is_new] = answers_.try_emplace({{&before, space}, &after, meeting});
  if (is_new)
    answer->second = search(steps_.at({&before, space}), steps_.at({&after, space}), meeting);
  return answer->second;
}

std::string describe(const ir::Kernel& kernel, const Dependence& dependence) {
  const FaultSite before = site_of(kernel, *dependence.before);
  const FaultSite after = site_of(kernel, *dependence.after);
  return fmt::format(
      "line {} {} {} after another item {} {} at line {}{}", after.where.line, after.action,
      after.expression, before.action, before.expression, before.where.line,
      dependence.before->symbol != dependence.after->symbol ? ", in the same storage" : "");
}

}  // namespace phasecl::verifier
