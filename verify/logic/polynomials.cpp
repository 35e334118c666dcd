// Sums and products, multiplied out.
#include "verify/logic/polynomials.hpp"

namespace phasecl::logic {
namespace {

constexpr Int coefficient_limit = two_to(110);
constexpr std::size_t expansion_limit = 256;

Int checked(Int coefficient) {
  if (magnitude(coefficient) > coefficient_limit) throw TooLarge();
  return coefficient;
}

Term product_node(Terms factors) {
  std::sort(factors.begin(), factors.end());
  Range range{1, 1};
  for (const Term factor : factors) range = range * factor->range;
  if (factors.size() == 2 && factors[0] == factors[1]) range.low = std::max<Int>(range.low, 0);
  return Pool::intern({.kind = Kind::product, .operands = std::move(factors), .range = range});
}

Term monomial(Term a, Term b) {
  Terms factors = factors_of(a);
  for (const Term factor : factors_of(b)) factors.push_back(factor);
  return product_node(factors.size() <= degree_limit ? factors : Terms{a, b});
}

Int largest_coefficient(const Linear& sum) {
  Int largest = magnitude(sum.constant);
  for (const auto& [part, factor] : sum.parts) largest = std::max(largest, magnitude(factor));
  return largest;
}

/// What a monomial leaves when divided by another, if that is a monomial.
std::optional<Term> without(Term monomial, Term divisor) {
  Terms factors = factors_of(monomial);
  for (const Term factor : factors_of(divisor)) {
    const auto found = std::find(factors.begin(), factors.end(), factor);
    if (found == factors.end()) return std::nullopt;
    factors.erase(found);
  }
  if (factors.size() > 1) return product_node(factors);
  return factors.empty() ? 1 : factors[0];
}

}  // namespace

void Linear::add(Term term, Int factor) {
  if (term->kind != Kind::sum && term->kind != Kind::constant) {
    parts.emplace_back(term, factor);
    return;
  }
  constant = checked(constant + saturating_product(term->constant, factor));
  for (std::size_t k = 0; k < term->operands.size(); ++k) {
    parts.emplace_back(term->operands[k], checked(saturating_product(term->factors[k], factor)));
  }
}

Term Linear::term() const {
  auto sorted = parts;
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first->serial < b.first->serial; });
  Node node{.kind = Kind::sum, .constant = constant, .range = {constant, constant}};
  for (auto next = sorted.begin(); next != sorted.end();) {
    const Term part = next->first;
    Int factor = 0;
    for (; next != sorted.end() && next->first == part; ++next)
      factor = checked(factor + next->second);
    if (factor == 0) continue;
    node.operands.push_back(part);
    node.factors.push_back(factor);
    node.range = node.range + part->range * Range{factor, factor};
  }
  if (constant == 0 && node.factors.size() == 1 && node.factors[0] == 1) return node.operands[0];
  return Pool::intern(std::move(node));
}

Int Linear::common_factor() const {
  Int common = 0;
  for (const auto& [part, factor] : parts) common = gcd(common, factor);
  return common;
}

Terms factors_of(Term term) { return term->kind == Kind::product ? term->operands : Terms{term}; }

Term operator+(Term a, Term b) {
  Linear sum(a);
  sum.add(b, 1);
  return sum.term();
}

Term operator-(Term a, Term b) {
  Linear sum(a);
  sum.add(b, -1);
  return sum.term();
}

Term operator-(Term a) { return 0 - a; }

Term operator*(Term a, Term b) {
  const Linear left(a);
  const Linear right(b);
  const bool is_scaling = left.parts.empty() || right.parts.empty();
  if (saturating_product(largest_coefficient(left), largest_coefficient(right)) > two_to(100) ||
      (!is_scaling && left.parts.size() * right.parts.size() > expansion_limit)) {
    return product_node({a, b});
  }
  Linear result;
  result.add(b, left.constant);
  for (const auto& [x, x_factor] : left.parts) {
    result.add(x, x_factor * right.constant);
    for (const auto& [y, y_factor] : right.parts) result.add(monomial(x, y), x_factor * y_factor);
  }
  return result.term();
}

int degree_of(Term polynomial) {
  std::size_t degree = 0;
  for (const auto& [part, factor] : Linear(polynomial).parts)
    degree = std::max(degree, factors_of(part).size());
  return static_cast<int>(degree);
}

Terms atoms_of(Term polynomial) {
  Terms atoms;
  for (const auto& [part, factor] : Linear(polynomial).parts) {
    for (const Term atom : factors_of(part)) atoms.push_back(atom);
  }
  std::sort(atoms.rbegin(), atoms.rend());
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  return atoms;
}

Term cofactor_of(Term polynomial, Term atom) {
  Linear cofactor;
  for (const auto& [part, factor] : Linear(polynomial).parts) {
    if (const auto others = without(part, atom)) cofactor.add(*others, factor);
  }
  return cofactor.term();
}

std::pair<Term, Int> leading_part(Term polynomial) {
  const Linear sum(polynomial);
  const auto rank = [](Term monomial) {
    const Terms factors = factors_of(monomial);
    return std::pair(factors.size(), Terms(factors.rbegin(), factors.rend()));
  };
  return *std::max_element(sum.parts.begin(), sum.parts.end(), [&](const auto& a, const auto& b) {
    return rank(a.first) < rank(b.first);
  });
}

Int content_of(Term polynomial) {
  const Linear sum(polynomial);
  return gcd(sum.common_factor(), sum.constant);
}

Term primitive_part(Term polynomial) {
  Linear sum(polynomial);
  if (sum.parts.empty()) return 0;
  const Int divisor = content_of(polynomial) * (sum.parts[0].second < 0 ? -1 : 1);
  sum.constant /= divisor;
  for (auto& [part, factor] : sum.parts) factor /= divisor;
  return sum.term();
}

Division long_division(Term dividend, Term divisor) {
  if (divisor.value()) return {0, dividend};
  const auto [lead, lead_factor] = leading_part(divisor);
  Division result{0, dividend};
  for (std::size_t round = 0; round < degree_limit; ++round) {
    Linear more;
    for (const auto& [part, factor] : Linear(result.rest).parts) {
      const auto others = without(part, lead);
      if (others && factor % lead_factor == 0) more.add(*others, factor / lead_factor);
    }
    const Term step = more.term();
    if (step == Term(0)) break;
    result = {result.quotient + step, result.rest - step * divisor};
  }
  return result;
}

}  // namespace phasecl::logic
