#include "record/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include <phasecl/error.hpp>

#include "ir/walk.hpp"
#include "record/freeze.hpp"

namespace phasecl::detail {
namespace {

thread_local Recorder* active_recorder = nullptr;
std::atomic<int> recordings_started = 0;

/// The symbols that something other than their own assignments reads.
std::set<ir::SymbolId> used_symbols(const ir::Block& body) {
  std::set<ir::SymbolId> used;
  ir::for_each_stmt(body, [&](const ir::Stmt& stmt) {
    const ir::SymbolId changed = ir::changed_by(stmt);
    for (const ir::Expr& e : ir::expressions_of(stmt)) {
      ir::for_each_node(e, [&](const ir::Expr& node) {
        if (node->symbol != changed) used.insert(node->symbol);
      });
    }
  });
  return used;
}

}  // namespace

Recorder::Recorder(ir::Kernel kernel)
    : kernel(std::move(kernel)),
      outer_(std::exchange(active_recorder, this)),
      serial_(++recordings_started),
      scopes_{{{}, 0, false}},
      where_(this->kernel.where) {}

Recorder::~Recorder() { active_recorder = outer_; }

Recorder& Recorder::current() {
  if (active_recorder == nullptr) {
    throw UsageError("device values and handles exist only inside a kernel's body");
  }
  return *active_recorder;
}

const std::string& Recorder::keep_misuse(const std::string& message) {
  if (misuse_.empty()) {
    misuse_ = fmt::format("{}:{}: error: in kernel '{}': {}", where_.file, where_.line, kernel.name,
                          message);
  }
  return misuse_;
}

void Recorder::refuse(const std::string& message) { throw UsageError(keep_misuse(message)); }

Location Recorder::mark(Location where) {
  if (where.line != 0) where_ = where;
  return where_;
}

Recorder::Size Recorder::size_of(const ir::Expr& e) {
  if (const auto known = sizes_.find(e); known != sizes_.end()) return known->second;
  Size size;
  for (const ir::Expr& operand : e->operands) {
    const Size part = size_of(operand);
    size = {std::max(size.depth, part.depth + 1), size.nodes + part.nodes};
  }
  if (size.depth > expression_depth_limit || size.nodes > operation_limit) {
    refuse(
        fmt::format("an expression may be {} operations deep and {} large: name its parts with let",
                    expression_depth_limit, operation_limit));
  }
  return sizes_[e] = size;
}

Term Recorder::add(ir::Expr e, int unnamed_atomics, Role role) {
  size_of(e);
  const std::size_t depth = e->op == ir::Op::constant ? 0 : scopes_.size() - 1;
  births_.try_emplace(e, Birth{statements_, depth, where_});
  entries_.push_back({std::move(e), role, depth, scopes_[depth].serial});
  return {serial_, static_cast<int>(entries_.size()) - 1, unnamed_atomics};
}

const Recorder::Entry& Recorder::entry(Term term) {
  if (term.recording != serial_) refuse("this handle belongs to another kernel");
  const Entry& found = entries_[term.entry];
  if (found.depth >= scopes_.size() || scopes_[found.depth].serial != found.scope) {
    refuse(
        "a handle is used outside its scope, the phase, branch or loop that made it: keep the "
        "value in a g.per_item or a var declared further out");
  }
  return found;
}

ir::Expr Recorder::part_of(Term term) {
  const Entry& found = entry(term);
  if (found.role != Role::variable) return found.expr;
  const ir::Symbol& symbol = kernel.symbols[found.expr->symbol];
  if (symbol.storage == ir::Storage::per_item && !in_phase()) {
    refuse(fmt::format("'{}' has a value for each item: use it inside a phase", symbol.name));
  }
  return entries_[add(ir::make(*found.expr)).entry].expr;
}

ir::Expr Recorder::value_of(Term term) {
  ir::Expr e = part_of(term);
  const ir::Node& root = *ir::root_of(e);
  if (ir::is_read(root) && kernel.symbols[root.symbol].mode == ir::Mode::out) {
    refuse(fmt::format("'{}' is an out buffer and cannot be read: declare it inout",
                       kernel.symbols[root.symbol].name));
  }
  return e;
}

ir::Expr Recorder::place_of(Term term) {
  if (role_of(term) == Role::value) {
    refuse("this is a copy, and changing it would change nothing: pass the variable by reference");
  }
  ir::Expr place = part_of(term);
  const ir::Symbol& symbol = kernel.symbols[ir::root_of(place)->symbol];
  if (symbol.is_shared() && !in_phase()) {
    refuse(
        fmt::format("'{}' is written outside a phase: put this in g.phase or g.once", symbol.name));
  }
  if (symbol.storage == ir::Storage::group && in_phase()) {
    refuse(
        "a variable declared between phases belongs to the group, and a phase can only read it: "
        "use g.per_item, or declare the var inside the phase");
  }
  return place;
}

int Recorder::unnamed_atomics(const std::vector<Term>& operands) {
  int count = 0;
  for (const Term operand : operands) count += operand.unnamed_atomics;
  if (count > 1) {
    refuse(
        "two atomics in one expression would run in no fixed order: name each result first, as in "
        "auto old = atomic_add(...)");
  }
  return count;
}

void Recorder::start(Location where) {
  mark(where);
  if (++statements_ > statement_limit) {
    refuse(fmt::format("a kernel may have {} statements: write loop for a long host for",
                       statement_limit));
  }
}

void Recorder::emit(ir::Stmt stmt) {
  for (const ir::Expr* e : ir::expressions_of(stmt)) operations_ += size_of(*e).nodes;
  if (operations_ > operation_limit) {
    refuse(fmt::format("a kernel may have {} operations: name shared parts with let",
                       operation_limit));
  }
  scopes_.back().block.push_back(std::move(stmt));
}

ir::Block Recorder::record_block(const Body& body, const std::function<Term()>& argument,
                                 bool is_phase) {
  if (scopes_.size() > nesting_limit) {
    refuse(fmt::format("branches and loops may nest {} deep", nesting_limit));
  }
  scopes_.push_back({{}, ++scopes_opened_, is_phase || in_phase()});
  body(argument ? argument() : Term{});
  ir::Block block = std::move(scopes_.back().block);
  scopes_.pop_back();
  return block;
}

ir::Kernel Recorder::finish() {
  mark(kernel.where);
  if (!misuse_.empty() || !at_top_level()) refuse("an exception left a body half recorded");
  if (!kernel.groups[0]) refuse("it has no launch: start with g.launch(groups(...), items(...))");
  kernel.body = std::move(scopes_.back().block);
  freeze_stale_reads(kernel, births_);

  const std::set<ir::SymbolId> used = used_symbols(kernel.body);
  for (const ir::SymbolId changed : ir::changed_in(kernel.body)) {
    if (!copied_variables.contains(changed) || used.contains(changed)) continue;
    mark(copied_variables[changed]);
    refuse("this copy of a variable is changed and never used: pass the variable as Var<T>&");
  }
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
    auto* atomic = stmt.as<ir::Atomic>();
    if (atomic != nullptr && !used.contains(atomic->result)) atomic->result = -1;
  });
  return std::move(kernel);
}

void mark(Location where) { Recorder::current().mark(where); }

}  // namespace phasecl::detail
