#include "tests/evidence/random/random_trial.hpp"

#include <climits>

#include "tests/evidence/random/tiles.hpp"

namespace evidence {
namespace {

using corpus::Size;

/// What the kernel and its launches must agree on.
struct Plan {
  explicit Plan(Dice& dice) {
    using Shape = std::array<int, 3>;
    shape = dice.among<Shape>({{1, 1, 1},
                               {2, 1, 1},
                               {3, 1, 1},
                               {4, 1, 1},
                               {4, 1, 1},
                               {6, 1, 1},
                               {8, 1, 1},
                               {8, 1, 1},
                               {2, 2, 1},
                               {3, 2, 1},
                               {2, 4, 1},
                               {2, 2, 2}});
    if (dice.one_in(25)) shape = {dice.among({32, 64}), 1, 1};
    tile = dice.among({1, 1, 2}) * size();
    rows = shape[1] > 1 && dice.one_in(2) ? 2 : 1;
    is_single = dice.one_in(8);
    has_whole_tiles = dice.one_in(2);
    order_matters = dice.one_in(4);
  }

  int size() const { return shape[0] * shape[1] * shape[2]; }
  Size groups(Size n) const { return rows * (is_single ? 1 : corpus::tiles(n, size())); }

  std::array<int, 3> shape{};
  int tile = 0;  // cells of a global buffer for each group
  int rows = 1;  // of groups
  bool is_single = false;
  bool has_whole_tiles = false;
  bool order_matters = false;
};

/// The items of all groups sweep `z`, each its own elements, or append to it.
template <class Z, class Counter>
auto sweep(Author& author, const Plan& plan, Z z, Counter counter, Position n, Position group) {
  Group& g = author.g;
  const int kind = author.dice.below(plan.order_matters ? 4 : 2);
  const Position groups = g.count() * plan.rows;
  if (kind == 0) g.require(z.size() >= groups * n);
  return [=, &author, &g](const Scope& scope) {
    Dice& dice = author.dice;
    const int slip = dice.slips() ? 1 : 0;
    const Item i = scope.item();
    const auto put = [&](const Position& k) { z[k] = author.integer(scope, 1); };
    if (kind == 0) return loop(range(i, n + slip, g.size()), [&](auto k) { put(group * n + k); });
    if (kind == 1) {
      return loop(range(group * g.size() + i, z.size(), max(groups - slip, 1) * g.size()), put);
    }
    if (slip == 1 && dice.one_in(2)) atomic_sub(counter[0], 1);
    const int amount = dice.from(1 - slip, 2);
    auto slot = let("slot", cast<Index>(atomic_add(counter[0], amount)) + dice.below(1 + slip));
    when(slot < z.size(), [&] { put(slot); });
  };
}

ir::Kernel random_kernel(Dice& dice, const Plan& plan) {
  return kernel(
             "random", in<int>("x"), in<std::uint8_t>("bytes"), out<int>("y"), inout<int>("t"),
             inout<int, 2>("m"), inout<Vec<int, 2>>("p"), out<int>("z"), inout<unsigned>("counter"),
             out<int, 2>("sums"), value<Index>("n"), value<int>("a"),
             [&](Group& g, auto x, auto bytes, auto y, auto t, auto m, auto p, auto z, auto counter,
                 auto sums, auto n, auto a) {
               const Position columns =
                   plan.is_single ? Position(cast<Index>(1)) : ceil_div(n, plan.size());
               g.launch(groups(columns, plan.rows),
                        items(plan.shape[0], plan.shape[1], plan.shape[2]));
               g.local_budget(dice.among({0, 8 * plan.size(), 1 << 15}));
               const Position group = plan.rows == 1 ? Position(g.id()) : g.id() * 2 + g.id(1);
               const Position count = g.count() * plan.rows;
               g.require(counter.size() == 1);
               if (dice.one_in(4)) g.require(n <= 1000);
               g.require(sums.extent(0) == count && sums.extent(1) == g.size());

               Author author{dice, g};
               if (!plan.order_matters)
                 author.only_atomic = ir::AtomicOp(dice.from(0, int(ir::AtomicOp::bit_xor)));
               author.extras.push_back(sweep(author, plan, z, counter, n, group));

               Scope scope;
               scope.naturals = {[=]() -> Position { return n; }, [=] { return group; },
                                 [=]() -> Position { return x.size(); }};
               scope.integers = {[=]() -> Integer { return a; }};
               scope.inputs = {
                   [=](const Position& k) -> Integer { return x.at_or(k, 1); },
                   [=](const Position& k) -> Integer { return cast<int>(bytes.at_or(k, 2)); }};

               const auto add_tile = [&](Tile tile, const Position& base, const Position& cells) {
                 if (plan.has_whole_tiles) g.require(cells >= count * plan.tile);
                 if (!plan.has_whole_tiles) {
                   tile.exists = [=](const Position& k) -> Value<bool> { return base + k < cells; };
                 }
                 scope.tiles.push_back(tile);
               };
               const Position base = group * (plan.tile - (dice.slips() && dice.one_in(2) ? 1 : 0));
               add_tile(run_tile(plan.tile, t, base), base, t.size());
               if (dice.one_in(2)) {
                 add_tile(
                     {plan.tile, {}, [=](const Position& k, const Integer& v) { y[base + k] = v; }},
                     base, y.size());
               }
               if (plan.tile % 2 == 0 && dice.one_in(4)) {
                 add_tile(lane_tile(plan.tile, p, base / 2), base, 2 * p.size());
               }
               if (dice.one_in(4)) {
                 g.require(m.extent(0) >= plan.tile && m.extent(1) >= count);
                 scope.tiles.push_back(
                     tile_of(plan.tile, [=](const Position& k) { return m(k, group); }));
               }

               const Variable sum = variable_from([&] { return g.per_item<int>("sum", 0); });
               scope.per_item = {sum};
               author.group_statements(scope, 2);
               g.phase([&](Item i) { sums(group, i) = sum.get(); });
             })
      .ir();
}

/// The recorder itself refuses a few slips, such as a constant lane of -1.
ir::Kernel accepted_kernel(Dice& dice, const Plan& plan) {
  try {
    return random_kernel(dice, plan);
  } catch (const UsageError&) {
    return random_kernel(dice, plan);
  }
}

enum class Data : std::uint8_t { small, zeros, extreme, bits };

int datum(Dice& dice, Data data, const Plan& plan) {
  if (data == Data::small) return dice.from(-2, plan.size() + 1);
  if (data == Data::bits) return dice.below(2);
  if (data == Data::zeros) return 0;
  return dice.among({INT_MIN, INT_MAX, -1, 0, 1, 255, 256, 32768, -7, 1 << 30});
}

corpus::Problem random_launch(Dice& dice, const Plan& plan, Size n, Data data) {
  const auto buffer = [&]<class T>(T, const corpus::Extents& extents, int lanes = 1) {
    std::vector<T> values(extents[0] * (extents.size() > 1 ? extents[1] : lanes));
    for (T& value : values) value = static_cast<T>(datum(dice, data, plan));
    return corpus::input(values, extents);
  };
  const Size groups = plan.groups(n);
  const Size short_by = plan.has_whole_tiles ? 0 : dice.below(plan.tile + 1);
  const Size cells = std::max<Size>(groups * plan.tile - short_by, 0);
  const Size inputs = dice.one_in(2) ? n : dice.below(2 * plan.size());
  // A braced list is evaluated in order.
  return {buffer(0, {inputs}),
          buffer(std::uint8_t{}, {n}),
          buffer(0, {cells}),
          buffer(0, {cells}),
          buffer(0, {plan.tile, groups}),
          buffer(0, {(cells + 1) / 2}, 2),
          buffer(0, {groups * n}),
          corpus::input(std::vector{unsigned(dice.below(3))}),
          buffer(0, {groups, plan.size()}),
          corpus::scalar(n),
          corpus::scalar(datum(dice, data, plan))};
}

}  // namespace

Trial random_trial(std::uint64_t seed) {
  Dice dice(seed);
  const Plan plan(dice);
  Trial trial{accepted_kernel(dice, plan), {}, plan.order_matters};
  trial.kernel.crowded_items = 2 * std::int64_t{plan.size()};
  const int step = plan.size() <= 8 ? 1 : plan.size() / 2 - 1;
  for (Size n = 0; n <= 3 * plan.size(); n += step) {
    for (const Data data : {Data::small, Data::zeros, Data::extreme, Data::bits, Data::small}) {
      trial.launches.push_back(random_launch(dice, plan, n, data));
    }
  }
  return trial;
}

}  // namespace evidence
