#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

auto histogram_global() {
  return kernel("histogram_global", in<std::uint8_t>("x"), inout<unsigned>("bins"),
                [](Group& g, auto x, auto bins) {
                  g.launch(groups(ceil_div(x.size(), 256)), items(256));
                  g.require(bins.size() == 256);
                  g.phase([&](Item i) {
                    when(i.global() < x.size(), [&] { atomic_add(bins[x[i.global()]], 1); });
                  });
                });
}

auto histogram_local() {
  return kernel(
      "histogram_local", in<std::uint8_t>("x"), inout<unsigned>("bins"),
      [](Group& g, auto x, auto bins) {
        g.launch(groups(ceil_div(x.size(), 4096)), items(128));
        g.require(bins.size() == 256);
        auto own = g.local<unsigned>("own", 256);
        g.phase([&](Item i) { loop(range(i, 256, g.size()), [&](auto k) { own[k] = 0; }); });
        g.phase([&](Item i) {
          loop(range(i.global(), x.size(), g.count() * g.size()),
               [&](auto k) { atomic_add(own[x[k]], 1); });
        });
        g.phase([&](Item i) {
          loop(range(i, 256, g.size()), [&](auto k) { atomic_add(bins[k], own[k]); });
        });
      });
}

/// An item for each row. The matrix is data, so its indices are checked.
auto csr_by_item() {
  return kernel("csr_by_item", in<unsigned>("starts"), in<unsigned>("columns"), in<float>("values"),
                in<float>("x"), out<float>("y"),
                [](Group& g, auto starts, auto columns, auto values, auto x, auto y) {
                  g.launch(groups(ceil_div(y.size(), 128)), items(128));
                  g.require(starts.size() == y.size() + 1 && columns.size() == values.size());
                  g.phase([&](Item i) {
                    auto row = let("row", i.global());
                    when(row < y.size(), [&] {
                      auto sum = var<float>("sum", 0);
                      loop(range(starts[row], min(starts[row + 1], values.size())),
                           [&](auto k) { sum += values[k] * x.at_or(columns[k], 0); });
                      y[row] = sum;
                    });
                  });
                });
}

/// Eight items for each row.
auto csr_by_team() {
  return kernel(
      "csr_by_team", in<unsigned>("starts"), in<unsigned>("columns"), in<float>("values"),
      in<float>("x"), out<float>("y"),
      [](Group& g, auto starts, auto columns, auto values, auto x, auto y) {
        g.launch(groups(ceil_div(y.size(), 16)), items(128));
        g.require(starts.size() == y.size() + 1 && columns.size() == values.size());
        auto partial = g.local<float>("partial", 128);
        g.phase([&](Item i) {
          auto row = let("row", i.global() / 8);
          partial[i] = 0;
          when(row < y.size(), [&] {
            loop(range(starts[row] + (i & 7), min(starts[row + 1], values.size()), 8),
                 [&](auto k) { partial[i] += values[k] * x.at_or(columns[k], 0); });
          });
        });
        loop(halving(4), [&](auto s) {
          g.phase([&](Item i) { when((i & 7) < s, [&] { partial[i] += partial[i + s]; }); });
        });
        g.phase([&](Item i) {
          when((i & 7) == 0 && i.global() / 8 < y.size(), [&] { y[i.global() / 8] = partial[i]; });
        });
      });
}

/// Whoever claims a vertex appends it to the next frontier.
auto bfs_step() {
  return kernel(
      "bfs_step", in<unsigned>("starts"), in<unsigned>("edges"), in<unsigned>("frontier"),
      inout<int>("levels"), out<unsigned>("next"), inout<unsigned>("count"), value<int>("level"),
      [](Group& g, auto starts, auto edges, auto frontier, auto levels, auto next, auto count,
         auto level) {
        g.launch(groups(ceil_div(frontier.size(), 64)), items(64));
        g.require(count.size() == 1);
        g.phase([&](Item i) {
          when(i.global() < frontier.size(), [&] {
            auto from = let("from", cast<Index>(frontier[i.global()]));
            loop(range(starts.at_or(from, 0), min(starts.at_or(from + 1, 0), edges.size())),
                 [&](auto e) {
                   auto to = let("to", edges[e]);
                   when(to < levels.size(), [&] {
                     auto old = let("old", atomic_compare_exchange(levels[to], -1, level));
                     when(old == -1, [&] {
                       auto slot = let("slot", atomic_add(count[0], 1));
                       when(slot < next.size(), [&] { atomic_store(next[slot], to); });
                     });
                   });
                 });
          });
        });
      });
}

auto queue_append() {
  return kernel("queue_append", in<int>("x"), out<int>("queue"), inout<unsigned>("count"),
                [](Group& g, auto x, auto queue, auto count) {
                  g.launch(groups(ceil_div(x.size(), 256)), items(256));
                  g.require(count.size() == 1 && x.size() < (1 << 30));
                  g.phase([&](Item i) {
                    when(i.global() < x.size() && x[i.global()] > 0, [&] {
                      auto slot = let("slot", atomic_add(count[0], 1));
                      when(slot < queue.size(), [&] { queue[slot] = x[i.global()]; });
                    });
                  });
                });
}

/// Labels each run of equal values in a tile with its first position, until no label changes.
auto label_runs() {
  return kernel("label_runs", in<int>("x"), out<int>("labels"), [](Group& g, auto x, auto labels) {
    g.launch(groups(x.size() / 64), items(64));
    g.require(x.size() % 64 == 0 && labels.size() == x.size());
    auto label = g.local<int>("label", 64);
    auto changed = g.local<int>("changed", 1, fill(1));
    auto better = g.per_item<int>("better", 0);
    g.phase([&](Item i) { label[i] = cast<int>(i); });
    loop_while([&] { return changed[0] != 0; },
               [&] {
                 g.phase([&](Item i) {
                   when(i == 0, [&] { changed[0] = 0; });
                   better =
                       select(i > 0 && x[i.global() - 1] == x[i.global()], label[i - 1], label[i]);
                 });
                 g.phase([&](Item i) {
                   when(better < label[i], [&] {
                     label[i] = better;
                     atomic_or(changed[0], 1);
                   });
                 });
               });
    g.phase([&](Item i) { labels[i.global()] = label[i]; });
  });
}

constexpr int word_length = 16;

/// A wavefront over the anti-diagonals, one group for each pair of words.
auto edit_distance() {
  return kernel("edit_distance", in<std::uint8_t, 2>("a"), in<std::uint8_t, 2>("b"),
                out<int>("distances"), [](Group& g, auto a, auto b, auto distances) {
                  const int n = word_length;
                  g.launch(groups(distances.size()), items(n));
                  g.require(a.extent(0) == distances.size() && b.extent(0) == distances.size());
                  g.require(a.extent(1) == n && b.extent(1) == n);
                  auto cost = g.local<int>("cost", n + 1, n + 1);
                  g.phase([&](Item i) {
                    when(i == 0, [&] { cost(0, 0) = 0; });
                    cost(0, i + 1) = cast<int>(i + 1);
                    cost(i + 1, 0) = cast<int>(i + 1);
                  });
                  loop(range(2 * n - 1), [&](auto diagonal) {
                    g.phase([&](Item i) {
                      auto j = let("j", diagonal - i);
                      when(j >= 0 && j < n, [&] {
                        auto change = let("change", select(a(g.id(), i) == b(g.id(), j), 0, 1));
                        cost(i + 1, j + 1) =
                            min(cost(i, j) + change, min(cost(i, j + 1), cost(i + 1, j)) + 1);
                      });
                    });
                  });
                  g.once([&] { distances[g.id()] = cost(n, n); });
                });
}

Problem histogram_problem(Size size) {
  const auto x = random_values<std::uint8_t>(size, 0, 255);
  std::vector<unsigned> bins(256);
  for (const std::uint8_t value : x) ++bins[value];
  return {input(x), output(bins)};
}

struct SparseRows {
  explicit SparseRows(Size rows) {
    for (const unsigned length : random_values<unsigned>(rows, 0, 11)) {
      starts.push_back(starts.back() + length);
    }
    columns = random_values<unsigned>(starts.back(), 0, int(rows - 1), 2);
  }

  std::vector<unsigned> starts{0};
  std::vector<unsigned> columns;
};

Problem csr_problem(Size size) {
  const Size rows = tiles(size, 4);
  const auto [starts, columns] = SparseRows(rows);
  const auto values = random_values<float>(std::ssize(columns), -9, 9, 3);
  const auto x = random_values<float>(rows, -9, 9, 4);
  std::vector<float> y(rows);
  for (Size row = 0; row < rows; ++row) {
    for (unsigned k = starts[row]; k < starts[row + 1]; ++k) y[row] += values[k] * x[columns[k]];
  }
  return {input(starts), input(columns), input(values), input(x), output(y)};
}

Problem bfs_problem(Size size) {
  const auto [starts, edges] = SparseRows(size);
  std::vector<unsigned> frontier;
  std::vector<int> before(size, -1);
  for (unsigned vertex = 0; vertex < size; vertex += 4) {
    frontier.push_back(vertex);
    before[vertex] = 0;
  }
  auto levels = before;
  std::vector<unsigned> next;
  for (const unsigned from : frontier) {
    for (unsigned e = starts[from]; e < starts[from + 1]; ++e) {
      if (levels[edges[e]] != -1) continue;
      levels[edges[e]] = 1;
      next.push_back(edges[e]);
    }
  }
  const std::vector count{unsigned(next.size())};
  next.resize(size);
  return {input(starts),
          input(edges),
          input(frontier),
          update(before, levels),
          output(next, {}, Order::any),
          output(count),
          scalar(1)};
}

Problem queue_problem(Size size) {
  const auto x = random_values<int>(size, -99, 99);
  auto queue = x;
  std::erase_if(queue, [](int value) { return value <= 0; });
  const std::vector count{unsigned(queue.size())};
  queue.resize(size);
  return {input(x), output(queue, {}, Order::any), output(count)};
}

Problem label_problem(Size size) {
  const auto x = random_values<int>(tiles(size, 64) * 64, 0, 1);
  std::vector<int> labels(x.size());
  for (Size k = 0; k < std::ssize(x); ++k) {
    labels[k] = k % 64 > 0 && x[k] == x[k - 1] ? labels[k - 1] : int(k % 64);
  }
  return {input(x), output(labels)};
}

Problem edit_distance_problem(Size size) {
  const Size n = word_length;
  const Size pairs = tiles(size, n * n);
  const auto a = random_values<std::uint8_t>(pairs * n, 0, 3);
  const auto b = random_values<std::uint8_t>(pairs * n, 0, 3, 2);
  std::vector<int> distances;
  for (Size pair = 0; pair < pairs; ++pair) {
    int cost[n + 1][n + 1];
    for (int y = 0; y <= n; ++y) {
      for (int x = 0; x <= n; ++x) {
        cost[y][x] = x + y;
        if (x == 0 || y == 0) continue;
        const int change = a[pair * n + y - 1] == b[pair * n + x - 1] ? 0 : 1;
        cost[y][x] =
            std::min({cost[y - 1][x - 1] + change, cost[y - 1][x] + 1, cost[y][x - 1] + 1});
      }
    }
    distances.push_back(cost[n][n]);
  }
  return {input(a, {pairs, n}), input(b, {pairs, n}), output(distances)};
}

}  // namespace

std::vector<Entry> irregular() {
  return {{histogram_global().ir(), histogram_problem},
          {histogram_local().ir(), histogram_problem},
          {csr_by_item().ir(), csr_problem},
          {csr_by_team().ir(), csr_problem},
          {bfs_step().ir(), bfs_problem},
          {queue_append().ir(), queue_problem},
          {label_runs().ir(), label_problem},
          {edit_distance().ir(), edit_distance_problem}};
}

}  // namespace corpus
