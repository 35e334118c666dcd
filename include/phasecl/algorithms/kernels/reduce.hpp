#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <phasecl/algorithms/kernels/look_back.hpp>
#include <phasecl/algorithms/kernels/tile.hpp>

namespace phasecl::algorithms {

/// Combines in a tree, whose branches need not wait for each other.
template <ElementType T>
Value<T> reduce_run(std::span<const Value<T>> run, const Operator<T>& op) {
  if (run.size() == 1) return run[0];
  const auto left = let("left", reduce_run(run.first(run.size() / 2), op));
  return op(left, reduce_run(run.subspan(run.size() / 2), op));
}

/// Adds several streams of vectors side by side into `total`, which starts as zero, and gives the
/// position of the rest of the tile.
template <NumberType T, ir::Mode M>
Value<Index> add_whole_vectors(const Tile& tile, const ArrayHandle<T, 1, ir::Storage::global, M>& x,
                               Var<T>& total) {
  constexpr int streams = tuning::serial_streams, width = lanes_of<T>;
  using Wide = Vec<T, width>;
  const auto steps = let("steps", (tile.end - tile.begin) / (streams * width));
  std::vector<Var<Wide>> partial;
  partial.reserve(streams);
  for (int s = 0; s < streams; ++s) partial.emplace_back(var<Wide>("partial", total).term());
  loop(range(steps), [&](auto k) {
    for (int s = 0; s < streams; ++s)
      partial[s] += load<width>(x, tile.begin + (s * steps + k) * width);
  });
  for (int s = 1; s < streams; ++s) partial[0] += partial[s];
  for (int lane = 0; lane < width; ++lane) total = Operator<T>()(total, partial[0].lane(lane));
  return tile.begin + steps * (streams * width);
}

/// A tile, combined by one item.
template <ElementType T, ir::Mode M>
Value<T> reduce_serially(const Tile& tile, const ArrayHandle<T, 1, ir::Storage::global, M>& x,
                         const Value<T>& identity, const Operator<T>& op) {
  auto total = var<T>("total", identity);
  const auto in_bulk = [&]() -> Value<Index> {
    if constexpr (NumberType<T>) {
      if (op.is_sum()) return add_whole_vectors(tile, x, total);
    }
    return for_whole_runs<T>(
        tile, [&](auto at) { total = op(total, reduce_run<T>(read_run(x, at), op)); });
  };
  loop(range(in_bulk(), tile.end), [&](auto at) { total = op(total, x[at]); });
  return total;
}

template <ElementType T>
Value<T> reduce_together(const Group& g, const Tile& tile, const In<T>& x, const Value<T>& identity,
                         const Operator<T>& op) {
  if (op.is_sum()) {  // the order does not matter, so the items need no runs of their own
    const auto own = g.per_item<T>("own", identity);
    g.phase([&](Item i) {
      for_striped(tile, i, [&](auto at) { own = op(own, x.at_or(tile.begin + at, identity)); });
    });
    return group_reduce(g, own, op);
  }
  const auto cells = load_tile(g, tile, x, identity);
  return group_reduce(g, reduce_runs(g, tile, cells, identity, op), op);
}

/// Combines each tile of `x`, in order.
template <ElementType T>
auto reduce_tiles(const Operator<T>& op, Tiling tiling) {
  const auto body = [&](Group& g, const In<T>& x, const Out<T>& totals, const Value<T>& identity) {
    const Tile tile = launch_tiles(g, x.size(), tiling);
    g.require(totals.size() == g.count());
    if (tile.is_serial()) {
      g.once([&] { totals[g.id()] = reduce_serially(tile, x, identity, op); });
    } else {
      const auto total = reduce_together(g, tile, x, identity, op);
      g.once([&] { totals[g.id()] = total; });
    }
  };
  return kernel("reduce_tiles", in<T>("x"), out<T>("totals"), value<T>("identity"), body);
}

/// Combines all of `x` into `result[0]`.
template <ElementType T>
auto reduce_in_one_pass(const Operator<T>& op, Tiling tiling) {
  const auto body = [&](Group& g, const In<T>& x, const Out<T>& result, const Value<T>& identity,
                        const Mailboxes& mailboxes, const Value<std::uint32_t>& stamp) {
    const Tile tile = launch_tiles(g, x.size(), tiling);
    g.require(result.size() == 1);
    const LookBack<T> look_back(g, mailboxes, stamp, identity, op);
    const auto is_last = g.id() == g.count() - 1;
    const auto total = reduce_together(g, tile, x, identity, op);
    const auto before = look_back.exchange(total, is_last);
    g.once([&] { when(is_last, [&] { result[0] = op(before, total); }); });
  };
  return kernel("reduce_in_one_pass", in<T>("x"), out<T>("result"), value<T>("identity"),
                inout<std::uint64_t, 2>("mailboxes"), value<std::uint32_t>("stamp"), body);
}

}  // namespace phasecl::algorithms
