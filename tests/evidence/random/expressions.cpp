#include <climits>

#include "tests/evidence/random/scope.hpp"

namespace evidence {
namespace {

/// An operator of the language on two values of one type.
template <class T>
Value<T> combine(Dice& dice, const Value<T>& a, const Value<T>& b) {
  const int small = dice.from(1, 5);
  switch (dice.below(16)) {
    case 0:
    case 1: return cast<T>(a + b);
    case 2: return cast<T>(a - b);
    case 3: return cast<T>(a * small);
    case 4: return cast<T>(a / small);
    case 5: return cast<T>(a % small);
    case 6: return cast<T>(min(a, b));
    case 7: return cast<T>(max(a, b));
    case 8: return cast<T>(a & small);
    case 9: return cast<T>(a ^ small);
    case 10: return cast<T>(a >> small);
    case 11: return cast<T>(a << small);
    case 12: return cast<T>(ceil_div(a, small));
    case 13: return dice.one_in(2) ? Value<T>(cast<T>(~a)) : Value<T>(cast<T>(-a));
    case 14: return dice.one_in(2) ? Value<T>(cast<T>(a | b)) : Value<T>(cast<T>(a & b));
    default: {
      const Value<T> divisor = dice.slips() ? b : Value<T>(cast<T>(clamp(b, 1, 4)));
      return dice.one_in(2) ? Value<T>(cast<T>(a / divisor)) : Value<T>(cast<T>(a % divisor));
    }
  }
}

template <class T>
Integer by_way_of(Dice& dice, const Integer& a, const Integer& b) {
  return cast<int>(combine<T>(dice, cast<T>(a), cast<T>(b)));
}

/// The floats stay exact, or round once, so that every device agrees.
Integer in_another_type(Dice& dice, const Integer& a, const Integer& b) {
  switch (dice.below(10)) {
    case 0: return by_way_of<std::uint8_t>(dice, a, b);
    case 1: return by_way_of<short>(dice, a, b);
    case 2:
    case 3: return by_way_of<unsigned>(dice, a, b);
    case 4: return by_way_of<std::uint64_t>(dice, a, b);
    case 5: return cast<int>(cast<float>(a) * 4.0F - floor(cast<float>(b) * 0.5F));
    case 6: return popcount(a) + clz(b);
    case 7: return (vec(a, b) * vec(b, a) + 1).lane(dice.below(2));
    case 8: return dice.one_in(2) ? Integer(a << b) : Integer(a >> b);
    default: return dice.one_in(2) ? Integer(a * b) : Integer(mul_hi(a, b) + add_sat(a, b));
  }
}

template <class T>
Value<bool> compare(Dice& dice, const Value<T>& a, const Value<T>& b) {
  switch (dice.below(6)) {
    case 0: return a == b;
    case 1: return a != b;
    case 2: return a <= b;
    case 3: return a > b;
    default: return a < b;
  }
}

}  // namespace

Position Author::position(const Scope& scope, int depth) {
  if (depth <= 0 || dice.one_in(4)) {
    if (scope.item && dice.one_in(2)) return scope.item();
    if (dice.one_in(4)) return cast<Index>(dice.from(-1, g.size()));
    return dice.among(scope.naturals)();
  }
  if (dice.one_in(6)) return cast<Index>(integer(scope, depth - 1));
  const Position a = position(scope, depth - 1);
  const Position b = position(scope, depth - 1);
  if (dice.one_in(10)) return select(condition(scope, depth - 1), a, b);
  if (dice.one_in(10) && dice.slips()) return dice.one_in(2) ? Position(a << b) : Position(a * b);
  return combine<Index>(dice, a, b);
}

Position Author::within(const Scope& scope, int size, int depth) {
  const bool slips = dice.slips();
  if (dice.one_in(6)) return cast<Index>(dice.below(size) + (slips ? 1 : 0));
  if (scope.item && dice.one_in(3))
    return (scope.item() + dice.below(size)) % (size + (slips ? 1 : 0));
  const Position e = position(scope, depth);
  switch (dice.below(5)) {
    case 0: return slips ? Position(min(e, size - 1)) : Position(clamp(e, 0, size - 1));
    case 1: return slips ? Position(e % size) : Position((e % size + size) % size);
    case 2: return e & (slips ? size : size - 1);
    case 3:
      return slips ? Position(cast<Index>(cast<short>(e) % size))
                   : Position(cast<Index>(cast<unsigned>(e) % size));
    default: return select(e >= 0 && e < size + (slips ? 1 : 0), e, 0);
  }
}

Integer Author::read(const Tile& tile, const Position& cell) {
  if (!tile.exists || dice.slips()) return tile.read(cell);
  return select(tile.exists(cell), tile.read(cell), 7);
}

Integer Author::integer(const Scope& scope, int depth) {
  if (depth <= 0) {
    if (dice.one_in(4)) return cast<int>(dice.among({0, 1, 2, 3, -1, 100, INT_MAX, INT_MIN}));
    if (dice.one_in(3)) return cast<int>(position(scope, 0));
    return dice.among(scope.integers)();
  }
  if (dice.one_in(2)) {
    const Tile tile = dice.among(scope.tiles);
    if (tile.read && (tile.role == Role::read || (dice.slips() && dice.one_in(2)))) {
      return read(tile, within(scope, tile.size, depth - 1));
    }
    if (tile.read && tile.role == Role::owned && !tile.in_pairs) return read(tile, tile.own_cell());
    const Position cell = position(scope, depth - 1);
    return dice.among(scope.inputs)(cell);
  }
  const Integer a = integer(scope, depth - 1);
  const Integer b = integer(scope, depth - 1);
  if (dice.one_in(8)) return select(condition(scope, depth - 1), a, b);
  return dice.one_in(3) ? in_another_type(dice, a, b) : combine<int>(dice, a, b);
}

Value<bool> Author::condition(const Scope& scope, int depth) {
  if (depth > 0 && dice.one_in(4)) {
    const Value<bool> a = condition(scope, depth - 1);
    const Value<bool> b = condition(scope, depth - 1);
    return dice.one_in(2) ? Value<bool>(a && b) : Value<bool>(!a || b);
  }
  if (dice.one_in(3)) {
    const Integer a = integer(scope, depth);
    const Integer b = integer(scope, 0);
    if (dice.one_in(5)) return compare<unsigned>(dice, cast<unsigned>(a), cast<unsigned>(b));
    return compare<int>(dice, a, b);
  }
  const Position a = position(scope, depth);
  const Position b = position(scope, 0);
  return compare<Index>(dice, a, b);
}

}  // namespace evidence
