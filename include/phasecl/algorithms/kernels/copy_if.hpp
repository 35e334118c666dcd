#pragma once

#include <cstdint>

#include <phasecl/algorithms/fingerprint.hpp>
#include <phasecl/algorithms/kernels/look_back.hpp>
#include <phasecl/algorithms/kernels/tile.hpp>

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

/// Copies what one tile keeps to `y`. The last tile writes how many all tiles keep to `kept`.
template <ElementType T>
class TileFilter {
 public:
  TileFilter(const Group& g, const In<T>& x, const Out<T>& y, const Out<Count>& kept,
             const Predicate<T>& keep, Tiling tiling)
      : g_(g), tile_(launch_tiles(g, x.size(), tiling)), x_(x), y_(y), kept_(kept), keep_(keep) {
    g.require(kept.size() == 1);
  }

  /// `before(how many the tile keeps)` gives how many the earlier tiles keep.
  void together(const std::function<Value<Count>(const Value<Count>&)>& before) const {
    const auto cells = load_tile(g_, tile_, x_, x_[tile_.begin]);
    const auto run = g_.per_item_array<T>("run", tile_.per_item, T{});
    const auto own = g_.per_item<unsigned>("own", 0);
    const auto length = let("length", tile_.end - tile_.begin);
    const auto for_kept = [&](const Item& i, const auto& visit) {
      loop(range(tile_.per_item), [&](auto k) {
        const auto is_kept = keep_(run[k]);
        when(k < length - i * tile_.per_item && is_kept, [&] { visit(run[k]); });
      });
    };
    g_.phase([&](Item i) {
      loop(range(tile_.per_item), [&](auto k) { run[k] = cells[i * tile_.per_item + k]; });
      for_kept(i, [&](const Value<T>&) { own += 1; });
    });
    const auto ranks = group_exclusive_scan(g_, own, 0, {});
    g_.phase([&](Item i) {
      for_kept(i, [&](const Value<T>& element) {
        scatter(cells[min(ranks.prefix, tile_.size() - 1)], element);
        ranks.prefix += 1;
      });
    });
    const auto first = before(ranks.total);
    g_.phase([&](Item i) { write(i, cells, ranks.total, first); });
    g_.once([&] { report(first + ranks.total); });
  }

  Value<Count> count_serially() const { return count_share(tile_, 0, x_, keep_); }

  /// Stores every element and steps past those that it keeps, so that no branch rests on data.
  void serially(const Value<Count>& before) const {
    constexpr int batch = tuning::serial_batch;
    const auto cells = g_.local<T>("batch", batch, fill(T{}));
    g_.phase([&](Item i) {
      auto first = var<Count>("first", before);
      loop(range(tile_.begin, tile_.end, batch), [&](auto begin) {
        auto count = var<unsigned>("count", 0);
        loop(range(begin, min(begin + batch, tile_.end)), [&](auto at) {
          const auto element = let("element", x_[at]);
          cells[count % batch] = element;
          count += keep_(element);
        });
        write(i, cells, count, first);
        first += count;
      });
      report(first);
    });
  }

 private:
  void write(const Item& i, const Local<T>& cells, const Value<unsigned>& count,
             const Value<Count>& first) const {
    const auto begin = let("to", clamp(cast<Index>(first), 0, y_.size()));
    const auto end = min(min(cast<Index>(count), cells.size()), y_.size() - begin);
    loop(range(i, end, tile_.items), [&](auto k) { scatter(y_[begin + k], cells[k]); });
  }

  void report(const Value<Count>& kept) const {
    when(g_.id() == g_.count() - 1, [&] { kept_[0] = kept; });
  }

  const Group& g_;
  Tile tile_;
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
                  const TileFilter<T> filter(g, x, y, kept, keep, tiling);
                  const auto before = let("before", ends.at_or(g.id() - 1, 0));

                  filter.together([&](const Value<Count>&) { return before; });
                });
}

/// With one item a group, and to be launched for passes 0 and 1.
template <ElementType T>
auto copy_if_in_two_passes(const Predicate<T>& keep, Tiling tiling) {
  return kernel("copy_if_in_two_passes", in<T>("x"), out<T>("y"), out<Count>("kept"),
                inout<Count>("counts"), value<int>("pass"),
                [&](Group& g, auto x, auto y, auto kept, auto counts, auto pass) {
                  const TileFilter<T> filter(g, x, y, kept, keep, tiling);
                  in_two_passes<Count>(
                      g, pass, counts, 0, {}, [&] { return filter.count_serially(); },
                      [&](const Value<Count>& before) { filter.serially(before); });
                });
}

template <ElementType T>
auto copy_if_in_one_pass(const Predicate<T>& keep, Tiling tiling) {
  return kernel(
      "copy_if_in_one_pass", in<T>("x"), out<T>("y"), out<Count>("kept"),
      inout<std::uint64_t, 2>("mailboxes"), value<std::uint32_t>("stamp"),
      [&](Group& g, auto x, auto y, auto kept, auto mailboxes, auto stamp) {
        const TileFilter<T> filter(g, x, y, kept, keep, tiling);
        const LookBack<Count> look_back(g, mailboxes, stamp, 0, {});
        filter.together([&](const Value<Count>& count) { return look_back.exchange(count); });
      });
}

}  // namespace phasecl::algorithms
