#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include <phasecl/ir/expr.hpp>
#include <phasecl/ir/operation.hpp>
#include <phasecl/ir/symbol.hpp>
#include <phasecl/target.hpp>

// A kernel as plain data. Between phases, memory that the kernel writes is read only by a `Declare`
// or an `Assign` of a group variable: never by a condition or a loop's bounds.
namespace phasecl::ir {

struct Stmt;
using Block = std::vector<Stmt>;

/// Starts a symbol's life, which lasts to the end of the block. `initial` is null for a local
/// buffer. A per-item array gets it in every element; it may use item ids only inside a phase.
struct Declare {
  SymbolId symbol;
  Expr initial;
};

struct Assign {
  Expr place;
  Expr value;
};

struct Atomic {
  AtomicOp op;
  Expr place;
  std::vector<Expr> operands;  // none for load; (expected, value) for compare_exchange
  SymbolId result = -1;        // declared here as the old value; -1 if nothing reads it
};

struct If {
  Expr condition;
  Block then;
  Block otherwise;
};

/// The bounds are Index, all three set, and the body changes nothing that they read.
struct For {
  SymbolId counter;
  Steps steps;
  Expr begin;
  Expr end;
  Expr step;
  Block body;
  bool independent = false;  // in the loop form: each trip is an item, so they may run side by side
};

/// `for (;;) { header; if (!condition) break; body }`
struct While {
  Block header;
  Expr condition;
  Block body;
};

struct Phase {
  Block body;
};

/// Stands between phases. Every item evaluates the operands, which read no buffer, and then gets
/// its `result`, a per-item place.
struct Primitive {
  PrimitiveOp op;
  Expr result;
  std::vector<Expr> operands;
};

/// Stands between phases and does nothing. The prover trusts it and the interpreter checks it.
/// Its first two operands read variables, of each item or of the group.
struct Contract {
  ContractKind kind;
  std::vector<Expr> operands;
};

struct Barrier {
  bool local = false;
  bool global = false;
  bool subgroup_only = false;  // it need only order items of one NVIDIA sub-group
  std::string reason{};
};

struct Stmt {
  std::variant<Declare, Assign, Atomic, If, For, While, Phase, Primitive, Contract, Barrier> node;
  Location where{};

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&node);
  }
};

/// A condition on the arguments: it may read arguments, extents and group counts.
struct Requirement {
  Expr condition;
  Location where{};
};

struct Kernel {
  std::string name;
  Location where{};
  std::vector<Symbol> symbols;  // the parameters come first; passes may leave unused ones
  int parameter_count = 0;
  std::array<Expr, 3> groups;  // Index expressions of the arguments
  std::array<int, 3> items{1, 1, 1};
  std::vector<Requirement> requirements;
  std::size_t local_budget = std::size_t{32} << 10;  // bytes that the passes may plan with
  std::int64_t crowded_items = 1 << 22;  // a launch of so many fills a GPU many times over
  Block body;

  // Only the loop form sets these.
  int groups_per_work_group = 1;    // along x
  std::vector<SymbolId> off_stack;  // local buffers that lie in the launch's scratch memory

  int group_size() const { return items[0] * items[1] * items[2]; }

  SymbolId add(Symbol symbol) {
    symbols.push_back(std::move(symbol));
    return static_cast<SymbolId>(symbols.size()) - 1;
  }
};

}  // namespace phasecl::ir
