#include "verify/logic/lemmas.hpp"

#include <set>

#include "verify/logic/enumerate.hpp"
#include "verify/logic/polynomials.hpp"

namespace phasecl::logic {
namespace {

constexpr Int table_limit = 65;
constexpr std::size_t cofactor_limit = 10;
constexpr std::size_t xor_limit = 8;
constexpr std::size_t mask_limit = 16;
constexpr std::size_t scaled_limit = 12;
constexpr std::size_t compared_product_limit = 8;
constexpr int product_rounds = 3;

/// The exact value for each value of the one small unknown that it depends on.
std::optional<Term> table_of(Term operation) {
  const Terms unknowns = small_unknowns({operation});
  if (unknowns.size() != 1 || combinations(unknowns) > table_limit ||
      !determined_by(operation, unknowns)) {
    return std::nullopt;
  }
  Terms rows;
  enumerate(unknowns, {operation}, [&](auto unknown, auto value) {
    if (value[0] != undetermined)
      rows.push_back(!equal(unknowns[0], unknown[0]) || equal(operation, value[0]));
    return true;
  });
  return all(rows);
}

Term power_definition(Term operation) {
  const Term exponent = operation->operands[0];
  Terms steps;
  for (int k = bit_length(operation->range.low); two_to(k) <= operation->range.high; ++k) {
    const Term reached = at_most(k, exponent);
    steps.push_back(!reached || at_most(two_to(k), operation));
    steps.push_back(reached || at_most(operation, two_to(k - 1)));
  }
  return all(steps);
}

Term bitwise_definition(Term operation) {
  const Term a = operation->operands[0];
  const Term b = operation->operands[1];
  if (operation->kind != Kind::bit_and) {
    const Term both = bitwise(Kind::bit_and, a, b);
    return equal(operation, a + b - both * (operation->kind == Kind::bit_or ? 1 : 2));
  }
  return implies(at_most(0, a), at_most(0, operation) && at_most(operation, a)) &&
         implies(at_most(0, b), at_most(0, operation) && at_most(operation, b)) &&
         implies(below(a, 0) && below(b, 0), at_most(operation, a) && at_most(operation, b));
}

/// Every polynomial is `factor * cofactor + rest`, for each factor of its products.
std::map<Term, Term> cofactors_of(Term polynomial) {
  std::map<Term, Term> cofactors;
  for (const Term atom : atoms_of(polynomial)) {
    const Term cofactor = cofactor_of(polynomial, atom);
    if (!cofactor.value()) cofactors.emplace(atom, cofactor);
  }
  return cofactors;
}

/// `q >= t` gives `q w >= t w`, for the thresholds that separate rows.
void add_monotonicity(Term w, Term q, bool must_fit, Terms& lemmas) {
  const Term product = q * w;
  const Term grows = at_most(0, w);
  for (const Int t : {Int{-1}, Int{0}, Int{1}}) {
    lemmas.push_back(!grows || !at_most(t, q) || at_most(w * t, product));
    lemmas.push_back(!grows || !at_most(q, t) || at_most(product, w * t));
  }
  if (!must_fit) return;
  // A ragged edge overshoots by a few rows, which must not count as overflow.
  for (const Int t : {two_to(7), two_to(20)}) {
    lemmas.push_back(!grows || !at_most(q, t) || at_most(product, w * t));
    lemmas.push_back(!grows || !at_most(-t, q) || at_most(w * -t, product));
  }
}

void add_product_lemmas(Terms polynomials, bool must_fit, Terms& lemmas) {
  std::map<Term, Terms> cofactors;
  std::set<std::pair<Term, Term>> done;
  for (int round = 0; round < product_rounds; ++round) {
    Terms differences;
    const auto relate = [&](Term w, Term difference) {
      const Term q = primitive_part(difference);
      if (q.value() || !done.emplace(w, q).second) return;
      add_monotonicity(w, q, must_fit, lemmas);
      differences.push_back(q);
    };
    for (const Term polynomial : polynomials) {
      for (auto [w, q] : cofactors_of(polynomial)) {
        if (Linear(q).parts[0].second < 0) q = -q;
        Terms& known = cofactors[w];
        if (std::find(known.begin(), known.end(), q) != known.end()) continue;
        relate(w, q);
        if (known.size() >= cofactor_limit) continue;
        for (const Term other : known) relate(w, q - other);
        known.push_back(q);
      }
    }
    polynomials = differences;
  }
}

/// The least step that an index of a flat subscript takes, such as `width` in `(z * height + y) *
/// width + x`. The index is the newest factor of its product.
std::optional<Term> row_length_of(Term polynomial) {
  std::optional<Term> least;
  const auto size = [](Term step) { return std::pair(degree_of(step), content_of(step)); };
  for (const auto& [part, factor] : Linear(polynomial).parts) {
    if (part->kind != Kind::product) continue;
    const Term step = cofactor_of(polynomial, part->operands.back());
    if (!least || size(step) < size(*least)) least = step;
  }
  return least;
}

/// Where `n & (n - 1)` is required to be zero, `n` is a power of two, and masks with it divide.
void add_mask_lemmas(const Terms& ands, Terms& lemmas) {
  for (const Term test : ands) {
    const Term n = maximum(test->operands[0], test->operands[1]);
    if (test->operands[0] + test->operands[1] != 2 * n - 1) continue;
    const Term is_power = at_most(1, n) && equal(test, 0);
    for (const Term masked : ands) {
      for (const int side : {0, 1}) {
        const Term a = masked->operands[side];
        const Term mask = masked->operands[1 - side];
        if (masked == test || (mask != n && mask != n - 1)) continue;
        const Term value =
            mask == n ? choice(equal(residue(quotient(a, n), 2), 1), n, 0) : residue(a, n);
        lemmas.push_back(!is_power || equal(masked, value));
      }
    }
  }
}

void add_xor_lemmas(const Terms& xors, Terms& lemmas) {
  for (std::size_t m = 0; m < std::min(xors.size(), xor_limit); ++m) {
    for (std::size_t n = 0; n < m; ++n) {
      for (const int pairing : {0, 1, 2, 3}) {
        const Terms& x = xors[m]->operands;
        const Terms& y = xors[n]->operands;
        if (x[pairing / 2] != y[pairing % 2]) continue;
        const Term a = x[1 - pairing / 2];
        const Term b = y[1 - pairing % 2];
        lemmas.push_back(equal(equal(xors[m], xors[n]), equal(a, b)));
        lemmas.push_back(equal(equal(xors[m], b), equal(xors[n], a)));
      }
    }
  }
}

}  // namespace

Term definition_of(Term operation) {
  const Kind kind = operation->kind;
  if (kind < Kind::product || kind > Kind::bit_xor) return 1;
  const Term a = operation->operands.front();
  const Term b = operation->operands.back();
  const bool is_linear = (kind == Kind::quotient || kind == Kind::residue) && b.value();
  if (const auto table = is_linear ? std::nullopt : table_of(operation)) return *table;
  switch (kind) {
    case Kind::product: return 1;
    case Kind::quotient:
      return implies(at_most(1, b), at_most(b * operation, a) && below(a, b * operation + b));
    case Kind::residue:
      return implies(at_most(1, b), equal(operation, a - b * quotient(a - operation->constant, b)));
    case Kind::power: return power_definition(operation);
    default: return bitwise_definition(operation);
  }
}

Terms bit_lemmas(const Terms& subterms) {
  Terms ands;
  Terms xors;
  for (const Term term : subterms) {
    if (term->kind == Kind::bit_and && ands.size() < mask_limit) ands.push_back(term);
    if (term->kind == Kind::bit_xor) xors.push_back(term);
  }
  Terms lemmas;
  add_mask_lemmas(ands, lemmas);
  add_xor_lemmas(xors, lemmas);
  return lemmas;
}

Terms row_lemmas(const Terms& conditions) {
  Terms lemmas;
  Seen seen;
  for_each_subterm(all(conditions), seen, [&](Term test) {
    if (!compares_with_zero(test)) return;
    Term rows = test->operands[0];
    while (const auto step = row_length_of(rows)) {
      const Term length = (*step)->range.high > -(*step)->range.low ? *step : -*step;
      const Term fewer = long_division(rows, length).quotient;
      if (degree_of(fewer) >= degree_of(rows)) break;
      add_monotonicity(length, fewer, false, lemmas);
      rows = fewer;
    }
  });
  return lemmas;
}

Terms product_lemmas(const Terms& subterms) {
  Terms polynomials;
  Terms products;
  for (const Term term : subterms) {
    if (term->kind == Kind::sum) polynomials.push_back(term);
    if (term->kind == Kind::product) products.push_back(term);
  }
  Terms lemmas;
  if (products.empty()) return lemmas;
  polynomials.insert(polynomials.end(), products.begin(), products.end());
  add_product_lemmas(polynomials, std::any_of(subterms.begin(), subterms.end(), is_about_widths),
                     lemmas);
  return lemmas;
}

Terms scaled_inequalities(const Terms& conditions, const Terms& subterms) {
  std::set<std::pair<Term, Term>> multiplied;  // (w, a) for each product w a
  for (const Term term : subterms) {
    if (term->kind != Kind::product || term->operands.size() != 2) continue;
    multiplied.emplace(term->operands[0], term->operands[1]);
    multiplied.emplace(term->operands[1], term->operands[0]);
  }
  Terms lemmas;
  for (const Term condition : conjuncts_of(all(conditions))) {
    if (!compares_with_zero(condition)) continue;
    const Term slack = condition->operands[0];
    const std::size_t parts = Linear(slack).parts.size();
    if (parts < 2 || parts > 3 || degree_of(slack) > 1) continue;
    for (const auto& [w, a] : multiplied) {
      if (lemmas.size() >= scaled_limit ||
          std::count(slack->operands.begin(), slack->operands.end(), a) == 0)
        continue;
      lemmas.push_back(condition->kind == Kind::is_zero ? equal(slack * w, 0)
                                                        : below(w, 0) || at_most(0, slack * w));
    }
  }
  return lemmas;
}

Terms product_comparisons(const Terms& conditions) {
  Terms products;
  Seen seen;
  for_each_subterm(all(conditions), seen, [&](Term term) {
    if (factors_of(term).size() == 2 && products.size() < compared_product_limit)
      products.push_back(term);
  });
  Terms lemmas;
  for (const Term lesser : products) {
    for (const Term greater : products) {
      const Terms& a = lesser->operands;
      const Terms& b = greater->operands;
      if (std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end()) continue;
      for (const Int scale : {Int{1}, two_to(10)}) {
        const auto is_below = [&](Term x, Term y) {
          return at_most(0, x) && at_most(x, y * scale);
        };
        const Term dominated = (is_below(a[0], b[0]) && is_below(a[1], b[1])) ||
                               (is_below(a[0], b[1]) && is_below(a[1], b[0]));
        lemmas.push_back(!dominated || at_most(lesser, greater * (scale * scale)));
      }
    }
  }
  return lemmas;
}

Term pinned(Term operation, std::span<const Int> operand_values) {
  Terms lemmas;
  Terms all_equal;
  for (std::size_t k = 0; k < operand_values.size(); ++k) {
    const Term same = equal(operation->operands[k], operand_values[k]);
    all_equal.push_back(same);
    Terms operands = operation->operands;
    operands[k] = operand_values[k];
    lemmas.push_back(!same || equal(operation, rebuilt(operation, operands)));
  }
  // Bounds that double lead a search to large products in few rounds.
  for (const Int scale : {1, 2}) {
    if (operation->kind != Kind::product) break;
    Terms small;
    Int most = 1;
    for (std::size_t k = 0; k < operand_values.size(); ++k) {
      const Int bound = magnitude(operand_values[k]) * scale + scale - 1;
      small.push_back(within(operation->operands[k], {-bound, bound}));
      most = saturating_product(most, bound);
    }
    if (most < two_to(100)) lemmas.push_back(!all(small) || within(operation, {-most, most}));
  }
  const Int value = evaluate(*operation, operand_values);
  if (magnitude(value) < two_to(100)) lemmas.push_back(!all(all_equal) || equal(operation, value));
  return all(lemmas);
}

bool has_few_cases(Term operation) {
  return std::any_of(operation->operands.begin(), operation->operands.end(), [](Term operand) {
    const Terms unknowns = small_unknowns({operand});
    return !operand.value() &&
           (operand->kind == Kind::power || operand->range.size() <= table_limit ||
            (combinations(unknowns) <= 4 * table_limit && determined_by(operand, unknowns)));
  });
}

}  // namespace phasecl::logic
