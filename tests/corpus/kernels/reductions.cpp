#include <numeric>

#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

using Partials = Local<float, 1>;

/// Each group loads one element for each item, and `tree` leaves their sum in `partial[0]`.
ir::Kernel tree_sum(const char* name, int size, void (*tree)(Group&, Partials&)) {
  return kernel(name, in<float>("x"), out<float>("sums"),
                [&](Group& g, auto x, auto sums) {
                  g.launch(groups(ceil_div(x.size(), size)), items(size));
                  g.require(sums.size() >= g.count());
                  auto partial = g.local<float>("partial", size);
                  g.phase([&](Item i) { partial[i] = x.at_or(i.global(), 0); });
                  tree(g, partial);
                  g.phase([&](Item i) { when(i == 0, [&] { sums[g.id()] = partial[0]; }); });
                })
      .ir();
}

void interleaved_tree(Group& g, Partials& partial) {
  loop(doubling(1, g.size()), [&](auto s) {
    g.phase([&](Item i) { when(i % (2 * s) == 0, [&] { partial[i] += partial[i + s]; }); });
  });
}

void strided_tree(Group& g, Partials& partial) {
  loop(doubling(1, g.size()), [&](auto s) {
    g.phase([&](Item i) {
      auto index = let("index", 2 * s * i);
      when(index < g.size(), [&] { partial[index] += partial[index + s]; });
    });
  });
}

void sequential_tree(Group& g, Partials& partial) {
  loop(halving(g.size() / 2), [&](auto s) {
    g.phase([&](Item i) { when(i < s, [&] { partial[i] += partial[i + s]; }); });
  });
}

void unrolled_tree(Group& g, Partials& partial) {
  for (int s = g.size() / 2; s > 0; s /= 2) {
    g.phase([&](Item i) { when(i < s, [&] { partial[i] += partial[i + s]; }); });
  }
}

void shifting_tree(Group& g, Partials& partial) {
  auto s = var<unsigned>("s", g.size() / 2);
  loop_while([&] { return s > 0; },
             [&] {
               g.phase([&](Item i) { when(i < s, [&] { partial[i] += partial[i + s]; }); });
               s >>= 1;
             });
}

/// For a group whose size is no power of two.
void folding_tree(Group& g, Partials& partial) {
  auto active = var<int>("active", g.size());
  loop_while(
      [&] { return active > 1; },
      [&] {
        auto half = let("half", (active + 1) / 2);
        g.phase([&](Item i) { when(i + half < active, [&] { partial[i] += partial[i + half]; }); });
        active = half;
      });
}

void butterfly_tree(Group& g, Partials& partial) {
  auto other = g.per_item<float>("other", 0);
  loop(halving(g.size() / 2), [&](auto mask) {
    g.phase([&](Item i) { other = partial[i ^ mask]; });
    g.phase([&](Item i) { partial[i] += other; });
  });
}

auto sum_first_add() {
  return kernel("sum_first_add", in<float>("x"), out<float>("sums"),
                [](Group& g, auto x, auto sums) {
                  g.launch(groups(ceil_div(x.size(), 512)), items(256));
                  g.require(sums.size() >= g.count());
                  auto partial = g.local<float>("partial", 256);
                  g.phase([&](Item i) {
                    auto k = let("k", g.id() * 512 + i);
                    auto sum = var<float>("sum", select(k < x.size(), x[k], 0));
                    when(k + 256 < x.size(), [&] { sum += x[k + 256]; });
                    partial[i] = sum;
                  });
                  sequential_tree(g, partial);
                  g.once([&] { sums[g.id()] = partial[0]; });
                });
}

auto sum_grid_stride() {
  return kernel(
      "sum_grid_stride", in<float>("x"), inout<float>("total"), [](Group& g, auto x, auto total) {
        g.launch(groups(min(ceil_div(x.size(), 1024), 1024)), items(256));
        g.require(total.size() == 1);
        auto partial = g.local<float>("partial", 256);
        g.phase([&](Item i) {
          auto sum = var<float>("sum", 0);
          loop(range(i.global(), x.size(), g.count() * g.size()), [&](auto k) { sum += x[k]; });
          partial[i] = sum;
        });
        sequential_tree(g, partial);
        g.once([&] { atomic_add(total[0], partial[0]); });
      });
}

auto argmax() {
  return kernel("argmax", in<float>("x"), out<int>("where"), [](Group& g, auto x, auto where) {
    g.launch(groups(ceil_div(x.size(), 128)), items(128));
    g.require(where.size() == g.count());
    auto best = g.local<float>("best", 128);
    auto at = g.local<int>("at", 128);
    g.phase([&](Item i) {
      best[i] = x.at_or(i.global(), -INFINITY);
      at[i] = cast<int>(i.global());
    });
    loop(halving(64), [&](auto s) {
      g.phase([&](Item i) {
        when(i < s && (best[i + s] > best[i] || (best[i + s] == best[i] && at[i + s] < at[i])),
             [&] {
               best[i] = best[i + s];
               at[i] = at[i + s];
             });
      });
    });
    g.once([&] { where[g.id()] = at[0]; });
  });
}

auto block_sums_problem(Size block) {
  return [block](Size size) -> Problem {
    const auto x = random_values<float>(size, -8, 8);
    std::vector<float> sums(tiles(size, block));
    for (Size k = 0; k < size; ++k) sums[k / block] += x[k];
    return {input(x), output(sums)};
  };
}

Problem total_problem(Size size) {
  const auto x = random_values<float>(size, -8, 8);
  return {input(x), output(std::vector{std::accumulate(x.begin(), x.end(), 0.0F)})};
}

Problem argmax_problem(Size size) {
  const auto x = random_values<float>(size, -100, 100);
  std::vector<int> where;
  for (Size k = 0; k < size; k += 128) {
    where.push_back(int(std::max_element(&x[k], x.data() + std::min(size, k + 128)) - x.data()));
  }
  return {input(x), output(where)};
}

}  // namespace

std::vector<Entry> reductions() {
  return {{tree_sum("sum_interleaved", 256, interleaved_tree), block_sums_problem(256)},
          {tree_sum("sum_strided", 256, strided_tree), block_sums_problem(256)},
          {tree_sum("sum_sequential", 256, sequential_tree), block_sums_problem(256)},
          {tree_sum("sum_unrolled", 256, unrolled_tree), block_sums_problem(256)},
          {tree_sum("sum_shifting", 256, shifting_tree), block_sums_problem(256)},
          {tree_sum("sum_folding", 192, folding_tree), block_sums_problem(192)},
          {tree_sum("sum_butterfly", 64, butterfly_tree), block_sums_problem(64)},
          {sum_first_add().ir(), block_sums_problem(512)},
          {sum_grid_stride().ir(), total_problem},
          {argmax().ir(), argmax_problem}};
}

}  // namespace corpus
