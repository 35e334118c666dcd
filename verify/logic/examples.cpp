#include "verify/logic/examples.hpp"

#include <random>

#include "verify/logic/evaluator.hpp"

namespace phasecl::logic {
namespace {

// A move backs out of paths that change nothing, but only so often.
constexpr int branches_per_move = 64;

Terms applications_in(Term formula) {
  Terms applications;
  Seen seen;
  for_each_subterm(formula, seen, [&](Term term) {
    if (term->kind == Kind::apply) applications.push_back(term);
  });
  return applications;
}

/// Each move follows one path from the formula down to an input, and changes that input so that
/// the terms on the path get nearer to what they should be.
class Walk {
 public:
  explicit Walk(Term formula) : formula_(formula) {
    for (const Term input : inputs_) {
      value(input) = std::clamp<Int>(0, input->range.low, input->range.high);
      for (const Term operand : input->operands) evaluator_.slot_of(operand);
    }
    evaluator_.slot_of(formula);
  }

  std::optional<Model> run(int moves) {
    for (int move = 0; move < moves; ++move) {
      evaluator_.run();
      branches_left_ = branches_per_move;
      if (value(formula_) != 1) {
        steer(formula_, 1);
      } else if (!mend_functions()) {
        return Model::of(inputs_, [&](Term term) { return value(term); });
      }
    }
    return std::nullopt;
  }

 private:
  Int& value(Term term) { return evaluator_.values[evaluator_.slot_of(term)]; }
  bool toss() { return random_() % 2 == 0; }

  /// Whether a function gave two values for what may be the same operands.
  bool mend_functions() {
    const auto may_be_equal = [&](Term a, Term b) {
      return value(a) == value(b) || value(a) == undetermined || value(b) == undetermined;
    };
    for (const Term a : inputs_) {
      for (const Term b : inputs_) {
        if (a->function != b->function || value(a) == value(b) ||
            !std::ranges::equal(a->operands, b->operands, may_be_equal)) {
          continue;
        }
        const auto moves = [&](Term operand) { return steer(operand, value(operand) + 1); };
        if (toss() || !std::ranges::any_of(a->operands, moves)) steer(a, value(b));
        return true;
      }
    }
    return false;
  }

  /// Tries `move(k)` for the operands, from a random one on, until one changes an input.
  bool in_turn(Term term, const std::invocable<std::size_t> auto& move) {
    const std::size_t count = term->operands.size();
    const std::size_t first = random_() % count;
    for (std::size_t k = 0; k < count && --branches_left_ > 0; ++k) {
      if (move((first + k) % count)) return true;
    }
    return false;
  }

  /// Whether it changed an input.
  bool steer(Term term, Int wanted) {
    wanted = std::clamp(wanted, term->range.low, term->range.high);
    const Int now = value(term);
    if (wanted == now || magnitude(wanted) > two_to(72)) return false;
    if (term->kind == Kind::apply) {
      value(term) = wanted;
      return true;
    }
    const Terms& parts = term->operands;
    if (term->kind == Kind::all || term->kind == Kind::any)
      return in_turn(term, [&](std::size_t k) { return steer(parts[k], wanted); });
    if (now == undetermined)  // a divisor is 0
      return in_turn(term, [&](std::size_t k) { return steer(parts[k], 1); });

    const Int change = wanted - now;
    const auto add = [&](Term part, Int weight) {
      const Int steps = weight == 0 ? 1
                                    : (change + (change > 0 ? -1 : 1)) / weight +
                                          ((change > 0) == (weight > 0) ? 1 : -1);
      return steer(part, value(part) + steps);
    };
    switch (term->kind) {
      case Kind::negation: return steer(parts[0], 1 - wanted);
      case Kind::non_negative: return steer(parts[0], wanted - 1);
      case Kind::is_zero: return steer(parts[0], wanted == 1 ? 0 : toss() ? 1 : -1);
      case Kind::sum:
        return in_turn(term, [&](std::size_t k) { return add(parts[k], term->factors[k]); });
      case Kind::product:
        return in_turn(term, [&](std::size_t k) {
          return add(parts[k], now == 0 ? 0 : now / value(parts[k]));
        });
      case Kind::quotient:
        return steer(parts[0], saturating_product(wanted, value(parts[1])) +
                                   (toss() ? 0 : value(parts[1]) - 1));
      case Kind::residue: {  // there is a way up and a way down
        const Int around = toss() ? 0 : change > 0 ? -value(parts[1]) : value(parts[1]);
        return steer(parts[0], value(parts[0]) + change + around);
      }
      case Kind::power:
        return steer(parts[0], bit_length(wanted - (change > 0 ? 1 : 0)) - (change > 0 ? 0 : 1));
      case Kind::choice: {
        const Int condition = value(parts[0]);
        return in_turn(term, [&](std::size_t k) {
          return k == 0 ? steer(parts[0], 1 - condition) : steer(parts[2 - condition], wanted);
        });
      }
      case Kind::minimum:
        return in_turn(term, [&](std::size_t k) {
          return (change < 0 || value(parts[k]) < wanted) && steer(parts[k], wanted);
        });
      default: return in_turn(term, [&](std::size_t k) { return steer(parts[k], wanted); });
    }
  }

  Term formula_;
  Terms inputs_ = applications_in(formula_);
  Evaluator evaluator_{inputs_};
  std::minstd_rand random_;
  int branches_left_ = 0;
};

}  // namespace

Model Model::of(const Terms& terms, const std::function<Int(Term)>& value) {
  Model model;
  for (const Term term : terms) {
    if (term->kind != Kind::apply) continue;
    model.entries.push_back({term, {}, value(term)});
    for (const Term operand : term->operands)
      model.entries.back().operands.push_back(value(operand));
  }
  return model;
}

Int Model::value_of(Term unknown) const {
  for (const Entry& entry : entries) {
    if (entry.term == unknown) return entry.value;
  }
  return std::clamp<Int>(0, unknown->range.low, unknown->range.high);
}

std::optional<Model> find_example(Term formula, int moves) { return Walk(formula).run(moves); }

}  // namespace phasecl::logic
