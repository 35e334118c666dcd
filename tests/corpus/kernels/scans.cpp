#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {
namespace {

auto scan_hillis_steele() {
  return kernel("scan_hillis_steele", in<int>("x"), out<int>("y"), [](Group& g, auto x, auto y) {
    g.launch(groups(ceil_div(x.size(), 256)), items(256));
    g.require(y.size() == x.size());
    auto sums = g.local<int>("sums", 256);
    auto left = g.per_item<int>("left", 0);
    g.phase([&](Item i) { sums[i] = x.at_or(i.global(), 0); });
    loop(doubling(1, 256), [&](auto s) {
      g.phase([&](Item i) { left = select(i >= s, sums[i - s], 0); });
      g.phase([&](Item i) { sums[i] += left; });
    });
    g.phase([&](Item i) { when(i.global() < y.size(), [&] { y[i.global()] = sums[i]; }); });
  });
}

/// Both halves lie in one flat buffer, and two variables swap them.
auto scan_ping_pong() {
  return kernel("scan_ping_pong", in<int>("x"), out<int>("y"), [](Group& g, auto x, auto y) {
    const int n = 256;
    g.launch(groups(ceil_div(x.size(), n)), items(n));
    g.require(y.size() == x.size());
    auto temp = g.local<int>("temp", 2 * n);
    auto to = var<int>("to", 0);
    auto from = var<int>("from", 1);
    g.phase([&](Item i) { temp[to * n + i] = x.at_or(i.global(), 0); });
    loop(doubling(1, n), [&](auto offset) {
      to = 1 - to;
      from = 1 - to;
      g.phase([&](Item i) {
        when(
            i >= offset,
            [&] { temp[to * n + i] = temp[from * n + i] + temp[from * n + i - offset]; },
            [&] { temp[to * n + i] = temp[from * n + i]; });
      });
    });
    g.phase(
        [&](Item i) { when(i.global() < y.size(), [&] { y[i.global()] = temp[to * n + i]; }); });
  });
}

/// Exclusive. With padding, every 32nd cell is skipped, against bank conflicts.
auto scan_blelloch(const char* name, bool padded) {
  return kernel(name, in<int>("x"), out<int>("y"), [&](Group& g, auto x, auto y) {
    const int n = 256;
    g.launch(groups(ceil_div(x.size(), n)), items(n / 2));
    g.require(y.size() == x.size());
    auto temp = g.local<int>("temp", padded ? n + n / 32 : n);
    const auto cell = [&](auto k) { return padded ? let(k + (k >> 5)) : let(k); };
    auto base = let("base", g.id() * n);
    auto offset = var<Index>("offset", 1);

    g.phase([&](Item i) {
      temp[cell(i)] = x.at_or(base + i, 0);
      temp[cell(i + n / 2)] = x.at_or(base + i + n / 2, 0);
    });
    loop(halving(n / 2), [&](auto d) {
      g.phase([&](Item i) {
        when(i < d, [&] {
          auto a = cell(offset * (2 * i + 1) - 1);
          auto b = cell(offset * (2 * i + 2) - 1);
          temp[b] += temp[a];
        });
      });
      offset *= 2;
    });
    g.once([&] { temp[padded ? n - 1 + (n - 1) / 32 : n - 1] = 0; });
    loop(doubling(1, n), [&](auto d) {
      offset >>= 1;
      g.phase([&](Item i) {
        when(i < d, [&] {
          auto a = cell(offset * (2 * i + 1) - 1);
          auto b = cell(offset * (2 * i + 2) - 1);
          auto t = let("t", temp[a]);
          temp[a] = temp[b];
          temp[b] += t;
        });
      });
    });
    g.phase([&](Item i) {
      when(base + i < y.size(), [&] { y[base + i] = temp[cell(i)]; });
      when(base + i + n / 2 < y.size(), [&] { y[base + i + n / 2] = temp[cell(i + n / 2)]; });
    });
  });
}

auto scan_brent_kung() {
  return kernel("scan_brent_kung", in<int>("x"), out<int>("y"), [](Group& g, auto x, auto y) {
    g.launch(groups(ceil_div(x.size(), 256)), items(256));
    g.require(y.size() >= x.size());
    auto sums = g.local<int>("sums", 256);
    g.phase([&](Item i) { sums[i] = x.at_or(i.global(), 0); });
    loop(doubling(1, 256), [&](auto stride) {
      g.phase([&](Item i) {
        auto k = let("k", (i + 1) * 2 * stride - 1);
        when(k < 256, [&] { sums[k] += sums[k - stride]; });
      });
    });
    loop(halving(64), [&](auto stride) {
      g.phase([&](Item i) {
        auto k = let("k", (i + 1) * 2 * stride - 1);
        when(k + stride < 256, [&] { sums[k + stride] += sums[k]; });
      });
    });
    g.phase([&](Item i) { when(i.global() < x.size(), [&] { y[i.global()] = sums[i]; }); });
  });
}

/// One group walks a whole buffer in place, and carries the total from tile to tile.
auto scan_with_carry() {
  return kernel("scan_with_carry", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(1), items(64));
    auto left = g.per_item<int>("left", 0);
    loop(range(0, x.size(), 64), [&](auto base) {
      when(base > 0, [&] { g.once([&] { x[base] += x[base - 1]; }); });
      loop(doubling(1, 64), [&](auto s) {
        g.phase(
            [&](Item i) { when(i >= s && base + i < x.size(), [&] { left = x[base + i - s]; }); });
        g.phase([&](Item i) { when(i >= s && base + i < x.size(), [&] { x[base + i] += left; }); });
      });
    });
  });
}

std::vector<int> scanned_in_blocks(const std::vector<int>& x, Size block, bool inclusive) {
  std::vector<int> y(x.size());
  int sum = 0;
  for (Size k = 0; k < std::ssize(x); ++k) {
    sum = (k % block == 0 ? 0 : sum) + x[k];
    y[k] = inclusive ? sum : sum - x[k];
  }
  return y;
}

auto block_scan_problem(bool inclusive) {
  return [inclusive](Size size) -> Problem {
    const auto x = random_values<int>(size, -50, 50);
    return {input(x), output(scanned_in_blocks(x, 256, inclusive))};
  };
}

Problem whole_scan_problem(Size size) {
  const auto x = random_values<int>(size, -50, 50);
  return {update(x, scanned_in_blocks(x, size, true))};
}

}  // namespace

std::vector<Entry> scans() {
  return {{scan_hillis_steele().ir(), block_scan_problem(true)},
          {scan_ping_pong().ir(), block_scan_problem(true)},
          {scan_blelloch("scan_blelloch", false).ir(), block_scan_problem(false)},
          {scan_blelloch("scan_blelloch_padded", true).ir(), block_scan_problem(false)},
          {scan_brent_kung().ir(), block_scan_problem(true)},
          {scan_with_carry().ir(), whole_scan_problem}};
}

}  // namespace corpus
