// The unknowns of a launch, and what the launcher checks of them.
#include <fmt/core.h>

#include <phasecl/error.hpp>

#include "verify/summary/executor.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

/// Narrows the unknowns' ranges by those conjuncts that are linear in them.
std::map<int, Range> ranges_required(Term requirements) {
  std::map<int, Range> ranges;
  const auto range_now = [&](Term part) {
    return part.is_unknown() ? ranges.try_emplace(part->function, part->range).first->second
                             : part->range;
  };
  const auto narrow = [&](const Linear& slack) {
    for (const auto& [unknown, factor] : slack.parts) {
      Range rest{slack.constant, slack.constant};
      for (const auto& [other, other_factor] : slack.parts) {
        if (other != unknown) rest = rest + range_now(other) * Range{other_factor, other_factor};
      }
      if (!unknown.is_unknown() || rest.high >= infinity) continue;
      const Int bound = floor_div(rest.high, magnitude(factor));
      const Range range =
          meet(range_now(unknown), factor > 0 ? Range{.low = -bound} : Range{.high = bound});
      if (range.low <= range.high) ranges[unknown->function] = range;
    }
  };
  for (int round = 0; round < 3; ++round) {
    for (const Term conjunct : conjuncts_of(requirements)) {
      if (!compares_with_zero(conjunct)) continue;
      narrow(Linear(conjunct->operands[0]));
      if (conjunct->kind == Kind::is_zero) narrow(Linear(-conjunct->operands[0]));
    }
  }
  return ranges;
}

}  // namespace

Executor::Executor(Summary& summary, Launches launches)
    : summary_(summary),
      kernel_(summary.kernel),
      theory_(summary.theory),
      size_limit_(launches == Launches::small ? small_size_limit : size_limit),
      // Without the lowest int, a 32-bit `% -1` is safe too.
      index_range_(launches == Launches::small ? Range{1 - two_to(31), two_to(31) - 1}
                                               : range_of(ir::Scalar::index)),
      floats_(summary),
      steering_(steering_variables(kernel_)) {}

void Executor::run_kernel() {
  start_launch();
  run(kernel_.body);
  bound_arrays();
}

void Executor::declare_parameters(const std::map<int, Range>& narrowed) {
  theory_ = {};
  floats_.reset();
  summary_.parameters.clear();
  subscript_parameters_ = {theory_.fresh({}), theory_.fresh({}), theory_.fresh({}),
                           theory_.fresh({})};
  const auto argument = [&](Range range) {
    const Term unknown = theory_.fresh(range);
    const auto known = narrowed.find(unknown->function);
    return known == narrowed.end() ? unknown : apply(unknown->function, known->second);
  };
  for (ir::SymbolId id = 0; id < kernel_.parameter_count; ++id) {
    const ir::Symbol& symbol = kernel_.symbols[id];
    ParameterTerms& terms = summary_.parameters.emplace_back();
    Term size = 1;
    for (int axis = 0; axis < symbol.rank; ++axis) {
      size = size * terms.extents.emplace_back(argument({0, size_limit_}));
    }
    theory_.assume_limit(at_most(size, size_limit_));
    const Terms subscripts(subscript_parameters_.begin(),
                           subscript_parameters_.begin() + symbol.rank);
    for (const ir::Leaf leaf : ir::leaves_of(symbol.type)) {
      const Range range = ir::is_index(leaf.scalar) ? Range{0, size_limit_} : range_of(leaf.scalar);
      terms.leaves.push_back(symbol.rank == 0 ? argument(range) : theory_.fresh(range, subscripts));
    }
    if (symbol.rank == 0) {
      state_.variables[id] = terms.leaves;
    } else {
      state_.arrays[id] = {terms.leaves};
    }
  }
  for (int d = 0; d < 3; ++d) summary_.group_counts[d] = scalar(kernel_.groups[d]);
}

Term Executor::requirements() {
  Terms conditions;
  for (const ir::Requirement& requirement : kernel_.requirements) {
    conditions.push_back(scalar(requirement.condition));
  }
  return all(conditions);
}

void Executor::start_launch() {
  // The launcher works these out exactly, or refuses: they have no faults.
  is_recording_ = false;
  declare_parameters({});
  declare_parameters(ranges_required(requirements()));
  const Term required = requirements();
  is_recording_ = true;

  const bool is_for_all = size_limit_ == size_limit;
  if (is_for_all &&
      summary_.solver.check(theory_, required, Budget::optional) == Answer::impossible) {
    const Location where = kernel_.requirements.back().where;
    throw UsageError(
        fmt::format("{}:{}: error: in kernel '{}': its requirements can never hold together, so no "
                    "launch would "
                    "be allowed (sizes and Index arguments lie between 0 and 2^40)",
                    where.file, where.line, kernel_.name));
  }
  theory_.assume(required);

  const Int most_groups = size_limit_ / kernel_.group_size();
  Term groups = 1;
  for (int d = 2; d >= 0; --d) {
    const Term count = summary_.group_counts[d];
    groups = groups * count;
    theory_.assume(within(count, {1, most_groups}));
    summary_.group[d] = theory_.fresh({0, std::clamp<Int>(count->range.high, 1, most_groups) - 1});
    theory_.state(summary_.group[d], below(summary_.group[d], count));
    summary_.item[d] = theory_.fresh({0, kernel_.items[d] - 1});
    summary_.flat_item = summary_.flat_item * kernel_.items[d] + summary_.item[d];
    // Once a group runs, the count has these bounds; a name for it carries them into products.
    if (count.value() || Range{1, most_groups}.contains(count->range)) continue;
    summary_.group_counts[d] = theory_.fresh({1, summary_.group[d]->range.high + 1});
    theory_.assume(equal(summary_.group_counts[d], count));
  }
  theory_.assume_limit(at_most(groups, most_groups));
}

}  // namespace phasecl::verifier
