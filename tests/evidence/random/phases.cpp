#include <bit>
#include <numeric>

#include "tests/evidence/random/scope.hpp"

namespace evidence {
namespace {

/// A cell below `cells` for each item, and no two alike, unless the dice slip.
std::function<Position()> one_cell_each(Author& author, const Scope& scope, int cells) {
  Dice& dice = author.dice;
  const int size = author.g.size();
  const auto i = scope.item;
  if (dice.slips() && dice.one_in(2)) {
    const Position any = let("any", author.within(scope, cells, 2));
    return [=] { return any; };
  }
  const int spare = dice.from(0, cells - size) + (dice.slips() ? 1 : 0);
  const int number = dice.from(1, size);
  const auto shift = dice.among(scope.naturals);
  const bool is_power_of_two = std::has_single_bit(unsigned(size));
  switch (dice.below(9)) {
    case 0: return [=]() -> Position { return size - 1 - i() + spare; };
    case 1: return [=]() -> Position { return (i() + shift()) % size; };
    case 2:
      if (!is_power_of_two && !dice.slips()) break;
      return [=]() -> Position { return i() ^ (number - 1); };
    case 3:
      if (std::gcd(number, size) != 1 && !dice.slips()) break;
      return [=]() -> Position { return i() * number % size; };
    case 4:
      if (cells < 2 * size) break;
      return [=]() -> Position { return 2 * i() + shift() % 2; };
    case 5:
      if (size % 2 != 0 && !dice.slips()) break;
      return [=]() -> Position { return i() % 2 * (size / 2) + i() / 2; };
    case 6: return [=]() -> Position { return cast<Index>(cast<std::uint8_t>(i() + 256) + spare); };
    default: break;
  }
  return [=]() -> Position { return i() + spare; };
}

void write_own_cell(Author& author, const Scope& scope, const Tile& tile) {
  const Integer value = author.integer(scope, 2);
  const Position cell = tile.own_cell();
  if (!tile.in_pairs) return author.write(tile, cell, value);
  if (author.dice.one_in(3)) return author.write(tile, 2 * cell + author.dice.below(2), value);
  if (!tile.exists) return tile.write_pair(cell, value);
  when(tile.exists(2 * cell + (author.dice.slips() ? 0 : 1)),
       [&] { tile.write_pair(cell, value); });
}

/// A write that is safe only if few items pass a random test, or if the cell is the right one.
void write_by_luck(Author& author, const Scope& scope, const Tile& tile) {
  when(author.condition(scope, 2), [&] {
    const Position cell = author.within(scope, tile.size, 1);
    author.write(tile, cell, author.integer(scope, 0));
  });
}

void access(Author& author, Scope& scope) {
  const Tile tile = author.dice.among(scope.tiles);
  if (author.dice.slips() && author.dice.one_in(2)) return write_by_luck(author, scope, tile);
  if (tile.role == Role::owned) return write_own_cell(author, scope, tile);
  if (tile.role == Role::atomic) return author.atomic(scope, tile);
  const Integer value = author.integer(scope, 2);
  const Variable variable = author.dice.among(scope.variables);
  variable.set(variable.get() + value);
}

}  // namespace

void Author::assign_roles(Scope& scope) {
  // The maps are drawn from the group's values, before the item's own join them.
  const Scope outer = scope;
  for (Tile& tile : scope.tiles) {
    if (tile.read && dice.one_in(2)) continue;
    if (tile.atomic && dice.one_in(4)) {
      tile.role = Role::atomic;
      continue;
    }
    tile.in_pairs = tile.write_pair && tile.size >= 2 * g.size() && dice.one_in(2);
    tile.own_cell = one_cell_each(*this, outer, tile.size / (tile.in_pairs ? 2 : 1));
    tile.role = Role::owned;
  }
}

void Author::write(const Tile& tile, const Position& cell, const Integer& value) {
  if (!tile.exists || dice.slips()) return tile.write(cell, value);
  when(tile.exists(cell), [&] { tile.write(cell, value); });
}

void Author::atomic(Scope& scope, const Tile& tile) {
  const auto op = only_atomic ? *only_atomic : ir::AtomicOp(dice.from(0, int(ir::AtomicOp::store)));
  const Position cell = let("cell", within(scope, tile.size, 2));
  const Integer value = let("operand", integer(scope, 1));
  if (tile.exists) return when(tile.exists(cell), [&] { tile.atomic(op, cell, value); });
  const Integer old = tile.atomic(op, cell, value);
  if (!only_atomic) scope.integers.emplace_back([=] { return old; });
}

void Author::item_statements(Scope scope, int depth) {
  for (int left = dice.from(1, 2); left > 0; --left) {
    if (dice.one_in(6)) {
      scope.variables.push_back(variable_from([&] { return var<int>("own", integer(scope, 1)); }));
      scope.integers.push_back(scope.variables.back().get);
    }
    if (depth > 0 && dice.one_in(3)) {
      control(scope, [&](const Scope& inner) { item_statements(inner, depth - 1); });
    } else if (dice.one_in(8)) {
      dice.among(extras)(scope);
    } else {
      access(*this, scope);
    }
  }
}

void Author::phase(Scope scope, const std::function<void(const Scope&)>& body) {
  g.phase([&](Item i) {
    scope.item = [=] { return i; };
    scope.variables = scope.per_item;
    for (const Variable& variable : scope.per_item) scope.integers.push_back(variable.get);
    body(scope);
  });
}

}  // namespace evidence
