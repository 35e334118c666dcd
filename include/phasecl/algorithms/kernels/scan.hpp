#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <phasecl/algorithms/kernels/look_back.hpp>
#include <phasecl/algorithms/kernels/reduce.hpp>
#include <phasecl/algorithms/kernels/relay.hpp>

namespace phasecl::algorithms {

enum class ScanKind : std::uint8_t { inclusive, exclusive };

/// The scan of tiles from `x` to `y`, which may be the same buffer.
template <ElementType T, class From, class To>
struct TileScan {
  const Group& g;
  From x;
  To y;
  Value<T> identity;
  const Operator<T>& op;
  ScanKind kind;

  /// `before(the tile's total)` gives the total of all earlier tiles.
  void together(const Tile& tile, const std::function<Value<T>(const Value<T>&)>& before) const {
    const auto cells = load_tile(g, tile, x, identity);
    const auto runs =
        group_exclusive_scan(g, reduce_runs(g, tile, cells, identity, op), identity, op);
    const auto carry = before(runs.total);
    g.phase([&](Item i) {
      auto running = var<T>("running", op(carry, runs.prefix));
      for_run(tile, i, [&](auto at) { cells[at] = advance(running, cells[at]); });
    });
    g.phase([&](Item i) {
      for_striped(tile, i, [&](auto at) {
        when(tile.begin + at < x.size(), [&] { y[tile.begin + at] = cells[at]; });
      });
    });
  }

  /// In a phase; gives the tile's total. The carry stays out of the running total, where a large
  /// float would swallow each small element.
  Value<T> serially(const Tile& tile, const Value<T>& earlier) const {
    const auto carry = let("carry", earlier);
    auto running = var<T>("running", identity);
    loop(range(scan_runs(tile, carry, running), tile.end),
         [&](auto at) { y[at] = op(carry, advance(running, x[at])); });
    return running;
  }

  /// In a phase. No tile follows a short one, and leaving that out spares the compiler its loops.
  Value<T> total_if_whole(const Tile& tile) const {
    auto total = var<T>("total", identity);
    const Tile whole{tile, tile.begin, tile.begin + tile.size()};
    when(whole.end <= x.size(), [&] { total = reduce_serially(whole, x, identity, op); });
    return total;
  }

  /// Takes in one element, and gives its result.
  Value<T> advance(Var<T>& running, const Value<T>& element) const {
    const auto before = let("before", running);
    running = op(before, element);
    return kind == ScanKind::inclusive ? Value<T>(running) : before;
  }

  /// Lane k gets lane k - `distance`, and the first lanes get the identity. A constant zero in its
  /// place would compile to an instruction that is several times slower on AMD's CPUs.
  template <VectorType Wide>
  Value<Wide> shifted(const Value<Wide>& v, int distance) const {
    return vector_of<T, Wide::width>(
        [&](int k) { return k < distance ? identity : v.lane(k - distance); });
  }

  /// These two scan all whole runs, and give the position of the rest.
  Value<Index> sum_runs(const Tile& tile, const Value<T>& carry,
                        Var<T>& running) const requires NumberType<T> {
    constexpr int width = run_length<T>;
    using Wide = Vec<T, width>;
    auto so_far = var<Wide>("so_far", running);
    const auto rest = for_whole_runs<T>(tile, [&](auto at) {
      auto sums = var<Wide>("sums", load<width>(x, at));
      for (int distance = 1; distance < width; distance *= 2) sums += shifted<Wide>(sums, distance);
      store(y, at, so_far + shifted<Wide>(sums, kind == ScanKind::inclusive ? 0 : 1) + carry);
      so_far += sums.lane(width - 1);
    });
    running = so_far.lane(0);
    return rest;
  }

  Value<Index> scan_runs(const Tile& tile, const Value<T>& carry, Var<T>& running) const {
    if constexpr (NumberType<T>) {
      if (op.is_sum()) return sum_runs(tile, carry, running);
    }
    return for_whole_runs<T>(tile, [&](auto at) {
      auto own = var<T>("own", op(carry, running));
      const std::vector<Value<T>> run = read_run(x, at);
      std::vector<Value<T>> results;
      results.reserve(run.size());
      for (const Value<T>& element : run) results.push_back(let("result", advance(own, element)));
      if constexpr (NumberType<T>) {
        store(y, at, vector_of<T, run_length<T>>([&](int k) { return results[k]; }));
      } else {
        for (int k = 0; k < run_length<T>; ++k) y[at + k] = results[k];
      }
      running = op(running, reduce_run<T>(run, op));
    });
  }
};

/// A kernel that takes `x`, `y` unless it works in place, `identity` and `more`, and whose body is
/// `finish(TileScan, more...)`.
template <bool InPlace, ElementType T, class Finish, Parameter... More>
auto scan_kernel(const char* name, const Operator<T>& op, ScanKind kind, const Finish& finish,
                 const More&... more) {
  const auto body = [&]<class From, class To>(Group& g, const From& x, const To& y,
                                              const Value<T>& identity, const auto&... rest) {
    g.require(y.size() >= x.size());
    finish(TileScan<T, From, To>{g, x, y, identity, op, kind}, rest...);
  };
  if constexpr (InPlace) {
    return kernel(name, inout<T>("x"), value<T>("identity"), more...,
                  [&](Group& g, const auto& x, const auto&... rest) { body(g, x, x, rest...); });
  } else {
    return kernel(name, in<T>("x"), out<T>("y"), value<T>("identity"), more..., body);
  }
}

/// Scans each tile. `carries` is the same kind of scan of the tiles' totals, or empty for one tile.
template <bool InPlace, ElementType T>
auto scan_tiles(const Operator<T>& op, ScanKind kind, Tiling tiling) {
  const auto finish = [&](const auto& scan, const In<T>& carries) {
    const Tile tile = launch_tiles(scan.g, scan.x.size(), tiling);
    const auto at = scan.g.id() - (kind == ScanKind::inclusive ? 1 : 0);
    const auto carry = let("carry", carries.at_or(at, scan.identity));
    scan.together(tile, [&](const Value<T>&) { return carry; });
  };
  return scan_kernel<InPlace>("scan_tiles", op, kind, finish, in<T>("carries"));
}

/// Scans all of `x` on a CPU.
template <bool InPlace, ElementType T>
auto scan_in_relay(const Operator<T>& op, ScanKind kind) {
  const auto finish = [&](const auto& scan, const auto&... shares) {
    const Relay<T> relay(scan.g, scan.x.size(), shares...);
    scan.g.once([&] {
      relay.run(
          scan.identity, op, [&](const Tile& tile) { return scan.total_if_whole(tile); },
          [&](const Tile& tile, const Value<T>& carry) { return scan.serially(tile, carry); });
    });
  };
  return scan_kernel<InPlace>("scan_in_relay", op, kind, finish, inout<T>("totals"),
                              value<Index>("first_end"), value<Index>("share"),
                              value<Index>("pass"));
}

/// Scans all of `x` in one pass.
template <bool InPlace, ElementType T>
auto scan_in_one_pass(const Operator<T>& op, ScanKind kind, Tiling tiling) {
  const auto finish = [&](const auto& scan, const Mailboxes& mailboxes, const auto& stamp) {
    const Tile tile = launch_tiles(scan.g, scan.x.size(), tiling);
    const LookBack<T> look_back(scan.g, mailboxes, stamp, scan.identity, op);
    scan.together(tile, [&](const Value<T>& total) { return look_back.exchange(total); });
  };
  return scan_kernel<InPlace>("scan_in_one_pass", op, kind, finish,
                              inout<std::uint64_t, 2>("mailboxes"), value<std::uint32_t>("stamp"));
}

}  // namespace phasecl::algorithms
