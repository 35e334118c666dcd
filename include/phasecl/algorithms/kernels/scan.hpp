#pragma once

#include <cstdint>
#include <functional>

#include <phasecl/algorithms/kernels/look_back.hpp>
#include <phasecl/algorithms/kernels/reduce.hpp>

namespace phasecl::algorithms {

enum class ScanKind : std::uint8_t { inclusive, exclusive };

/// The scan of one tile from `x` to `y`, which may be the same buffer.
template <ElementType T, class From, class To>
struct TileScan {
  const Group& g;
  Tile tile;
  From x;
  To y;
  Value<T> identity;
  const Operator<T>& op;
  ScanKind kind;

  /// `before(the tile's total)` gives the total of all earlier tiles.
  void together(const std::function<Value<T>(const Value<T>&)>& before) const {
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

  void serially(const Value<T>& carry) const {
    g.once([&] {
      auto running = var<T>("running", carry);
      loop(range(sum_whole_vectors(running), tile.end),
           [&](auto at) { y[at] = advance(running, x[at]); });
    });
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

  /// Scans what can be scanned a vector at a time, and gives the position of the rest.
  Value<Index> sum_whole_vectors(Var<T>& running) const {
    if constexpr (NumberType<T>) {
      if (!op.is_sum()) return tile.begin;
      constexpr int width = lanes_of<T>;
      using Wide = Vec<T, width>;
      const auto vectors = let("vectors", (tile.end - tile.begin) / width);
      auto carry = var<Wide>("carry", running);
      loop(range(vectors), [&](auto k) {
        auto sums = var<Wide>("sums", load<width>(x, tile.begin + k * width));
        for (int distance = 1; distance < width; distance *= 2)
          sums += shifted<Wide>(sums, distance);
        store(y, tile.begin + k * width,
              carry + shifted<Wide>(sums, kind == ScanKind::inclusive ? 0 : 1));
        carry += sums.lane(width - 1);
      });
      running = carry.lane(0);
      return tile.begin + vectors * width;
    }
    return tile.begin;
  }
};

/// A kernel that takes `x`, `y` unless it works in place, `identity` and `more`, and whose body is
/// `finish(TileScan, more...)`.
template <bool InPlace, ElementType T, class Finish, Parameter... More>
auto scan_kernel(const char* name, const Operator<T>& op, ScanKind kind, Tiling tiling,
                 const Finish& finish, const More&... more) {
  const auto body = [&]<class From, class To>(Group& g, const From& x, const To& y,
                                              const Value<T>& identity, const auto&... rest) {
    const Tile tile = launch_tiles(g, x.size(), tiling);
    g.require(y.size() >= x.size());
    finish(TileScan<T, From, To>{g, tile, x, y, identity, op, kind}, rest...);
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
    const auto at = scan.g.id() - (kind == ScanKind::inclusive ? 1 : 0);
    const auto carry = let("carry", carries.at_or(at, scan.identity));
    scan.together([&](const Value<T>&) { return carry; });
  };
  return scan_kernel<InPlace>("scan_tiles", op, kind, tiling, finish, in<T>("carries"));
}

/// Scans all of `x`, with one item a group, once it is launched for passes 0 and 1.
template <bool InPlace, ElementType T>
auto scan_in_two_passes(const Operator<T>& op, ScanKind kind, Tiling tiling) {
  const auto finish = [&](const auto& scan, const InOut<T>& totals, const Value<int>& pass) {
    in_two_passes<T>(
        scan.g, pass, totals, scan.identity, op,
        [&] { return reduce_serially(scan.tile, scan.x, scan.identity, op); },
        [&](const Value<T>& carry) { scan.serially(carry); });
  };
  return scan_kernel<InPlace>("scan_in_two_passes", op, kind, tiling, finish, inout<T>("totals"),
                              value<int>("pass"));
}

/// Scans all of `x` in one pass.
template <bool InPlace, ElementType T>
auto scan_in_one_pass(const Operator<T>& op, ScanKind kind, Tiling tiling) {
  const auto finish = [&](const auto& scan, const Mailboxes& mailboxes, const auto& stamp) {
    const LookBack<T> look_back(scan.g, mailboxes, stamp, scan.identity, op);
    scan.together([&](const Value<T>& total) { return look_back.exchange(total); });
  };
  return scan_kernel<InPlace>("scan_in_one_pass", op, kind, tiling, finish,
                              inout<std::uint64_t, 2>("mailboxes"), value<std::uint32_t>("stamp"));
}

}  // namespace phasecl::algorithms
