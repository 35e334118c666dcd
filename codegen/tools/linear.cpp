#include "codegen/tools/linear.hpp"

#include <algorithm>
#include <cmath>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

using ir::Op;

// Larger numbers stay inside a part, so that sums and small multiples of these never overflow.
constexpr double largest_number = 0x1p34;

bool is_small(double number) { return std::fabs(number) <= largest_number; }

void gather(const ir::Expr& e, std::int64_t factor, Linear& sum) {
  const auto scaled = [&](const ir::Expr& part, double by) {
    if (!is_small(by * double(factor))) return false;
    gather(part, std::int64_t(by) * factor, sum);
    return true;
  };
  const auto number = [&](int operand) { return ir::constant_value(e->operands[operand]); };
  if (e->op == Op::constant && is_small(double(e->integer) * double(factor))) {
    sum.constant += e->integer * factor;
    return;
  }
  if (e->op == Op::add || e->op == Op::subtract) {
    gather(e->operands[0], factor, sum);
    return gather(e->operands[1], e->op == Op::add ? factor : -factor, sum);
  }
  if (e->op == Op::negate) return gather(e->operands[0], -factor, sum);
  if (e->op == Op::multiply && number(0) && scaled(e->operands[1], double(*number(0)))) return;
  if (e->op == Op::multiply && number(1) && scaled(e->operands[0], double(*number(1)))) return;
  if (e->op == Op::shift_left && number(1) >= 0 && number(1) < 32 &&
      scaled(e->operands[0], std::exp2(*number(1)))) {
    return;
  }
  sum.add({e, factor});
}

bool is_variable(const ir::Expr& e, ir::SymbolId variable) {
  return e->op == Op::read && e->symbol == variable;
}

}  // namespace

Linear::Linear(const ir::Expr& e) { gather(e, 1, *this); }

void Linear::add(const Term& term) {
  const auto found = std::find_if(terms.begin(), terms.end(),
                                  [&](const Term& known) { return same(known.part, term.part); });
  if (found == terms.end()) {
    if (term.factor != 0) terms.push_back(term);
  } else if ((found->factor += term.factor) == 0) {
    terms.erase(found);
  }
}

std::int64_t Linear::factor_of(ir::SymbolId variable) const {
  for (const Term& term : terms) {
    if (is_variable(term.part, variable)) return term.factor;
  }
  return 0;
}

Linear Linear::without(ir::SymbolId variable) const {
  Linear rest = *this;
  std::erase_if(rest.terms, [&](const Term& term) { return is_variable(term.part, variable); });
  return rest;
}

ir::Expr Linear::expression() const {
  ir::Expr sum = ir::index_constant(0);
  for (const int sign : {1, -1}) {
    const Op op = sign > 0 ? Op::add : Op::subtract;
    for (const Term& term : terms) {
      if (term.factor * sign < 0) continue;
      sum = ir::binary(op, sum,
                       ir::binary(Op::multiply, term.part, ir::index_constant(term.factor * sign)));
    }
    if (constant * sign > 0) sum = ir::binary(op, sum, ir::index_constant(constant * sign));
  }
  return sum;
}

Linear operator+(Linear a, const Linear& b) {
  for (const Linear::Term& term : b.terms) a.add(term);
  a.constant += b.constant;
  return a;
}

Linear operator-(Linear a, const Linear& b) { return std::move(a) + b * -1; }

Linear operator*(const Linear& a, std::int64_t factor) {
  Linear product = a.constant * factor;
  for (const Linear::Term& term : a.terms) product.add({term.part, term.factor * factor});
  return product;
}

}  // namespace phasecl::codegen
