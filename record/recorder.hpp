#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <phasecl/language/record.hpp>

#include "ir/kernel.hpp"

namespace phasecl::detail {

// Past these, a kernel is refused at once.
inline constexpr int statement_limit = 100'000;
inline constexpr std::size_t nesting_limit = 64;
inline constexpr int expression_depth_limit = 256;
inline constexpr std::int64_t operation_limit = 2'000'000;

/// When and where an expression was written.
struct Birth {
  int time;           // how many statements had been started
  std::size_t depth;  // of the enclosing block
  Location where;
};
using Births = std::unordered_map<ir::Expr, Birth>;

/// The state of the kernel that this thread is recording.
class Recorder {
 public:
  enum class Role : std::uint8_t {
    value,
    place,     // an element or a part, as it was when written
    variable,  // read afresh at each use
    array,
  };

  explicit Recorder(ir::Kernel kernel);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  static Recorder& current();

  ir::Kernel kernel;
  std::map<ir::SymbolId, ir::Expr> top_level_lets;  // `launch` and `require` see through these
  std::map<ir::SymbolId, Location> copied_variables;

  Term add(ir::Expr e, int unnamed_atomics = 0, Role role = Role::value);
  Role role_of(Term term) { return entry(term).role; }
  ir::Expr value_of(Term term);
  ir::Expr part_of(Term term);  // a value or a place, whichever it is
  ir::Expr place_of(Term term);
  ir::SymbolId array_of(Term term) { return entry(term).expr->symbol; }

  /// The sum over the operands of one expression, which may hold one unnamed atomic.
  int unnamed_atomics(const std::vector<Term>& operands);

  /// A statement starts before those nested in it, and is then emitted after them.
  void start(Location where);
  void emit(ir::Stmt stmt);
  ir::Block record_block(const Body& body, const std::function<Term()>& argument, bool is_phase);

  bool in_phase() const { return scopes_.back().in_phase; }
  bool at_top_level() const { return scopes_.size() == 1; }
  Location mark(Location where);

  [[noreturn]] void refuse(const std::string& message);
  /// Gives the first misuse, with its file and line.
  const std::string& keep_misuse(const std::string& message);

  ir::Kernel finish();

 private:
  struct Entry {
    ir::Expr expr;
    Role role;
    std::size_t depth;
    int scope;
  };
  struct Scope {
    ir::Block block;
    int serial;
    bool in_phase;
  };
  struct Size {
    int depth = 1;
    std::int64_t nodes = 1;
  };

  const Entry& entry(Term term);
  Size size_of(const ir::Expr& e);

  Recorder* outer_;
  int serial_;
  std::vector<Entry> entries_;
  std::vector<Scope> scopes_;
  Births births_;
  std::unordered_map<ir::Expr, Size> sizes_;
  int scopes_opened_ = 0;
  int statements_ = 0;
  std::int64_t operations_ = 0;
  Location where_;
  std::string misuse_;
};

}  // namespace phasecl::detail
