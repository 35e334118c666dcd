#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include <phasecl/ir/evaluate.hpp>

#include "verify/interpreter/memory.hpp"

namespace phasecl::verifier {

/// The state of a launch, as the running item sees it. Every access goes through here and is
/// checked.
class Machine {
 public:
  Machine(const ir::Kernel& kernel, const Launch& launch, GroupId counts,
          const AccessObserver& observe);

  // Who is running what.
  GroupId group{};
  int item = 0;
  bool is_whole_group = true;  // between phases, `item` stands for all
  const ir::Stmt* step = nullptr;
  const ir::Stmt* stmt = nullptr;

  Memory memory;
  std::vector<SeenFault> faults;

  std::int64_t launch_value(const ir::Node& node) const;
  ir::Number read(const ir::Address& address, int k, bool atomic = false);
  void write(const ir::Address& address, int k, ir::Number value, bool atomic = false);
  void fault(FaultKind kind, const ir::Node& node, std::int64_t lane = 0);

  /// Starts the life of a variable or a private array, with `initial` in each element.
  void declare(ir::SymbolId symbol, const ir::Numbers& initial);

 private:
  struct Variable {
    int leaves = 0;           // of one element
    std::int64_t stride = 0;  // from one item's copy to the next, if each has its own
    ir::Numbers numbers{};
  };

  std::optional<Cell> locate(const ir::Address& address, int k, const Event& event);
  ir::Number& variable_at(const Cell& cell);
  void touch(const Cell& cell, const ir::Address& address, int k, Event event);
  void report(FaultKind kind, const Event& event, const std::optional<Event>& earlier,
              const ir::Address& address, int k);
  void add(SeenFault fault);

  using Origin = std::tuple<const ir::Node*, const ir::Stmt*, bool>;

  const ir::Kernel& kernel_;
  const Launch& launch_;
  const AccessObserver& observe_;
  GroupId counts_;
  std::vector<Variable> variables_;  // by symbol
  std::set<std::tuple<FaultKind, Origin, Origin>> reported_;
};

}  // namespace phasecl::verifier
