#pragma once

#include <phasecl/algorithms/kernels/sort_key.hpp>
#include <phasecl/group.hpp>

// Two ways for a tile to learn where its keys with each digit go. Item d works on digit d. It calls
// `announce` as soon as it has counted them, and `first` as late as it can.
namespace phasecl::algorithms {

/// From the exclusive scan of `count_digits`' counts.
template <std::integral Offset>
class ScannedPlaces {
 public:
  ScannedPlaces(const Group& g, const In<Offset, 2>& offsets) : g_(g), offsets_(offsets) {
    g.require(offsets.extent(0) == digit_values && offsets.extent(1) == g.count());
  }

  void announce(const PerItem<unsigned>&) const {}
  Value<Offset> first(const Value<Index>& digit) const { return offsets_(digit, g_.id()); }

 private:
  const Group& g_;
  In<Offset, 2> offsets_;
};

/// By adding up the earlier tiles' counts, back to one that knows its own place. That waits for
/// them, as `LookBack` does.
///
/// `board` starts as zeros. Its first rows take `count_all_digits`' counts, and then each tile has
/// a row of mailboxes. A letter is a number over two flags: the pass's parity, which spares
/// clearing them between passes, and whether the number is the end of the tile's run or just its
/// length.
template <SortKey K, std::integral Offset>
class LookedBackPlaces {
 public:
  static constexpr int flag_bits = 2;

  LookedBackPlaces(const Group& g, const InOut<Offset, 2>& board, const Value<unsigned>& shift)
      : g_(g), board_(board), pass_(let("pass", shift / digit_bits % KeyOrder<K>::digits)) {
    g.require(board.extent(0) == first_mailbox + g.count() && board.extent(1) == digit_values);
  }

  void announce(const PerItem<unsigned>& counts) const {
    when(g_.id() == 0, [&] {
      g_.phase([&](Item digit) { before_ = atomic_load(board_(pass_, digit)); });
      const auto lower = group_exclusive_scan(g_, before_, 0, {}).prefix;
      g_.phase([&](const Item&) { before_ = lower; });
    });
    g_.phase([&](Item digit) {
      length_ = cast<Offset>(counts);
      post(digit, g_.id() == 0);
    });
  }

  Value<Offset> first(const Value<Index>& digit) const {
    auto sender = var<Index>("sender", g_.id() - 1);
    loop_while([&] { return sender >= 0; },
               [&] {
                 const auto letter = atomic_load(board_(first_mailbox + sender, digit));
                 when((letter & 1) == parity(), [&] {
                   before_ += letter >> flag_bits;
                   sender = select((letter & 2) != 0, -1, sender - 1);
                 });
               });
    post(digit, true);
    return before_;
  }

 private:
  static constexpr int first_mailbox = KeyOrder<K>::digits;

  Value<Offset> parity() const { return cast<Offset>(~pass_ & 1U); }

  void post(const Value<Index>& digit, const Value<bool>& is_end) const {
    atomic_store(board_(first_mailbox + g_.id(), digit),
                 (before_ + length_) << flag_bits | cast<Offset>(is_end) << 1 | parity());
  }

  const Group& g_;
  InOut<Offset, 2> board_;
  Value<unsigned> pass_;
  PerItem<Offset> before_ = g_.per_item<Offset>("before", 0);
  PerItem<Offset> length_ = g_.per_item<Offset>("length", 0);
};

}  // namespace phasecl::algorithms
