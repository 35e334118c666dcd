#pragma once

#include <map>
#include <memory>
#include <optional>

#include "verify/logic/examples.hpp"
#include "verify/logic/theory.hpp"

namespace phasecl::logic {

enum class Answer : std::uint8_t { impossible, possible, undecided };

/// z3's steps for one question. Steps, unlike time, do not depend on the machine's load.
enum class Budget : unsigned {
  none = 0,            // only a quick example can answer
  optional = 100'000,  // the answer only makes the code better
  full = 1'000'000,
};

class Translator;

/// Decides formulas: by their normal form, by enumeration, by an example, by algebra, or with z3.
/// It owns the thread's terms.
class Solver {
 public:
  Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Whether `formula` can hold. Only `impossible` is certain.
  Answer check(const Theory& theory, Term formula, Budget budget = Budget::full);

  bool proves(const Theory& theory, Term given, Term goal, Budget budget = Budget::full);

  /// A model in which each of `preferably_small` in turn is as near to zero as is cheap to find.
  std::optional<Model> find(const Theory& theory, Term formula, const Terms& preferably_small,
                            Budget budget);

 private:
  Translator& translator();
  bool is_ruled_out_by_algebra(Terms suspects, const Terms& conditions);
  Answer by_z3(const Terms& conditions, Budget budget);

  Pool pool_;
  std::unique_ptr<Translator> translator_;
  std::map<std::pair<Term, Budget>, Answer> answers_;
  int hard_questions_ = 0;
};

}  // namespace phasecl::logic
