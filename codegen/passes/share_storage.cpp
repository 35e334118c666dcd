#include <fmt/core.h>

#include <map>
#include <set>

#include "codegen/passes/optimisations.hpp"
#include "codegen/passes/place_barriers.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

// Each trial places all barriers again.
constexpr int sharing_trial_limit = 24;

std::size_t bytes_of(const ir::Symbol& symbol) { return symbol.size() * ir::size_of(symbol.type); }

/// The steps, numbered in program order, from a buffer's first use to its last.
struct Life {
  int first;
  int last;
  bool overlaps(Life other) const { return first <= other.last && other.first <= last; }
};

class Lives {
 public:
  explicit Lives(const ir::Kernel& kernel) : kernel_(kernel) { walk(kernel.body); }
  std::map<ir::SymbolId, Life> of;

 private:
  void note(ir::SymbolId id, Life life) {
    Life& known = of.try_emplace(id, life).first->second;
    known = {std::min(known.first, life.first), std::max(known.last, life.last)};
  }

  void walk(const ir::Block& block) {
    for (const ir::Stmt& stmt : block) {
      const int start = ++clock_;
      if (const auto* declare = stmt.as<ir::Declare>()) declared_at_[declare->symbol] = start;
      if (stmt.as<ir::Phase>() == nullptr) {
        for (const ir::Block* nested : ir::blocks_of(stmt)) walk(*nested);
      }
      if (stmt.as<ir::If>() != nullptr) continue;
      // A loop keeps alive, from trip to trip, whatever it uses that was declared before it.
      ir::for_each_node(stmt, [&](const ir::Expr& e) {
        if (ir::is_read(*e) && kernel_.symbols[e->symbol].storage == ir::Storage::local &&
            declared_at_[e->symbol] < start) {
          note(e->symbol, {start, clock_});
        }
      });
    }
  }

  const ir::Kernel& kernel_;
  std::map<ir::SymbolId, int> declared_at_;
  int clock_ = 0;
};

}  // namespace

std::size_t local_bytes(const ir::Kernel& kernel) {
  struct Pool {
    std::size_t bytes = 0;
    std::size_t alignment = 1;
  };
  std::map<int, Pool> pools;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    const auto* declare = stmt.as<ir::Declare>();
    if (declare == nullptr || kernel.symbols[declare->symbol].storage != ir::Storage::local) return;
    const ir::Symbol& symbol = kernel.symbols[declare->symbol];
    Pool& pool = pools[symbol.pool >= 0 ? symbol.pool : -1 - declare->symbol];
    pool = {std::max(pool.bytes, bytes_of(symbol)),
            std::max(pool.alignment, ir::align_of(symbol.type))};
  });
  std::size_t bytes = 0;
  for (const auto& [number, pool] : pools) bytes += ir::round_up(pool.bytes, pool.alignment);
  return bytes;
}

std::optional<Improved> share_storage(const verifier::Summary& proved) {
  std::map<ir::SymbolId, Life> lives = Lives(proved.kernel).of;
  std::vector<ir::SymbolId> largest_first;
  for (const auto& [id, life] : lives) largest_first.push_back(id);
  std::stable_sort(largest_first.begin(), largest_first.end(), [&](ir::SymbolId a, ir::SymbolId b) {
    return bytes_of(proved.kernel.symbols[a]) > bytes_of(proved.kernel.symbols[b]);
  });

  // Pools change no value or subscript, so one summary serves while they are tried.
  Improved result{proved.kernel, {}};
  std::vector<ir::Symbol>& symbols = result.kernel.symbols;
  std::optional<verifier::Summary> summary;
  int barriers = 0;
  int pools = 0;
  int trials = 0;
  const auto try_sharing = [&](ir::SymbolId guest, ir::SymbolId host, bool at_any_cost) {
    const int old_pool = symbols[host].pool;
    for (const auto& [other, life] : lives) {
      const bool is_there = other == host || (old_pool >= 0 && symbols[other].pool == old_pool);
      if (is_there && life.overlaps(lives[guest])) return;
    }
    if (!summary)
      barriers =
          count_barriers(summary.emplace(verifier::summarise(result.kernel, proved.solver))).total;
    symbols[guest].pool = symbols[host].pool = old_pool >= 0 ? old_pool : pools;
    const int needed =
        ++trials <= sharing_trial_limit ? count_barriers(*summary).total : barriers + 1;
    if (needed > barriers && !at_any_cost) {
      symbols[guest].pool = -1;
      symbols[host].pool = old_pool;
      return;
    }
    pools += old_pool < 0 ? 1 : 0;
    result.notes.push_back(
        fmt::format("'{}' lies over '{}': {} bytes less local memory, {}", symbols[guest].name,
                    symbols[host].name, bytes_of(symbols[guest]),
                    needed > barriers ? "which the budget needs, even at a barrier's cost"
                                      : "and no more barriers"));
    barriers = needed;
  };
  for (const bool at_any_cost : {false, true}) {
    for (auto guest = largest_first.begin(); guest != largest_first.end(); ++guest) {
      if (at_any_cost && local_bytes(result.kernel) <= result.kernel.local_budget) break;
      for (auto host = largest_first.begin(); host != guest && symbols[*guest].pool < 0; ++host) {
        try_sharing(*guest, *host, at_any_cost);
      }
    }
  }
  if (result.notes.empty()) return std::nullopt;
  return result;
}

}  // namespace phasecl::codegen
