#include "verify/summary/arguments.hpp"

#include <utility>

#include "ir/build.hpp"

namespace phasecl::verifier {

using namespace logic;
using ir::Op;

namespace {

constexpr std::size_t ceiling_limit = 6;

ir::Expr argument_for(const Summary& summary, Term term) {
  for (ir::SymbolId id = 0; id < summary.kernel.parameter_count; ++id) {
    const ParameterTerms& parameter = summary.parameters[id];
    for (int axis = 0; axis < std::ssize(parameter.extents); ++axis) {
      if (parameter.extents[axis] == term) return ir::extent(summary.kernel, id, axis);
    }
    const ir::Type& type = summary.kernel.symbols[id].type;
    if (parameter.leaves[0] == term && type.is_scalar() && ir::is_integer(type.scalar) &&
        term.is_unknown()) {
      return ir::cast(ir::Scalar::index, ir::read(summary.kernel, id));
    }
  }
  for (int d = 0; d < 3; ++d) {
    if (summary.group_counts[d] == term) return ir::launch_value(Op::group_count, d);
  }
  return nullptr;
}

ir::Expr constant_for(Int value) {
  return magnitude(value) < two_to(63) ? ir::index_constant(static_cast<std::int64_t>(value))
                                       : nullptr;
}

ir::Expr combined(Op op, const ir::Expr& a, const ir::Expr& b) {
  return a && b ? ir::binary(op, a, b) : nullptr;
}

class CeilingSearch {
 public:
  CeilingSearch(const Summary& summary, Term guard) : summary_(summary) {
    for (int d = 0; d < 3; ++d) guard = guard && below(summary.group[d], summary.group_counts[d]);
    for (const Term conjunct : conjuncts_of(guard)) {
      if (conjunct->kind == Kind::non_negative || conjunct->kind == Kind::is_zero) {
        slacks_.push_back(conjunct->operands[0]);
      }
      if (conjunct->kind == Kind::is_zero) slacks_.push_back(-conjunct->operands[0]);
    }
  }

  /// Takes out one factor that is no argument, in each way that there is, and goes on.
  void search(Term term) {
    if (found.size() >= ceiling_limit || --steps_left_ < 0) return;
    const auto open = newest_open_factor(term);
    if (!open) {
      if (std::find(found.begin(), found.end(), term) == found.end()) found.push_back(term);
      return;
    }
    const auto [factor, others, coefficient] = *open;
    for (const Term slack : slacks_) {
      for (const auto& [part, weight] : Linear(slack).parts) {
        if (part == factor && (weight < 0) == (coefficient > 0) && coefficient % weight == 0) {
          search(term + slack * others * magnitude(coefficient / weight));
        }
      }
    }
    const auto replace = [&, open](Term value) {
      search(term + (value - open->factor) * open->others * open->coefficient);
    };
    if (factor->kind == Kind::minimum && coefficient > 0) {
      for (const Term operand : factor->operands) replace(operand);
    }
    const Int end = coefficient > 0 ? factor->range.high : factor->range.low;
    if (magnitude(end) <= two_to(24)) replace(end);
  }

  Terms found;

 private:
  struct Open {
    Term factor;
    Term others;
    Int coefficient;
  };

  std::optional<Open> newest_open_factor(Term term) const {
    std::optional<Open> newest;
    for (const auto& [part, coefficient] : Linear(term).parts) {
      Terms factors = factors_of(part);
      for (Term& factor : factors) {
        if (expression_for(summary_, factor) || (newest && rank(factor) <= rank(newest->factor)))
          continue;
        const Term open = std::exchange(factor, 1);
        newest = {open, factors.size() == 1 ? 1 : rebuilt(part, factors), coefficient};
        factor = open;
      }
    }
    return newest;
  }

  /// Trips and data go before ids, whose bounds they often use.
  static int rank(Term factor) {
    return factor.is_unknown() ? factor->function : (1 << 28) + factor->serial;
  }

  const Summary& summary_;
  Terms slacks_;
  int steps_left_ = 200;
};

}  // namespace

ir::Expr expression_for(const Summary& summary, Term term) {
  if (term.value()) return constant_for(term->constant);
  if (ir::Expr argument = argument_for(summary, term)) return argument;
  const auto operand = [&](std::size_t k) { return expression_for(summary, term->operands[k]); };
  switch (term->kind) {
    case Kind::sum: {
      ir::Expr sum = ir::index_constant(0);
      for (const bool adds : {true, false}) {
        for (std::size_t k = 0; k < term->operands.size(); ++k) {
          if ((term->factors[k] > 0) != adds) continue;
          const ir::Expr part =
              combined(Op::multiply, operand(k), constant_for(magnitude(term->factors[k])));
          sum = combined(adds ? Op::add : Op::subtract, sum, part);
        }
      }
      return combined(term->constant > 0 ? Op::add : Op::subtract, sum,
                      constant_for(magnitude(term->constant)));
    }
    case Kind::product: {
      ir::Expr product = operand(0);
      for (std::size_t k = 1; k < term->operands.size(); ++k)
        product = combined(Op::multiply, product, operand(k));
      return product;
    }
    case Kind::quotient:
      if (term->operands[0]->range.low < 0 || term->operands[1]->range.low < 1) return nullptr;
      return combined(Op::divide, operand(0), operand(1));
    case Kind::minimum: return combined(Op::min, operand(0), operand(1));
    default: return nullptr;
  }
}

Terms ceilings_of(const Summary& summary, Term term, Term guard) {
  CeilingSearch search(summary, guard);
  search.search(term);
  return search.found;
}

}  // namespace phasecl::verifier
