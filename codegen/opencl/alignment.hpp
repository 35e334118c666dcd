#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>

#include "ir/kernel.hpp"

namespace phasecl::codegen::opencl {

/// Knows which powers of two divide an integer, at the statement that is being printed.
class Alignment {
 public:
  explicit Alignment(const ir::Kernel& kernel);

  /// A power of two, up to the most lanes of a vector, that divides `e`.
  std::int64_t factor(const ir::Expr& e) const;
  /// The same for the position of a read's first element in its array.
  std::int64_t offset_factor(const ir::Node& read) const;

  void learn(const ir::Declare& declare);
  void learn(const ir::For& loop);

  /// What conditions such as `n % 4 == 0` have told, by extent or variable.
  using Facts = std::map<std::tuple<ir::Op, ir::SymbolId, std::int64_t>, std::int64_t>;
  /// Takes a condition as true, and gives what to `restore` once it may no longer be.
  Facts assume(const ir::Expr& condition);
  void restore(Facts facts) { facts_ = std::move(facts); }

 private:
  void note_condition(const ir::Expr& condition);
  void note_factor(const ir::Expr& e, std::int64_t factor);

  const ir::Kernel& kernel_;
  std::set<ir::SymbolId> changed_;
  std::map<ir::SymbolId, std::int64_t> factors_;
  std::map<ir::SymbolId, Facts> conditions_;  // what each named condition tells, if true
  Facts facts_;
};

}  // namespace phasecl::codegen::opencl
