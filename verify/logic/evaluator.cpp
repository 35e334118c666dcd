#include "verify/logic/evaluator.hpp"

namespace phasecl::logic {
namespace {

Int bounded(Int value) { return magnitude(value) >= infinity ? undetermined : value; }

Int quick_floor_div(Int a, Int b) {
  // 128-bit division is a slow library call.
  if (((a | b) >> 63) == 0) return static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b);
  return floor_div(a, b);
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

Evaluator::Evaluator(const Terms& inputs) {
  for (const Term input : inputs) {
    slots_.emplace(&*input, values.size());
    values.push_back(input->range.low);
    unknown_bits_ |= input->unknown_bits;
    has_functions_ = has_functions_ || input->has_functions;
  }
}

std::size_t Evaluator::slot_of(Term term) {
  if (const auto known = slots_.find(&*term); known != slots_.end()) return known->second;
  Step step{&*term, 0, {}};
  const bool has_inputs =
      (term->unknown_bits & unknown_bits_) != 0 || (has_functions_ && term->has_functions);
  if (term->kind != Kind::apply && has_inputs) {
    for (const Term operand : term->operands) step.operands.push_back(slot_of(operand));
  }
  step.slot = values.size();
  values.push_back(term.value().value_or(undetermined));
  slots_.emplace(&*term, step.slot);
  if (!step.operands.empty()) steps_.push_back(step);
  return step.slot;
}

void Evaluator::run() {
  for (const Step& step : steps_) values[step.slot] = result_of(step);
}

Int Evaluator::result_of(const Step& step) const {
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

}  // namespace phasecl::logic
