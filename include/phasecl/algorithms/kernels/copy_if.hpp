#pragma once

#include <cstdint>

#include <phasecl/algorithms/fingerprint.hpp>
#include <phasecl/algorithms/kernels/look_back.hpp>
#include <phasecl/algorithms/kernels/relay.hpp>

namespace phasecl::algorithms {

using Count = std::int64_t;

/// How many elements pass in the share of a tile that starts at `first`.
template <ElementType T>
Value<unsigned> count_share(const Tile& tile, const Value<Index>& first, const In<T>& x,
                            const Predicate<T>& keep) {
  auto count = var<unsigned>("count", 0);
  loop(range(tile.begin + first, tile.end, tile.items), [&](auto at) { count += keep(x[at]); });
  return count;
}

/// Copies what tiles keep to `y`. The last group writes how many all tiles keep to `kept`.
template <ElementType T>
class TileFilter {
 public:
  TileFilter(const Group& g, const In<T>& x, const Out<T>& y, const Out<Count>& kept,
             const Predicate<T>& keep)
      : g_(g), x_(x), y_(y), kept_(kept), keep_(keep) {
    g.require(kept.size() == 1);
  }

  /// `before(how many the tile keeps)` gives how many the earlier tiles keep.
  void together(const Tile& tile,
                const std::function<Value<Count>(const Value<Count>&)>& before) const {
    const auto cells = load_tile(g_, tile, x_, x_[tile.begin]);
    const auto run = g_.per_item_array<T>("run", tile.per_item, T{});
    const auto own = g_.per_item<unsigned>("own", 0);
    const auto length = let("length", tile.end - tile.begin);
    const auto for_kept = [&](const Item& i, const auto& visit) {
      loop(range(tile.per_item), [&](auto k) {
        const auto is_kept = keep_(run[k]);
        when(k < length - i * tile.per_item && is_kept, [&] { visit(run[k]); });
      });
    };
    g_.phase([&](Item i) {
      loop(range(tile.per_item), [&](auto k) { run[k] = cells[i * tile.per_item + k]; });
      for_kept(i, [&](const Value<T>&) { own += 1; });
    });
    const auto ranks = group_exclusive_scan(g_, own, 0, {});
    g_.phase([&](Item i) {
      for_kept(i, [&](const Value<T>& element) {
        scatter(cells[min(ranks.prefix, tile.size() - 1)], element);
        ranks.prefix += 1;
      });
    });
    const auto first = before(ranks.total);
    g_.phase([&](Item i) { write(i, cells, ranks.total, first); });
    g_.once([&] { report(first + ranks.total); });
  }

  void serially(const Relay<Count>& relay) const {
    const auto cells = g_.local<T>("batch", tuning::serial_batch, fill(T{}));
    g_.phase([&](Item i) {
      report(relay.run(
          0, {}, [&](const Tile& tile) { return count_share(tile, 0, x_, keep_); },
          [&](const Tile& tile, const Value<Count>& before) {
            return in_batches(i, tile, cells, before);
          }));
    });
  }

 private:
  /// Stores every element and steps past those that it keeps, so that no branch rests on data.
  Value<Count> in_batches(const Item& i, const Tile& tile, const Local<T>& cells,
                          const Value<Count>& before) const {
    constexpr int batch = tuning::serial_batch;
    auto kept = var<Count>("kept", 0);
    loop(range(tile.begin, tile.end, batch), [&](auto begin) {
      auto count = var<unsigned>("count", 0);
      loop(range(begin, min(begin + batch, tile.end)), [&](auto at) {
        const auto element = let("element", x_[at]);
        cells[count % batch] = element;
        count += keep_(element);
      });
      write(i, cells, count, before + kept);
      kept += count;
    });
    return kept;
  }

  void write(const Item& i, const Local<T>& cells, const Value<unsigned>& count,
             const Value<Count>& first) const {
    const auto begin = let("to", clamp(cast<Index>(first), 0, y_.size()));
    const auto end = min(min(cast<Index>(count), cells.size()), y_.size() - begin);
    loop(range(i, end, g_.size()), [&](auto k) { scatter(y_[begin + k], cells[k]); });
  }

  void report(const Value<Count>& kept) const {
    when(g_.id() == g_.count() - 1, [&] { kept_[0] = kept; });
  }

  const Group& g_;
  In<T> x_;
  Out<T> y_;
  Out<Count> kept_;
  const Predicate<T>& keep_;
};

/// Counts what each tile keeps.
template <ElementType T>
auto count_kept(const Predicate<T>& keep, Tiling tiling) {
  return kernel("count_kept", in<T>("x"), out<Count>("counts"),
                [&](Group& g, const In<T>& x, const Out<Count>& counts) {
                  const Tile tile = launch_tiles(g, x.size(), tiling);
                  g.require(counts.size() == g.count());
                  const auto own = g.per_item<unsigned>("own", 0);
                  g.phase([&](Item i) { own = count_share(tile, i, x, keep); });
                  const auto count = group_reduce(g, own);
                  g.once([&] { counts[g.id()] = count; });
                });
}

/// `ends` is the inclusive scan of `count_kept`'s counts, or empty for one tile.
template <ElementType T>
auto copy_tiles_if(const Predicate<T>& keep, Tiling tiling) {
  return kernel("copy_tiles_if", in<T>("x"), out<T>("y"), out<Count>("kept"), in<Count>("ends"),
                [&](Group& g, auto x, auto y, auto kept, auto ends) {
                  const Tile tile = launch_tiles(g, x.size(), tiling);
                  const TileFilter<T> filter(g, x, y, kept, keep);
                  const auto before = let("before", ends.at_or(g.id() - 1, 0));
                  filter.together(tile, [&](const Value<Count>&) { return before; });
                });
}

template <ElementType T>
auto copy_if_in_relay(const Predicate<T>& keep) {
  return kernel("copy_if_in_relay", in<T>("x"), out<T>("y"), out<Count>("kept"),
                inout<Count>("counts"), value<Index>("first_end"), value<Index>("share"),
                value<Index>("pass"), [&](Group& g, auto x, auto y, auto kept, auto... shares) {
                  const Relay<Count> relay(g, x.size(), shares...);
                  TileFilter<T>(g, x, y, kept, keep).serially(relay);
                });
}

template <ElementType T>
auto copy_if_in_one_pass(const Predicate<T>& keep, Tiling tiling) {
  return kernel("copy_if_in_one_pass", in<T>("x"), out<T>("y"), out<Count>("kept"),
                inout<std::uint64_t, 2>("mailboxes"), value<std::uint32_t>("stamp"),
                [&](Group& g, auto x, auto y, auto kept, auto mailboxes, auto stamp) {
                  const Tile tile = launch_tiles(g, x.size(), tiling);
                  const TileFilter<T> filter(g, x, y, kept, keep);
                  const LookBack<Count> look_back(g, mailboxes, stamp, 0, {});
                  filter.together(
                      tile, [&](const Value<Count>& count) { return look_back.exchange(count); });
                });
}

}  // namespace phasecl::algorithms
