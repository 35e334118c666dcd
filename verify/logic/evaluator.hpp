#pragma once

#include <span>
#include <unordered_map>

#include "verify/logic/term.hpp"

namespace phasecl::logic {

/// The value of a term that depends on something that was given no value.
inline constexpr Int undetermined = infinity + 1;

/// What an operation other than a sum, a choice or a connective gives on these values.
Int evaluate(const Node& node, std::span<const Int> operands);

/// Works out terms again and again, for changing values of some unknowns or applications.
class Evaluator {
 public:
  /// The inputs take the first slots, and start at their lowest values.
  explicit Evaluator(const Terms& inputs);

  /// Where `run` leaves the term's value from now on.
  std::size_t slot_of(Term term);
  void run();

  std::vector<Int> values;

 private:
  struct Step {
    const Node* node;
    std::size_t slot;
    std::vector<std::size_t> operands;
  };

  Int result_of(const Step& step) const;

  std::unordered_map<const Node*, std::size_t> slots_;
  std::vector<Step> steps_;  // each after those of its operands
  std::uint64_t unknown_bits_ = 0;
  bool has_functions_ = false;
};

}  // namespace phasecl::logic
