#pragma once

#include <functional>

#include <phasecl/algorithms/kernels/tile.hpp>

namespace phasecl::algorithms {

/// How a CPU's cores share a job in which each tile needs the total of all earlier ones, without
/// waiting for each other. The buffer is cut into a head and a share for each core, and one kernel
/// is launched twice. In pass 0, one core finishes the head while the others total all shares but
/// the last. In pass 1, each finishes a share.
template <ElementType T>
class Relay {
 public:
  /// `totals` has an element for each core. The others count tiles: group 0's part ends at
  /// `first_end`.
  Relay(const Group& g, const Value<Index>& size, const InOut<T>& totals,
        const Value<Index>& first_end, const Value<Index>& share, const Value<Index>& pass)
      : g_(g), size_(size), totals_(totals), first_end_(first_end), share_(share), pass_(pass) {
    g.launch(groups(totals.size()), items(1));
    g.require(pass <= 1 && totals.size() <= most_cores);
  }

  /// In a phase. Both functions give the tile's own total; `finish` takes that of all before it.
  /// After the last pass, the last group gets the total of the whole buffer.
  Value<T> run(const Value<T>& identity, const Operator<T>& op,
               const std::function<Value<T>(const Tile&)>& total,
               const std::function<Value<T>(const Tile&, const Value<T>&)>& finish) const {
    auto before = var<T>("before", identity);
    when(pass_ == 1, [&] {
      loop(range(g_.id() + 1), [&](auto earlier) { before = op(before, totals_[earlier]); });
    });

    auto own = var<T>("own", identity);
    constexpr Tiling tiling = tuning::relay_tile;
    const auto end = let("end", first_end_ + g_.id() * share_);
    loop(range(max(end - share_, 0), min(end, ceil_div(size_, tiling.size()))), [&](auto number) {
      const Tile tile = tile_of(number, size_, tiling);
      when(
          pass_ == 1 || g_.id() == 0, [&] { own = op(own, finish(tile, op(before, own))); },
          [&] { own = op(own, total(tile)); });
    });
    when(pass_ == 0, [&] { totals_[g_.id()] = own; });
    return op(before, own);
  }

 private:
  static constexpr int most_cores = 1 << 20;  // so that a part's end fits an Index

  const Group& g_;
  Value<Index> size_;
  InOut<T> totals_;
  Value<Index> first_end_;
  Value<Index> share_;
  Value<Index> pass_;
};

}  // namespace phasecl::algorithms
