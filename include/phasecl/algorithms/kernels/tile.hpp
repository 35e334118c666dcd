#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <phasecl/algorithms/tuning.hpp>
#include <phasecl/group.hpp>

// The parts that kernels over one tile of a buffer share.
namespace phasecl::algorithms {

/// A group's tile: the elements from `begin` to `end`. Only the last tile is short.
struct Tile : Tiling {
  Value<Index> begin;
  Value<Index> end;
};

inline Tile tile_of(const Value<Index>& number, const Value<Index>& size, Tiling tiling) {
  const auto begin = let("begin", number * tiling.size());
  return {tiling, begin, let("end", min(begin + tiling.size(), size))};
}

/// Launches a group for each tile.
inline Tile launch_tiles(const Group& g, const Value<Index>& size, Tiling tiling) {
  g.launch(groups(ceil_div(size, tiling.size())), items(tiling.items));
  return tile_of(g.id(), size, tiling);
}

/// Calls `visit(position in the tile)` for an item's share, with neighbours at adjacent positions.
inline void for_striped(const Tiling& tile, const Item& i,
                        const std::function<void(const Value<Index>&)>& visit) {
  loop(range(tile.per_item), [&](auto k) { visit(k * tile.items + i); });
}

/// The same, with each item on a run of its own.
inline void for_run(const Tiling& tile, const Item& i,
                    const std::function<void(const Value<Index>&)>& visit) {
  loop(range(tile.per_item), [&](auto k) { visit(i * tile.per_item + k); });
}

/// The tile in local memory, filled up with `padding`.
template <ElementType T, ir::Mode M>
Local<T> load_tile(const Group& g, const Tile& tile,
                   const ArrayHandle<T, 1, ir::Storage::global, M>& x,
                   const ValueLike<T>& padding) {
  const auto cells = g.local<T>("tile", tile.size());
  g.phase([&](Item i) {
    for_striped(tile, i, [&](auto at) { cells[at] = x.at_or(tile.begin + at, padding); });
  });
  return cells;
}

/// Each item's run, combined.
template <ElementType T>
PerItem<T> reduce_runs(const Group& g, const Tile& tile, const Local<T>& cells,
                       const Value<T>& identity, const Operator<T>& op) {
  const auto total = g.per_item<T>("run_total", identity);
  g.phase([&](Item i) { for_run(tile, i, [&](auto at) { total = op(total, cells[at]); }); });
  return total;
}

/// `atomic_store` of any element, for a subscript that comes from data.
template <ElementType T, ir::Mode M>
void scatter(Ref<T, M>&& place, const ValueLike<T>& value) {
  if constexpr (VectorType<T> || StructType<T>) {
    detail::for_each_part<T>(
        [&](auto part) { scatter(part(Ref<T, M>(place.term())), part(value)); });
  } else {
    atomic_store(std::move(place), value);
  }
}

/// The lanes of a CPU's vector of `T`.
template <ElementType T>
inline constexpr int lanes_of = std::clamp<int>(tuning::vector_bytes / sizeof(T), 1, 16);

/// The elements that a CPU takes at once.
template <ElementType T>
inline constexpr int run_length = NumberType<T> ? lanes_of<T> : tuning::serial_run;

/// Reads them. Numbers come as one vector, which a compiler cannot turn into slow gathers.
template <ElementType T, ir::Mode M>
std::vector<Value<T>> read_run(const ArrayHandle<T, 1, ir::Storage::global, M>& x,
                               const Value<Index>& first) {
  std::vector<Value<T>> run;
  run.reserve(run_length<T>);
  if constexpr (NumberType<T>) {
    const auto lanes = let("lanes", load<run_length<T>>(x, first));
    for (int k = 0; k < run_length<T>; ++k) run.push_back(lanes.lane(k));
  } else {
    for (int k = 0; k < run_length<T>; ++k) run.push_back(let("element", x[first + k]));
  }
  return run;
}

/// Calls `visit(position)` for each whole run, and gives the position of the rest. The tile must
/// start at a multiple of the runs' length.
template <ElementType T>
Value<Index> for_whole_runs(const Tile& tile,
                            const std::function<void(const Value<Index>&)>& visit) {
  loop(range(tile.begin, tile.end - (run_length<T> - 1), run_length<T>), visit);
  return tile.end / run_length<T> * run_length<T>;
}

/// The vector of `lane(0)`, `lane(1)`, ...
template <NumberType T, int N>
Value<Vec<T, N>> vector_of(const std::function<Value<T>(int)>& lane) {
  std::vector<detail::Term> lanes;
  lanes.reserve(N);
  for (int k = 0; k < N; ++k) lanes.push_back(lane(k).term());
  return Value<Vec<T, N>>(detail::compose(type_of<Vec<T, N>>(), lanes));
}

}  // namespace phasecl::algorithms
