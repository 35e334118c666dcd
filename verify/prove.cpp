#include "verify/prove.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "ir/print.hpp"
#include "ir/walk.hpp"
#include "verify/report/describe.hpp"

namespace phasecl::verifier {
namespace {

// After this many suspects that no launch showed, the rest are not replayed.
constexpr int failed_replay_limit = 8;

bool at_same_lines(const Fault& a, const Fault& b) {
  return a.kind == b.kind && std::equal(a.sites.begin(), a.sites.end(), b.sites.begin(),
                                        [](const FaultSite& x, const FaultSite& y) {
                                          return x.where.line == y.where.line &&
                                                 x.buffer == y.buffer && x.action == y.action;
                                        });
}

Proof judged(Summary& summary, const Suspects& suspects) {
  Proof proof;
  int failed_replays = 0;
  for (const Suspect& suspect : suspects) {
    const std::optional<Replay> seen =
        failed_replays < failed_replay_limit ? replay(summary, suspect) : std::nullopt;
    if (!seen) ++failed_replays;
    Fault fault = describe(summary, suspect, seen);
    if (seen) proof.verdict = Verdict::refuted;
    if (proof.verdict == Verdict::proved) proof.verdict = Verdict::unknown;

    // One fault often makes its neighbours on the line suspects too.
    if (seen)
      std::erase_if(proof.faults, [&](const Fault& other) {
        return !other.witness && at_same_lines(fault, other);
      });
    const bool is_new =
        std::none_of(proof.faults.begin(), proof.faults.end(), [&](const Fault& other) {
          return at_same_lines(fault, other) &&
                 (!seen || (other.sites.front().expression == fault.sites.front().expression &&
                            other.sites.back().expression == fault.sites.back().expression));
        });
    if (is_new) proof.faults.push_back(std::move(fault));
  }
  std::stable_partition(proof.faults.begin(), proof.faults.end(),
                        [](const Fault& f) { return f.witness.has_value(); });
  return proof;
}

}  // namespace

Proof prove(Summary& summary) {
  Suspects suspects;
  std::vector<ir::Requirement> added = check_races(summary, suspects);
  check_obligations(summary, suspects);
  check_initialisation(summary, suspects);
  Proof proof = judged(summary, suspects);
  proof.added_requirements = std::move(added);
  return proof;
}

std::vector<std::string> assumptions_of(const ir::Kernel& kernel) {
  std::vector<std::string> assumptions;
  for (const ir::Requirement& requirement : kernel.requirements) {
    assumptions.push_back(ir::to_string(kernel, requirement.condition));
  }
  assumptions.emplace_back(
      "sizes, extents, Index arguments and the launch's items lie between 0 and 2^40");
  assumptions.emplace_back("no buffer that is written overlaps another argument");
  return assumptions;
}

std::vector<std::string> not_proved_in(const ir::Kernel& kernel) {
  std::vector<std::string> items;
  std::set<std::string> listed;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    std::string item;
    if (const auto* atomic = stmt.as<ir::Atomic>();
        atomic != nullptr && atomic->op == ir::AtomicOp::store) {
      item = fmt::format("that the atomic_store to '{}' goes to distinct elements",
                         kernel.symbols[ir::changed_by(stmt)].name);
    } else if (const auto* primitive = stmt.as<ir::Primitive>()) {
      const std::array names{"shuffle", "ballot", "match", "tile product"};
      item = fmt::format("that the device's {} does what NVIDIA documents",
                         names.at(static_cast<std::size_t>(primitive->op)));
    } else if (const auto* contract = stmt.as<ir::Contract>()) {
      item =
          fmt::format("that the group's {} keeps its contract",
                      contract->kind == ir::ContractKind::prefix_sum ? "prefix sum" : "broadcast");
    } else {
      return;
    }
    item += fmt::format(" (line {})", stmt.where.line);
    if (listed.insert(item).second) items.push_back(item);
  });
  return items;
}

}  // namespace phasecl::verifier
