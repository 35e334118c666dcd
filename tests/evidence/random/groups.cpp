#include <phasecl/group.hpp>

#include "tests/evidence/random/scope.hpp"

namespace evidence {
namespace {

void declare_variable(Author& author, Scope& scope) {
  Dice& dice = author.dice;
  const Integer initial = author.integer(scope, 1);
  if (dice.one_in(4)) {
    auto own = author.g.per_item_array<int>("own", 3, 1);
    const auto slot = dice.among(scope.naturals);
    const int slots = dice.slips() ? 4 : 3;
    scope.per_item.push_back({[=]() -> Integer { return own[slot() % slots]; },
                              [=](const Integer& v) { own[(slot() + 1) % slots] = v; }});
    return;
  }
  scope.variables.push_back(variable_from([&] { return var<int>("shared", initial); }));
  scope.integers.push_back(scope.variables.back().get);
}

/// One level of a tree, in place.
void tree_step(Author& author, const Scope& scope) {
  const Tile tile = author.dice.among(scope.tiles);
  const auto s = author.dice.among(scope.strides);
  const Item i = scope.item();
  const int size = author.g.size();
  const auto add = [&](const Position& to, const Position& from) {
    if (!tile.read) return author.write(tile, to, cast<int>(from));
    const Integer own = author.read(tile, to);
    author.write(tile, to, own + author.read(tile, from));
  };
  const int slip = author.dice.slips() ? 1 : 0;
  switch (author.dice.below(3)) {
    case 0: return when(i < s() + slip && i + s() < size, [&] { add(i, i + s()); });
    case 1: return when(i % ((2 - slip) * s()) == 0 && i + s() < size, [&] { add(i, i + s()); });
    default: return when((i ^ s()) > i && (i ^ s()) < size + slip, [&] { add(i ^ s(), i); });
  }
}

void group_operation(Author& author, Scope& scope) {
  Group& g = author.g;
  auto values = g.per_item<int>("values", 0);
  author.phase(scope, [&](const Scope& inner) { values = author.integer(inner, 1); });
  const auto result = [&]() -> Integer {
    if (author.dice.one_in(3)) return group_reduce(g, values);
    if (author.dice.one_in(2)) return group_broadcast(g, values, author.within(scope, g.size(), 0));
    const Scanned<int> sums = group_exclusive_scan(g, values);
    scope.per_item.push_back(variable_from([&] { return sums.prefix; }));
    return sums.total;
  };
  scope.integers.emplace_back([kept = let("kept", result())] { return kept; });
}

/// Stores what some items keep side by side, at the slots that a scan gives.
void compaction(Author& author, const Scope& scope) {
  const Tile tile = author.dice.among(scope.tiles);
  auto keep = author.g.per_item<int>("keep", 0);
  author.phase(scope, [&](const Scope& inner) {
    const int otherwise = author.dice.slips() ? -1 : 0;
    keep = select(author.condition(inner, 1), 1, otherwise);
  });
  const Scanned<int> slots = group_exclusive_scan(author.g, keep);
  author.phase(scope, [&](const Scope& inner) {
    when(keep > (author.dice.slips() ? -1 : 0),
         [&] { author.write(tile, cast<Index>(slots.prefix), cast<int>(inner.item())); });
  });
}

void random_phase(Author& author, const Scope& scope) {
  author.phase(scope, [&](Scope inner) {
    if (!inner.strides.empty() && author.dice.one_in(2)) return tree_step(author, inner);
    if (author.dice.one_in(10)) {
      const Tile tile = author.dice.among(inner.tiles);
      return when(inner.item() == author.within(scope, author.g.size(), 0), [&] {
        const Position cell = author.within(inner, tile.size, 1);
        author.write(tile, cell, author.integer(inner, 2));
      });
    }
    author.assign_roles(inner);
    author.item_statements(inner, 2);
  });
}

}  // namespace

void Author::group_statements(Scope scope, int depth) {
  for (int left = dice.from(1, 2); left > 0; --left) {
    if (dice.one_in(depth == 2 ? 2 : 8)) declare_local(scope);
    if (dice.one_in(6)) declare_variable(*this, scope);
    if (dice.one_in(30)) group_operation(*this, scope);
    if (!scope.variables.empty() && dice.one_in(4)) {
      const Integer value = integer(scope, 1);
      dice.among(scope.variables).set(value);
    }
    if (depth > 0 && dice.one_in(3)) {
      control(scope, [&](const Scope& inner) { group_statements(inner, depth - 1); });
    } else if (dice.one_in(40)) {
      compaction(*this, scope);
    } else {
      random_phase(*this, scope);
    }
  }
}

}  // namespace evidence
