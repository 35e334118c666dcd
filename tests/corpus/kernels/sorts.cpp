#include <climits>

#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

using Keys = Local<int, 1>;
constexpr int sort_tile = 128;

/// Sorts each tile of the buffer in local memory, with `network`.
ir::Kernel tile_sort(const char* name, int size, void (*network)(Group&, Keys&)) {
  return kernel(name, inout<int>("data"),
                [&](Group& g, auto data) {
                  g.launch(groups(ceil_div(data.size(), sort_tile)), items(size));
                  auto keys = g.local<int>("keys", sort_tile);
                  auto base = let("base", g.id() * sort_tile);
                  g.phase([&](Item i) {
                    loop(range(i, sort_tile, size),
                         [&](auto k) { keys[k] = data.at_or(base + k, INT_MAX); });
                  });
                  network(g, keys);
                  g.phase([&](Item i) {
                    loop(range(i, sort_tile, size), [&](auto k) {
                      when(base + k < data.size(), [&] { data[base + k] = keys[k]; });
                    });
                  });
                })
      .ir();
}

void order_pair(auto& keys, auto low, auto high, auto ascending) {
  auto a = let("a", keys[low]);
  auto b = let("b", keys[high]);
  when((a > b) == ascending, [&] {
    keys[low] = b;
    keys[high] = a;
  });
}

/// An item for each key; the lower of two partners does the work.
void bitonic_by_partner(Group& g, Keys& keys) {
  loop(doubling(2, 2 * sort_tile), [&](auto k) {
    loop(halving(k / 2), [&](auto j) {
      g.phase([&](Item i) {
        auto partner = let("partner", i ^ j);
        when(partner > i, [&] { order_pair(keys, i, partner, (i & k) == 0); });
      });
    });
  });
}

/// An item for each pair.
void bitonic_by_pair(Group& g, Keys& keys) {
  loop(doubling(2, 2 * sort_tile), [&](auto size) {
    loop(halving(size / 2), [&](auto stride) {
      g.phase([&](Item i) {
        auto position = let("position", 2 * i - (i & (stride - 1)));
        order_pair(keys, position, position + stride, (i & (size / 2)) == 0);
      });
    });
  });
}

void odd_even_transposition(Group& g, Keys& keys) {
  loop(range(sort_tile), [&](auto round) {
    g.phase([&](Item i) {
      auto left = let("left", 2 * i + round % 2);
      when(left + 1 < sort_tile, [&] { order_pair(keys, left, left + 1, true); });
    });
  });
}

void odd_even_merge(Group& g, Keys& keys) {
  loop(doubling(2, 2 * sort_tile), [&](auto size) {
    loop(halving(size / 2), [&](auto stride) {
      g.phase([&](Item i) {
        auto position = let("position", 2 * i - (i & (stride - 1)));
        when(
            stride == size / 2, [&] { order_pair(keys, position, position + stride, true); },
            [&] {
              when((i & (size / 2 - 1)) >= stride,
                   [&] { order_pair(keys, position - stride, position, true); });
            });
      });
    });
  });
}

/// One step of a bitonic sort of a whole buffer; the host launches it for each (k, j).
auto bitonic_step() {
  return kernel("bitonic_step", inout<int>("data"), value<Index>("k"), value<Index>("j"),
                [](Group& g, auto data, auto k, auto j) {
                  g.launch(groups(ceil_div(data.size(), 256)), items(256));
                  g.phase([&](Item i) {
                    auto own = let("own", i.global());
                    auto partner = let("partner", own ^ j);
                    when(partner > own && partner < data.size(),
                         [&] { order_pair(data, own, partner, (own & k) == 0); });
                  });
                });
}

/// That the ranks differ rests on the comparison, so the store is atomic.
auto rank_sort() {
  return kernel("rank_sort", in<int>("x"), out<int>("y"), [](Group& g, auto x, auto y) {
    g.launch(groups(ceil_div(x.size(), sort_tile)), items(sort_tile));
    g.require(y.size() == x.size());
    auto keys = g.local<int>("keys", sort_tile);
    auto base = let("base", g.id() * sort_tile);
    auto count = let("count", min(x.size() - base, sort_tile));
    g.phase([&](Item i) { when(i < count, [&] { keys[i] = x[base + i]; }); });
    g.phase([&](Item i) {
      when(i < count, [&] {
        auto rank = var<int>("rank", 0);
        loop(range(count), [&](auto k) {
          when(keys[k] < keys[i] || (keys[k] == keys[i] && k < i), [&] { rank += 1; });
        });
        when(rank >= 0 && rank < count, [&] { atomic_store(y[base + rank], keys[i]); });
      });
    });
  });
}

auto lower_bounds() {
  return kernel("lower_bounds", in<int>("sorted"), in<int>("keys"), out<int>("places"),
                [](Group& g, auto sorted, auto keys, auto places) {
                  g.launch(groups(ceil_div(keys.size(), 64)), items(64));
                  g.require(places.size() == keys.size());
                  g.phase([&](Item i) {
                    when(i.global() < keys.size(), [&] {
                      auto low = var<Index>("low", 0);
                      auto high = var<Index>("high", sorted.size());
                      loop_while([&] { return low < high; },
                                 [&] {
                                   auto middle = let("middle", (low + high) / 2);
                                   when(
                                       sorted[middle] < keys[i.global()], [&] { low = middle + 1; },
                                       [&] { high = middle; });
                                 });
                      places[i.global()] = cast<int>(low);
                    });
                  });
                });
}

std::vector<int> sorted_in_tiles(std::vector<int> x) {
  for (Size k = 0; k < std::ssize(x); k += sort_tile) {
    std::sort(x.begin() + k, x.begin() + std::min(k + sort_tile, std::ssize(x)));
  }
  return x;
}

/// The first tile is in reverse order, so that every round of a network has work to do.
Problem tile_sort_problem(Size size) {
  auto x = random_values<int>(size, -500, 500);
  for (Size k = 0; k < std::min<Size>(size, sort_tile); ++k) x[k] = -int(k);
  return {update(x, sorted_in_tiles(x))};
}

Problem rank_sort_problem(Size size) {
  const auto x = random_values<int>(size, -500, 500);
  return {input(x), output(sorted_in_tiles(x))};
}

Problem bitonic_step_problem(Size size) {
  const Size k = 64;
  const Size j = 16;
  const auto x = random_values<int>(size, -500, 500);
  auto y = x;
  for (Size low = 0; low + j < size; ++low) {
    if ((low & j) == 0 && (y[low] > y[low + j]) == ((low & k) == 0)) std::swap(y[low], y[low + j]);
  }
  return {update(x, y), scalar(k), scalar(j)};
}

Problem lower_bounds_problem(Size size) {
  auto sorted = random_values<int>(size, 0, 1'000'000);
  std::sort(sorted.begin(), sorted.end());
  const auto keys = random_values<int>(size, -10, 1'000'010, 2);
  std::vector<int> places;
  for (const int key : keys) {
    places.push_back(int(std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin()));
  }
  return {input(sorted), input(keys), output(places)};
}

}  // namespace

std::vector<Entry> sorts() {
  return {{tile_sort("sort_bitonic", sort_tile, bitonic_by_partner), tile_sort_problem},
          {tile_sort("sort_bitonic_pairs", sort_tile / 2, bitonic_by_pair), tile_sort_problem},
          {tile_sort("sort_odd_even", sort_tile / 2, odd_even_transposition), tile_sort_problem},
          {tile_sort("sort_odd_even_merge", sort_tile / 2, odd_even_merge), tile_sort_problem},
          {bitonic_step().ir(), bitonic_step_problem},
          {rank_sort().ir(), rank_sort_problem},
          {lower_bounds().ir(), lower_bounds_problem}};
}

}  // namespace corpus
