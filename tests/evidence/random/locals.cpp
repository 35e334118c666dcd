#include <boost/hana/define_struct.hpp>

#include "tests/evidence/random/tiles.hpp"

namespace evidence {
namespace {

struct Sample {
  BOOST_HANA_DEFINE_STRUCT(Sample, (std::uint8_t, tag), (int, key));
};

Tile unwritten_local(Author& author, int size) {
  Group& g = author.g;
  const Position start = cast<Index>(0);
  switch (author.dice.below(8)) {
    case 0: return lane_tile(size, g.local<Vec<int, 2>>("lanes", (size + 1) / 2), start);
    case 1: {
      auto cells = g.local<int>("rows", (size + 1) / 2, 2);
      return tile_of(size, [=](const Position& k) { return cells(k / 2, k % 2); });
    }
    case 2: {
      auto cells = g.local<short>("shorts", size);
      return tile_of<short>(size, [=](const Position& k) { return cells[k]; });
    }
    case 3: {
      auto cells = g.local<Sample>("samples", size);
      return tile_of(size, [=](const Position& k) { return field(cells[k], &Sample::key); });
    }
    default: return run_tile(size, g.local<int>("cells", size), start);
  }
}

}  // namespace

void Author::declare_local(Scope& scope) {
  const int items = g.size();
  const int size = dice.among({items, items, items + 2, 2 * items});
  if (dice.one_in(5)) {
    scope.tiles.push_back(run_tile(size, g.local<int>("filled", size, fill(3)), cast<Index>(0)));
    return;
  }
  const Tile tile = unwritten_local(*this, size);
  const auto set_all = [&](const Scope& inner) {
    const Item i = inner.item();
    const auto set = [&](const Position& k) { tile.write(k, integer(inner, 1)); };
    if (dice.one_in(4)) return when(i == items - 1, [&] { loop(range(size), set); });
    if (dice.one_in(2)) return loop(range(i, size - (dice.slips() ? 1 : 0), items), set);
    set(items - 1 - i);
    const int rest = size - items - (dice.slips() ? 1 : 0);
    if (rest > 0) when(i < rest, [&] { loop(range(i + items, size, items), set); });
  };
  const auto set_and_use = [&](const Scope& inner) {
    if (tile.atomic && dice.one_in(2)) {
      const Position cell = within(inner, size, 0);
      when(condition(inner, 0), [&] { tile.atomic(ir::AtomicOp::store, cell, cast<int>(1)); });
      tile.atomic(only_atomic.value_or(ir::AtomicOp::load), cell, cast<int>(1));
    }
    set_all(inner);
    if (dice.one_in(2)) return;
    const Integer value = tile.read(within(inner, size, 0));
    dice.among(inner.variables).set(value);
  };
  const auto set_in_phase = [&](const Scope& outer) {
    phase(outer, [&](const Scope& inner) {
      if (!dice.slips()) return set_all(inner);
      dice.one_in(3) ? set_and_use(inner) : control(inner, set_and_use);
    });
  };
  dice.slips() ? control(scope, set_in_phase) : set_in_phase(scope);
  scope.tiles.push_back(tile);
}

}  // namespace evidence
