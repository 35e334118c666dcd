#pragma once

#include <cstdint>
#include <vector>

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// An Index expression as a constant plus multiples of its other parts.
struct Linear {
  struct Term {
    ir::Expr part;
    std::int64_t factor;
  };
  std::vector<Term> terms;
  std::int64_t constant = 0;

  Linear(std::int64_t constant = 0) : constant(constant) {}
  explicit Linear(const ir::Expr& e);

  bool is_constant() const { return terms.empty(); }
  std::int64_t factor_of(ir::SymbolId variable) const;
  Linear without(ir::SymbolId variable) const;
  ir::Expr expression() const;

  void add(const Term& term);
};

Linear operator+(Linear a, const Linear& b);
Linear operator-(Linear a, const Linear& b);
Linear operator*(const Linear& a, std::int64_t factor);

}  // namespace phasecl::codegen
