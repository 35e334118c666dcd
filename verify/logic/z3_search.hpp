#pragma once

#include <z3++.h>

#include <unordered_map>

#include "verify/logic/solver.hpp"

namespace phasecl::logic {

/// Terms as linear arithmetic with uninterpreted functions.
class Translator {
 public:
  z3::context context;
  std::int64_t steps_counted = 0;  // z3 counts for the whole context

  z3::expr number(Term term);
  z3::expr truth(Term condition);

 private:
  z3::expr translated(Term term);
  z3::expr named(Term term);

  std::unordered_map<const Node*, z3::expr> translations_;
};

/// z3's two solvers for linear arithmetic, by its numbers for them. The older is several times
/// quicker on these small questions; the newer settles some on which the older wanders.
enum class Arithmetic : unsigned { older = 2, newer = 6 };

/// Whether a search gets the lemmas that relate each product to each other.
enum class Products : std::uint8_t { unrelated, related };

/// One formula in a z3 solver, with the lemmas that its nonlinear parts need.
class Search {
 public:
  Search(Translator& z3, const Terms& conditions, Budget budget, Arithmetic arithmetic,
         Products products = Products::related);

  /// Looks for a model in which `extra` holds too and the nonlinear parts have their true values.
  /// If there are too many cases to try, it gives `possible` with a model that is not exact.
  Answer run(Term extra = 1, int rounds = 200);

  bool is_exact() const { return is_exact_; }
  const Terms& subterms() const { return subterms_; }

  Int value_of(Term term);
  Model model();

 private:
  void add(const Terms& conditions);
  z3::check_result check(Term extra);

  Translator& z3_;
  z3::solver solver_;
  std::optional<z3::model> model_;
  Seen seen_;
  Terms subterms_;
  std::int64_t steps_left_;
  bool is_exact_ = false;
};

}  // namespace phasecl::logic
