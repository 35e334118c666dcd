#include "verify/logic/z3_search.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "verify/logic/enumerate.hpp"
#include "verify/logic/lemmas.hpp"

namespace phasecl::logic {
namespace {

constexpr int free_rounds = 4;

constexpr unsigned hard_stop_milliseconds = 30'000;

bool is_named(Term term) {
  return term->kind == Kind::apply || (term->kind >= Kind::product && term->kind <= Kind::bit_xor);
}

Int parse(std::string_view digits) {
  if (digits.front() == '-') return -parse(digits.substr(1));
  Int value = 0;
  for (const char digit : digits)
    value = std::min(saturating_product(value, 10) + (digit - '0'), infinity);
  return value;
}

z3::expr numeral(z3::context& context, Int value) {
  const auto narrow = static_cast<std::int64_t>(value);
  return narrow == value ? context.int_val(narrow) : context.int_val(fmt::to_string(value).c_str());
}

std::int64_t steps_taken(const z3::solver& solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned k = 0; k < statistics.size(); ++k) {
    if (statistics.key(k) != "rlimit count") continue;
    return statistics.is_uint(k) ? statistics.uint_value(k)
                                 : static_cast<std::int64_t>(statistics.double_value(k));
  }
  return 0;
}

}  // namespace

z3::expr Translator::number(Term term) {
  const z3::expr e = translated(term);
  return e.is_bool() ? z3::ite(e, context.int_val(1), context.int_val(0)) : e;
}

z3::expr Translator::truth(Term condition) {
  const z3::expr e = translated(condition);
  return e.is_bool() ? e : e >= 1;
}

z3::expr Translator::named(Term term) {
  const bool is_defined =
      term->kind == Kind::power ||
      ((term->kind == Kind::quotient || term->kind == Kind::residue) && term->operands[1].value());
  if (term.is_unknown() || is_defined) {
    return context.constant(context.int_symbol(term->serial), context.int_sort());
  }
  z3::expr_vector operands(context);
  z3::sort_vector sorts(context);
  for (const Term operand : term->operands) {
    operands.push_back(number(operand));
    sorts.push_back(context.int_sort());
  }
  // Division by less than 1 is arbitrary within each term's own range, so it shares no function.
  const bool divides = term->kind == Kind::quotient || term->kind == Kind::residue;
  const int variant = divides ? term->serial : term->function;
  const std::string name = fmt::format("f{}_{}", static_cast<int>(term->kind), variant);
  return context.function(name.c_str(), sorts, context.int_sort())(operands);
}

z3::expr Translator::translated(Term term) {
  if (const auto known = translations_.find(&*term); known != translations_.end())
    return known->second;
  const Terms& operands = term->operands;
  const auto translate = [&]() -> z3::expr {
    z3::expr_vector parts(context);
    switch (term->kind) {
      case Kind::constant: return numeral(context, term->constant);
      case Kind::sum:
        parts.push_back(numeral(context, term->constant));
        for (std::size_t k = 0; k < operands.size(); ++k) {
          const z3::expr part = number(operands[k]);
          parts.push_back(numeral(context, term->factors[k]) * part);
        }
        return z3::sum(parts);
      case Kind::minimum:
      case Kind::choice: {
        const z3::expr a = number(operands[operands.size() - 2]);
        const z3::expr b = number(operands.back());
        return z3::ite(term->kind == Kind::choice ? truth(operands[0]) : a <= b, a, b);
      }
      case Kind::non_negative: return number(operands[0]) >= 0;
      case Kind::is_zero: return number(operands[0]) == 0;
      case Kind::negation: return !truth(operands[0]);
      case Kind::all:
      case Kind::any:
        for (const Term operand : operands) parts.push_back(truth(operand));
        return term->kind == Kind::all ? z3::mk_and(parts) : z3::mk_or(parts);
      default: return named(term);
    }
  };
  return translations_.emplace(&*term, translate()).first->second;
}

Search::Search(Translator& z3, const Terms& conditions, Budget budget, Arithmetic arithmetic,
               Products products)
    : z3_(z3),
      solver_(z3.context, z3::solver::simple()),
      steps_left_(static_cast<unsigned>(budget)) {
  solver_.set("arith.solver", static_cast<unsigned>(arithmetic));
  add(conditions);
  add(bit_lemmas(subterms_));
  if (products == Products::related) add(product_lemmas(subterms_));
}

void Search::add(const Terms& conditions) {
  Terms pending = conditions;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    if (pending[next].is_true()) continue;
    solver_.add(z3_.truth(pending[next]));
    for_each_subterm(pending[next], seen_, [&](Term term) {
      subterms_.push_back(term);
      if (!is_named(term)) return;
      const auto [low, high] = term->range;
      if (low > -infinity) solver_.add(z3_.number(term) >= numeral(z3_.context, low));
      if (high < infinity) solver_.add(z3_.number(term) <= numeral(z3_.context, high));
      pending.push_back(definition_of(term));
    });
  }
}

z3::check_result Search::check(Term extra) {
  if (steps_left_ <= 0) return z3::unknown;
  z3::params limits(z3_.context);
  limits.set("rlimit", static_cast<unsigned>(steps_left_));
  limits.set("timeout", hard_stop_milliseconds);
  solver_.set(limits);
  z3::expr_vector assumed(z3_.context);
  if (!extra.is_true()) assumed.push_back(z3_.truth(extra));
  const z3::check_result result = solver_.check(assumed);
  const std::int64_t total = steps_taken(solver_);
  steps_left_ -= total - std::exchange(z3_.steps_counted, total);
  return result;
}

Answer Search::run(Term extra, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    const z3::check_result result = check(extra);
    if (result != z3::sat) return result == z3::unsat ? Answer::impossible : Answer::undecided;
    model_ = solver_.get_model();
    Terms corrections;
    is_exact_ = true;
    for (const Term term : subterms_) {
      if (term->kind != Kind::product && term->kind != Kind::bit_and) continue;
      std::vector<Int> operands;
      for (const Term operand : term->operands) operands.push_back(value_of(operand));
      if (evaluate(*term, operands) == value_of(term)) continue;
      is_exact_ = false;
      const bool is_sane = std::all_of(operands.begin(), operands.end(),
                                       [](Int v) { return magnitude(v) <= two_to(64); });
      if (is_sane && (round < free_rounds || !extra.is_true() || has_few_cases(term))) {
        corrections.push_back(pinned(term, operands));
      }
    }
    if (corrections.empty()) break;
    add(corrections);
  }
  return Answer::possible;
}

Int Search::value_of(Term term) {
  const z3::expr value = model_->eval(z3_.number(term), true);
  std::int64_t narrow = 0;
  return value.is_numeral_i64(narrow) ? narrow : parse(value.get_decimal_string(0));
}

Model Search::model() {
  return Model::of(subterms_, [&](Term term) { return value_of(term); });
}

}  // namespace phasecl::logic
