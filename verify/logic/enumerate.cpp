#include "verify/logic/enumerate.hpp"

#include <unordered_map>

namespace phasecl::logic {
namespace {

constexpr Int small_unknown_limit = 4096;

Int bounded(Int value) { return magnitude(value) >= infinity ? undetermined : value; }

Int quick_floor_div(Int a, Int b) {
  // 128-bit division is a slow library call.
  if (((a | b) >> 63) == 0) return static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b);
  return floor_div(a, b);
}

/// The terms in an order in which each can be worked out from those before it.
class Program {
 public:
  explicit Program(const Terms& unknowns) {
    for (const Term unknown : unknowns) {
      slots_.emplace(&*unknown, values.size());
      values.push_back(unknown->range.low);
      unknown_bits_ |= unknown->unknown_bits;
    }
  }

  std::size_t slot_of(Term term) {
    if (const auto known = slots_.find(&*term); known != slots_.end()) return known->second;
    Step step{&*term, 0, {}};
    if (term->kind != Kind::apply && (term->unknown_bits & unknown_bits_) != 0) {
      for (const Term operand : term->operands) step.operands.push_back(slot_of(operand));
    }
    step.slot = values.size();
    values.push_back(term.value().value_or(undetermined));
    slots_.emplace(&*term, step.slot);
    if (!step.operands.empty()) steps_.push_back(step);
    return step.slot;
  }

  void run() {
    for (const Step& step : steps_) values[step.slot] = result_of(step);
  }

  std::vector<Int> values;

 private:
  struct Step {
    const Node* node;
    std::size_t slot;
    std::vector<std::size_t> operands;
  };

  Int result_of(const Step& step) const {
    const Node& node = *step.node;
    const Int* value = values.data();
    const std::size_t* operand = step.operands.data();
    const std::size_t count = step.operands.size();
    if (node.kind == Kind::choice) {
      const Int condition = value[operand[0]];
      return condition == undetermined ? undetermined : value[operand[condition != 0 ? 1 : 2]];
    }
    if (node.kind == Kind::all || node.kind == Kind::any) {
      const Int neutral = node.kind == Kind::all ? 1 : 0;
      Int result = neutral;
      for (std::size_t k = 0; k < count; ++k) {
        if (value[operand[k]] == 1 - neutral) return 1 - neutral;
        if (value[operand[k]] == undetermined) result = undetermined;
      }
      return result;
    }
    Int result = node.constant;
    Int given[degree_limit];
    for (std::size_t k = 0; k < count; ++k) {
      const Int next = value[operand[k]];
      if (next == undetermined) return undetermined;
      if (node.kind != Kind::sum) {
        given[k] = next;
        continue;
      }
      const Int part = saturating_product(next, node.factors[k]);
      if (bounded(part) == undetermined || bounded(result += part) == undetermined) {
        return undetermined;
      }
    }
    return node.kind == Kind::sum ? result : evaluate(node, {given, count});
  }

  std::unordered_map<const Node*, std::size_t> slots_;
  std::vector<Step> steps_;
  std::uint64_t unknown_bits_ = 0;
};

bool all_subterms(const Terms& terms, const std::function<bool(Term)>& test) {
  bool passes = true;
  Seen seen;
  for (const Term term : terms) {
    for_each_subterm(term, seen, [&](Term part) { passes = passes && test(part); });
  }
  return passes;
}

}  // namespace

Int evaluate(const Node& node, std::span<const Int> operands) {
  const Int a = operands.front();
  const Int b = operands.back();
  switch (node.kind) {
    case Kind::product: {
      Int product = 1;
      for (const Int factor : operands) product = saturating_product(product, factor);
      return bounded(product);
    }
    case Kind::quotient: return b < 1 ? undetermined : quick_floor_div(a, b);
    case Kind::residue: return b < 1 ? undetermined : a - b * quick_floor_div(a - node.constant, b);
    case Kind::power: return two_to(static_cast<int>(std::clamp<Int>(a, 0, 64)));
    case Kind::bit_and: return a & b;
    case Kind::bit_or: return a | b;
    case Kind::bit_xor: return a ^ b;
    case Kind::minimum: return std::min(a, b);
    case Kind::non_negative: return a >= 0 ? 1 : 0;
    case Kind::is_zero:
    case Kind::negation: return a == 0 ? 1 : 0;
    default: return undetermined;
  }
}

Terms small_unknowns(const Terms& terms) {
  // An unknown that only a function sees changes nothing that can be worked out.
  Terms unknowns;
  Seen seen;
  const std::function<void(Term)> collect = [&](Term term) {
    if (!seen.insert(&*term).second) return;
    if (term.is_unknown() && term->range.size() <= small_unknown_limit) unknowns.push_back(term);
    if (term->kind != Kind::apply)
      std::for_each(term->operands.begin(), term->operands.end(), collect);
  };
  std::for_each(terms.begin(), terms.end(), collect);
  std::sort(unknowns.begin(), unknowns.end());
  return unknowns;
}

Int combinations(const Terms& unknowns) {
  Int count = 1;
  for (const Term unknown : unknowns) count = saturating_product(count, unknown->range.size());
  return count;
}

bool determined_by(Term term, const Terms& unknowns) {
  return !term->has_functions && all_subterms({term}, [&](Term part) {
    return part->kind != Kind::apply ||
           std::find(unknowns.begin(), unknowns.end(), part) != unknowns.end();
  });
}

bool are_linear(const Terms& terms) {
  return all_subterms(
      terms, [](Term part) { return part->kind < Kind::product || part->kind > Kind::bit_xor; });
}

void enumerate(const Terms& unknowns, const Terms& terms, const RowVisitor& visit) {
  Program program(unknowns);
  std::vector<std::size_t> slots;
  for (const Term term : terms) slots.push_back(program.slot_of(term));
  std::vector<Int> row(terms.size());
  for (;;) {
    program.run();
    for (std::size_t k = 0; k < slots.size(); ++k) row[k] = program.values[slots[k]];
    if (!visit({program.values.data(), unknowns.size()}, row)) return;
    std::size_t digit = 0;
    for (; digit < unknowns.size() && program.values[digit] == unknowns[digit]->range.high;
         ++digit) {
      program.values[digit] = unknowns[digit]->range.low;
    }
    if (digit == unknowns.size()) return;
    ++program.values[digit];
  }
}

Term as_linear(Term term) {
  const Terms unknowns = small_unknowns({term});
  if (are_linear({term}) || combinations(unknowns) > small_unknown_limit ||
      !determined_by(term, unknowns))
    return term;
  // Each unknown first moves while all others are at their lowest, which shows its slope.
  Int origin = undetermined;
  std::vector<Int> slopes;
  bool fits = true;
  enumerate(unknowns, {term}, [&](auto at, auto value) {
    if (origin == undetermined) origin = value[0];
    Int expected = origin;
    for (std::size_t k = 0; k < unknowns.size() && magnitude(value[0]) < two_to(64); ++k) {
      const Int steps = at[k] - unknowns[k]->range.low;
      if (steps != 0 && k == slopes.size()) slopes.push_back(value[0] - origin);
      if (steps != 0) expected += steps * slopes[k];
    }
    return fits = value[0] == expected && magnitude(value[0]) < two_to(64);
  });
  if (!fits) return term;
  Term sum = origin;
  for (std::size_t k = 0; k < slopes.size(); ++k)
    sum = sum + (unknowns[k] - unknowns[k]->range.low) * slopes[k];
  return sum;
}

}  // namespace phasecl::logic
