#include "tests/evidence/random/scope.hpp"

namespace evidence {
namespace {

using Body = std::function<void(const Scope&)>;

void counted_loop(Author& author, const Scope& scope, const Body& body) {
  Dice& dice = author.dice;
  const auto trip = [&](bool is_stride) {
    return [&, is_stride](auto k) {
      Scope inner = scope;
      inner.naturals.emplace_back([=]() -> Position { return k; });
      inner.integers.emplace_back([=]() -> Integer { return cast<int>(k); });
      if (is_stride && !scope.item) inner.strides.push_back(inner.naturals.back());
      body(inner);
    };
  };
  const int size = author.g.size();
  const Position natural = dice.among(scope.naturals)();
  switch (dice.below(7)) {
    case 0: return loop(halving(size / 2), trip(true));
    case 1: return loop(doubling(1, size), trip(true));
    case 2: return loop(range(dice.from(1, 3)), trip(false));
    case 3: return loop(halving(natural), trip(false));
    case 4: return loop(doubling(dice.from(1, 3), natural), trip(false));
    case 5: return loop(range(author.within(scope, 3, 1)), trip(false));
    default: {
      const Position step = dice.slips() ? natural : Position(author.within(scope, 3, 0) + 1);
      return loop(range(author.within(scope, 2, 0), min(natural, 6), step), trip(false));
    }
  }
}

/// A variable counts the trips, and may be the reason to stop.
void while_loop(Author& author, Scope scope, const Body& body) {
  Dice& dice = author.dice;
  const int trips = dice.from(1, 3);
  const int step = dice.from(1, 2);
  const Variable count = variable_from([] { return var<int>("count", 0); });
  scope.naturals.emplace_back([=]() -> Position { return cast<Index>(count.get()); });
  scope.integers.push_back(count.get);
  loop_while(
      [&]() -> Value<bool> {
        if (dice.one_in(2)) return count.get() < trips;
        return count.get() < trips && author.condition(scope, 1);
      },
      [&] {
        const bool counts_first = dice.one_in(3);
        if (counts_first) count.set(count.get() + step);
        body(scope);
        if (!counts_first) count.set(count.get() + step);
      });
}

}  // namespace

void Author::control(const Scope& scope, const Body& body) {
  const auto arm = [&] { body(scope); };
  switch (dice.below(8)) {
    case 0:
    case 1:
    case 2: return when(condition(scope, 1), arm);
    case 3: return when(condition(scope, 1), arm, arm);
    case 4: return while_loop(*this, scope, body);
    default: return counted_loop(*this, scope, body);
  }
}

}  // namespace evidence
