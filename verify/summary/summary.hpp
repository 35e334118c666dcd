#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include <phasecl/report.hpp>

#include "ir/kernel.hpp"
#include "verify/logic/solver.hpp"

// What one item of one group does, in terms of its ids, the arguments, its loops' trip numbers and
// the data that it reads. Each access stands once, however often it runs.
namespace phasecl::verifier {

using logic::Int;
using logic::Range;
using logic::Term;
using logic::Terms;

struct Loop {
  Term trip;  // 0, 1, ...
  bool in_phase;
  Term first_runs = 1;  // the body runs at least once
  Term is_last = 1;     // may hold of `trip`, and does hold of the last one
};

/// A loop, as seen from an access inside it.
struct Enclosing {
  const ir::Stmt* loop;
  Term trip;
  Term surely;  // with `Path::branches`, this trip does come
};

/// How control gets to a place.
struct Path {
  Term guard = 1;     // holds whenever it does
  Term branches = 1;  // the conditions of its branches and counted loops alone
  std::vector<Enclosing> loops{};
};

struct Span {
  Term start;
  int length = 1;
  bool operator==(const Span&) const = default;
};

/// An access to a local or global buffer.
struct Access {
  ir::SymbolId symbol;
  ir::Expr place;
  const ir::Stmt* stmt;
  const ir::Stmt* step;  // its phase, or its statement between phases
  Path path;
  std::vector<Span> spans;  // one for each axis, then one over the element's leaves
  bool writes = false;
  const ir::Atomic* atomic = nullptr;
  Terms value{};  // what it writes, or an atomic's operands
  Term result{};  // of an atomic
};

/// What must hold for one operation to be free of faults.
struct Obligation {
  enum class Cause : std::uint8_t {
    subscript,
    lane,
    zero_divisor,
    lowest_by_minus_one,
    value,  // an Index fits
    shift_count,
    step,     // a loop moves forward
    counter,  // a loop's last step fits
  };
  Cause cause;
  ir::Expr node;
  const ir::Stmt* stmt;
  Path path;
  Term goal;
  Terms subjects{};  // for a subscript: the last one touched, and the axis's extent
  bool writes = false;
};

/// One evaluation of a comparison.
struct Test {
  const ir::Node* node;
  Term guard;
  Term holds;
};

/// The unknowns that stand for one parameter.
struct ParameterTerms {
  Terms extents;
  Terms leaves;  // an argument's, or the functions from subscripts to a buffer's first contents
};

struct Summary {
  const ir::Kernel& kernel;
  logic::Solver& solver;
  logic::Theory theory{};

  std::vector<ParameterTerms> parameters{};
  std::array<Term, 3> item{};
  std::array<Term, 3> group{};
  std::array<Term, 3> group_counts{};
  Term flat_item{};
  std::map<int, ir::Scalar> float_orders{};  // the functions that give a float's rank among floats

  std::deque<Access> accesses{};  // in program order
  std::vector<Obligation> obligations{};
  std::vector<Test> tests{};
  std::map<const ir::Node*, bool> may_wrap{};  // for each integer operator and cast that runs
  std::map<const ir::Stmt*, Loop> loops{};
  std::map<const ir::Stmt*, Term> conditions{};  // of each branch
  std::map<ir::SymbolId, std::size_t> loops_around_declaration{};

  Term extent(ir::SymbolId array, int axis) const {
    const ir::Symbol& symbol = kernel.symbols[array];
    return symbol.storage == ir::Storage::global ? parameters[array].extents[axis]
                                                 : symbol.extents[axis];
  }

  bool proves(Term given, Term goal, logic::Budget budget = logic::Budget::full) const {
    return solver.proves(theory, given, goal, budget);
  }
};

enum class Launches : std::uint8_t {
  all,
  small,  // sizes are at most `small_size_limit`, and an Index must fit 32 bits
};

/// Throws `UsageError` if the requirements can never hold. The summary points into `kernel`.
Summary summarise(const ir::Kernel& kernel, logic::Solver& solver,
                  Launches launches = Launches::all);

/// How many items of a group may pass `guard`, and the last of them.
struct Passing {
  Int count = 0;
  std::array<Int, 3> item{};
};
Passing items_passing(const Summary& summary, Term guard);

}  // namespace phasecl::verifier
