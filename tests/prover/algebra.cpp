// Elimination, examples and lemmas, against trying every value.
#include <random>

#include <doctest/doctest.h>

#include "verify/logic/eliminate.hpp"
#include "verify/logic/enumerate.hpp"
#include "verify/logic/examples.hpp"
#include "verify/logic/lemmas.hpp"
#include "verify/logic/theory.hpp"

namespace algebra {

using namespace phasecl::logic;

struct RandomTerms {
  std::minstd_rand random{11};
  Terms unknowns{};
  bool multiplies = true;

  int number(int low, int high) { return low + int(random() % (high - low + 1)); }

  Term term(int depth) {
    if (depth == 0) return number(0, 4) == 0 ? Term(number(-3, 3)) : unknowns[number(0, 3)];
    const Term a = term(depth - 1);
    const Term b = term(number(0, depth - 1));
    switch (number(0, 11)) {
      case 0: return minimum(a, b);
      case 1: return maximum(a, b);
      case 2: return quotient(a, maximum(b, 1));
      case 3: return residue(a, maximum(b, 1));
      case 4: return choice(below(a, b), term(0), a);
      case 5:
      case 6: return a + b;
      case 7: return a - b * number(1, 3);
      default: return multiplies ? a * b : quotient(a, number(2, 4)) + residue(b, number(2, 4));
    }
  }

  Term comparison(int depth) {
    const Term a = term(depth);
    const Term b = term(number(0, depth));
    return number(0, 4) == 0 ? equal(a, b) : below(a, b);
  }
};

bool can_hold(Term formula) {
  bool holds = false;
  enumerate(small_unknowns({formula}), {formula},
            [&](auto, auto value) { return !(holds = value[0] != 0); });
  return holds;
}

TEST_CASE("algebra rules out only what cannot hold") {
  RandomTerms random;
  SUBCASE("with products") {}
  SUBCASE("with constant divisors") { random.multiplies = false; }
  int ruled_out = 0;
  int lemmas = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Pool pool;
    Theory theory;
    random.unknowns.clear();
    for (int k = 0; k < 4; ++k)
      random.unknowns.push_back(theory.fresh({k == trial % 8 ? -2 : 0, 3}));
    const Term rule = random.comparison(1);
    const Term guards = random.comparison(0) && random.comparison(0) && random.comparison(1);
    const Term suspect = trial % 3 == 0 ? !random.comparison(2) : random.comparison(2);
    if (suspect.value() || !can_hold(rule && guards)) continue;
    if (contradicts_by_elimination({rule, guards, suspect}, {suspect}, 100)) {
      ++ruled_out;
      REQUIRE_FALSE(can_hold(rule && guards && suspect));
    }
    const Term lemma = all(row_lemmas({suspect}));
    lemmas += lemma.is_true() ? 0 : 1;
    REQUIRE_FALSE(can_hold(!lemma));
  }
  CHECK(ruled_out > 30);
  if (random.multiplies) CHECK(lemmas > 100);
}

TEST_CASE("an example is found for most formulas that can hold, and for no other") {
  RandomTerms random;
  int possible = 0;
  int found = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Pool pool;
    Theory theory;
    random.unknowns.clear();
    for (int k = 0; k < 4; ++k) random.unknowns.push_back(theory.fresh({-2, 3}));
    const Term rule = random.comparison(1);
    const Term formula = rule && random.comparison(2);
    const bool holds = can_hold(formula);
    possible += holds ? 1 : 0;
    if (!find_example(formula, 64)) continue;
    ++found;
    REQUIRE(holds);
  }
  CHECK(found > possible * 0.9);
}

TEST_CASE("in an example, a function has one value for the same operands") {
  const Pool pool;
  Theory theory;
  const Term x = theory.fresh({0, two_to(40)}), y = theory.fresh({0, two_to(40)});
  const Term at_x = theory.fresh({0, 255}, {x}), at_y = Substitution(x, y)(at_x);
  CHECK(find_example(below(at_x, at_y) && below(1000, x), 64));
  CHECK_FALSE(find_example(below(at_x, at_y) && at_most(x, y) && at_most(y, x), 64));
  CHECK_FALSE(find_example(below(255, at_x + x) && equal(x, 0), 64));
}

Terms subterms_of(Term term) {
  Terms subterms;
  Seen seen;
  for_each_subterm(term, seen, [&](Term part) { subterms.push_back(part); });
  return subterms;
}

TEST_CASE("the lemmas on products follow from their conditions") {
  RandomTerms random;
  std::size_t scaled = 0;
  std::size_t compared = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Pool pool;
    Theory theory;
    random.unknowns.clear();
    for (int k = 0; k < 4; ++k) random.unknowns.push_back(theory.fresh({-2, 3}));
    const Terms& u = random.unknowns;
    const Term given = random.comparison(0) && random.comparison(1) &&
                       below(u[0] * u[1], u[2] * u[3] + random.term(1));
    const Terms by_scaling = scaled_inequalities({given}, subterms_of(given));
    const Terms by_comparing = product_comparisons({given});
    scaled += by_scaling.size();
    compared += by_comparing.size();
    REQUIRE_FALSE(can_hold(given && !(all(by_scaling) && all(by_comparing))));
  }
  CHECK(scaled > 100);
  CHECK(compared > 100);
}

TEST_CASE("the lemmas on masks by a required power of two always hold") {
  const Pool pool;
  Theory theory;
  const Term x = theory.fresh({-20, 20}), n = theory.fresh({0, 17});
  const Term masks = bitwise(Kind::bit_and, n, n - 1) + bitwise(Kind::bit_and, x, n - 1) +
                     bitwise(Kind::bit_and, x, n);
  const Terms lemmas = bit_lemmas(subterms_of(masks));
  CHECK(lemmas.size() == 2);
  CHECK_FALSE(can_hold(!all(lemmas)));
}

TEST_CASE("bits above and below a run-time position are worked out apart") {
  const Pool pool;
  Theory theory;
  const Term x = theory.fresh({-9, 9}), y = theory.fresh({-9, 9}), k = theory.fresh({0, 3});
  const Term scale = power(k);
  const Term mixed = y * power(k + 1) + residue(x, scale);
  const Terms operands{x * scale, mixed, residue(y, scale), x * scale + y, scale,
                       scale - 1, -scale};
  for (const Kind kind : {Kind::bit_and, Kind::bit_or, Kind::bit_xor}) {
    for (const Term a : operands) {
      for (const Term b : operands) {
        enumerate({x, y, k}, {a, b, bitwise(kind, a, b)}, [&](auto, auto row) {
          REQUIRE((row[2] == evaluate({.kind = kind}, row.first(2))));
          return true;
        });
      }
    }
  }
  const Term low = k * power(k + 1) + residue(x, scale);
  CHECK((bitwise(Kind::bit_or, low, scale) == low + scale));
}

TEST_CASE("a term is taken for a sum only if it always equals it") {
  const Pool pool;
  Theory theory;
  const Term x = theory.fresh({0, 15}), y = theory.fresh({2, 15});
  const Term mixed = bitwise(Kind::bit_xor, x, y);
  CHECK((as_linear(3 * bitwise(Kind::bit_xor, mixed, y) - y) == 3 * x - y));
  CHECK((as_linear(mixed) == mixed));
  CHECK((as_linear(x + quotient(x * y, 225)) == x + quotient(x * y, 225)));
}

}  // namespace algebra
