#pragma once

#include <map>
#include <set>
#include <vector>

#include "verify/summary/floats.hpp"
#include "verify/summary/summary.hpp"

namespace phasecl::verifier {

/// What an array holds: a function of the subscripts for each leaf, under the stores since.
struct Contents {
  struct Store {
    Term guard;
    Terms address;  // the subscripts, then the leaf
    Term value;
  };
  Terms base;
  std::vector<Store> stores{};
  bool is_blank = false;  // nothing has been written yet
};

/// A place with its subscripts worked out.
struct Address {
  ir::Expr place;
  ir::SymbolId symbol;
  std::vector<Span> spans;
};

/// Runs a kernel on terms, for one item that stands for all. A value is a term for each leaf, and
/// may rely on the path on which it was worked out.
class Executor {
 public:
  Executor(Summary& summary, Launches launches);
  void run_kernel();

 private:
  friend class LoopExecutor;

  struct State {
    std::map<ir::SymbolId, Terms> variables;
    std::map<ir::SymbolId, Contents> arrays;
  };

  // launch.cpp
  void start_launch();
  Term requirements();
  void declare_parameters(const std::map<int, Range>& narrowed);

  // statements.cpp
  void run(const ir::Block& block);
  void run(const ir::Declare& declare);
  void run(const ir::Assign& assign);
  void run(const ir::Atomic& atomic);
  void run(const ir::If& branch);
  void run(const ir::For& loop);
  void run(const ir::While& loop);
  void run(const ir::Phase& phase);
  void run(const ir::Primitive& primitive);
  void run(const ir::Contract& contract);
  void run(const ir::Barrier&) {}

  // expressions.cpp
  Terms value(const ir::Expr& e);
  Term scalar(const ir::Expr& e) { return value(e)[0]; }
  Terms value_if(Term condition, const ir::Expr& e);
  Terms unchecked_value(const ir::Expr& e);
  Term operate(const ir::Expr& e, const Terms& operands);
  Address address_of(const ir::Expr& place, bool writes);
  Span part_of(const ir::Expr& part);

  // integers.cpp
  Term integer_operation(const ir::Expr& e, Term a, Term b);
  Term divide(const ir::Expr& e, Term a, Term b);
  Term integer_call(const ir::Node& node, const Terms& operands);
  Term wrapped(Term a, ir::Scalar type) const;
  Terms reinterpreted(const ir::Node& node, const Terms& leaves) const;

  // memory.cpp
  Terms load(const Address& address);
  void store(const Address& address, const Terms& value);
  Term read_cell(const Contents& contents, const Terms& address) const;
  Access* note_access(const Address& address);
  void note_stored(ir::SymbolId array, Range values);
  void note_stored(ir::SymbolId array, Term value, int depth = 4);
  void forget(ir::SymbolId array, bool per_item);
  void publish(ir::SymbolId buffer, const Contents& before, std::size_t first_access);
  void bound_counters(const std::vector<const Access*>& writes, const Contents& before);
  void bound_arrays();

  /// Something that may differ between groups and trips, and between items if `per_item`.
  Term fresh(Range range, bool per_item, const Terms& more = {});
  Terms fresh(const ir::Type& type, bool per_item);
  bool is_per_item(ir::SymbolId symbol) const;
  Range range_here(Term term) const { return logic::range_given(term, path_.guard); }
  void enter(Term condition);
  void oblige(Obligation::Cause cause, const ir::Expr& node, Term goal);

  Summary& summary_;
  const ir::Kernel& kernel_;
  logic::Theory& theory_;
  Int size_limit_;
  Range index_range_;
  Floats floats_;
  Terms subscript_parameters_;
  std::set<ir::SymbolId> steering_;

  State state_;
  Path path_;
  const ir::Stmt* stmt_ = nullptr;
  const ir::Stmt* step_ = nullptr;
  bool in_phase_ = false;
  bool is_recording_ = true;  // not while trying out a loop's body or the requirements

  // For `bound_arrays`.
  std::multimap<ir::SymbolId, Terms> array_functions_;
  std::map<ir::SymbolId, Range> stored_values_;
};

/// The leaf at a position that may be known only on the device.
Term leaf_at(const Terms& leaves, Term position);

/// The variables whose values can reach a subscript, a divisor, a loop's bounds or an Index.
std::set<ir::SymbolId> steering_variables(const ir::Kernel& kernel);

}  // namespace phasecl::verifier
