#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <phasecl/phasecl.hpp>

#include "tests/evidence/random/dice.hpp"

namespace evidence {

using namespace phasecl;
using Integer = Value<int>;
using Position = Value<Index>;

struct Variable {
  std::function<Integer()> get;
  std::function<void(const Integer&)> set;
};

/// Shares what `declare` returns, as a copy of a variable would be a new one.
template <std::invocable Declare>
Variable variable_from(Declare declare) {
  struct Holder {
    explicit Holder(Declare& declare) : variable(declare()) {}
    std::invoke_result_t<Declare> variable;
  };
  const auto held = std::make_shared<Holder>(declare);
  return {[=]() -> Integer { return held->variable; },
          [=](const Integer& v) { held->variable = v; }};
}

/// What the items may do with a tile in the current phase, if they are to be safe.
enum class Role : std::uint8_t { read, owned, atomic };

/// A group's own cells, 0 to `size` - 1, however they lie in a local or a global buffer.
struct Tile {
  int size = 0;
  std::function<Integer(const Position&)> read{};  // not for an `out` buffer
  std::function<void(const Position&, const Integer&)> write{};
  /// Writes cells 2 k and 2 k + 1 in one go.
  std::function<void(const Position&, const Integer&)> write_pair{};
  std::function<Integer(ir::AtomicOp, const Position&, const Integer&)> atomic{};
  /// Only where the last tile may be partial.
  std::function<Value<bool>(const Position&)> exists{};

  Role role = Role::read;
  std::function<Position()> own_cell{};  // in an `owned` tile; of a pair, if `in_pairs`
  bool in_pairs = false;
};

/// What the code at one point of a random kernel can name.
struct Scope {
  std::function<Item()> item{};                       // only inside a phase
  std::vector<std::function<Position()>> naturals{};  // never negative: sizes, ids and counters
  std::vector<std::function<Position()>> strides{};   // the group's powers of two, below its size
  std::vector<std::function<Integer()>> integers{};
  std::vector<std::function<Integer(const Position&)>> inputs{};  // they check their own bounds
  std::vector<Variable> variables{};                              // that may be assigned here
  std::vector<Variable> per_item{};
  std::vector<Tile> tiles{};
};

/// What all parts of the generator share.
struct Author {
  Dice& dice;
  Group& g;
  /// Statements of a phase on the buffers that are not split into tiles.
  std::vector<std::function<void(const Scope&)>> extras{};
  /// If set, the only atomic, and its result goes unused: then no order changes the output.
  std::optional<ir::AtomicOp> only_atomic{};

  Position position(const Scope& scope, int depth);
  Position within(const Scope& scope, int size, int depth);
  Integer integer(const Scope& scope, int depth);
  Value<bool> condition(const Scope& scope, int depth);
  Integer read(const Tile& tile, const Position& cell);

  void assign_roles(Scope& scope);
  void item_statements(Scope scope, int depth);
  void write(const Tile& tile, const Position& cell, const Integer& value);
  void atomic(Scope& scope, const Tile& tile);

  void group_statements(Scope scope, int depth);
  void phase(Scope scope, const std::function<void(const Scope&)>& body);
  void declare_local(Scope& scope);
  /// A branch or a loop, inside a phase or around phases.
  void control(const Scope& scope, const std::function<void(const Scope&)>& body);
};

}  // namespace evidence
