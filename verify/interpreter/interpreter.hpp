#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include <phasecl/ir/number.hpp>
#include <phasecl/report.hpp>

#include "ir/kernel.hpp"

// Runs a kernel by the language's rule, on sparse memory, and watches for faults.
namespace phasecl::verifier {

using GroupId = std::array<std::int64_t, 3>;

/// One leaf of one element of a buffer.
struct Cell {
  ir::SymbolId symbol;
  std::int64_t element;  // row-major
  int leaf;
  auto operator<=>(const Cell&) const = default;
};

struct Argument {
  std::vector<std::int64_t> extents{};  // of a buffer
  std::vector<ir::Number> leaves{};     // of a value
};

struct Launch {
  std::vector<Argument> arguments;                  // one for each parameter
  std::function<ir::Number(const Cell&)> contents;  // of the global buffers at the start
  std::vector<GroupId> groups{};                    // which to run, in order; none means all
  std::int64_t step_limit = 10'000'000;
  bool last_item_first = false;   // in a phase, and in an `independent` loop
  bool as_lowered = false;        // only a `Barrier` orders items, and a pool's buffers overlap
  bool narrow_index = false;      // a `Scalar::index` has 32 bits
  bool locals_hold_junk = false;  // until they are written: vector code moves cells that it ignores
  std::size_t fault_limit = 20'000;  // so many end the run, as if it were out of steps
};

/// One item's evaluation of one node.
struct Event {
  const ir::Node* node;  // a `read` or `read_run`, a `lane`, faulty arithmetic, or a loop's step
  const ir::Stmt* stmt;
  GroupId group;
  int item;  // the flat id
  bool writes = false;
  bool atomic = false;
  std::int64_t phase =
      0;         // a serial number for each run of a phase, or of a statement between them
  int part = 0;  // 0, 1, ... as an access moves the leaves of its value
};

struct SeenFault {
  FaultKind kind;
  Event event;
  std::optional<Event> earlier;          // the other side of a race
  std::vector<std::int64_t> subscripts;  // for a bad lane, its number
  int leaf = 0;
};

struct Outcome {
  enum class End : std::uint8_t { finished, launch_refused, out_of_steps, contract_broken };
  End end = End::finished;
  /// The first fault of each kind at each node, or pair of nodes. The run goes on after one: a bad
  /// read or division gives zero, and a bad write is dropped.
  std::vector<SeenFault> faults;
  std::map<Cell, ir::Number> written;  // the global cells that were written, as they ended
};

/// The number of groups in each dimension, or nothing if the launcher would refuse the arguments.
std::optional<GroupId> group_counts(const ir::Kernel& kernel,
                                    const std::vector<Argument>& arguments);

/// Sees each access to a local or global cell. `step` is the phase, or the statement between
/// phases; a read there, which every item makes, is shown for the first and the last.
using AccessObserver = std::function<void(const ir::Stmt& step, const Event&, const Cell&)>;

Outcome interpret(const ir::Kernel& kernel, const Launch& launch,
                  const AccessObserver& observe = {});

}  // namespace phasecl::verifier
