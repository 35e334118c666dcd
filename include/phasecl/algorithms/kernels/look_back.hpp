#pragma once

#include <cstdint>

#include <phasecl/group.hpp>

namespace phasecl::algorithms {

using Mailboxes = InOut<std::uint64_t, 2>;

/// Hands each group's total on to the later groups. They wait for it, so this is only for devices
/// on which the earlier groups are sure to finish.
///
/// Groups form batches of `g.size()`. Each posts its total in its mailbox, but the last of a batch
/// posts the total of all groups so far. So one mailbox an item covers all that a group needs, and
/// the order of combining never depends on timing. Each word of a mailbox carries the launch's
/// `stamp`, so no fence is needed.
template <ElementType T>
class LookBack {
 public:
  LookBack(const Group& g, const Mailboxes& mailboxes, const Value<std::uint32_t>& stamp,
           const Value<T>& identity, const Operator<T>& op)
      : g_(g), mailboxes_(mailboxes), stamp_(stamp), identity_(identity), op_(op) {
    g.require(mailboxes.extent(0) == g.count() && mailboxes.extent(1) == words_);
  }

  /// Takes this group's total, and gives that of all earlier groups. Only a group for which
  /// `is_wanted` holds is sure to get it: the others wait only if they have to.
  Value<T> exchange(const Value<T>& total, const Value<bool>& is_wanted = true) const {
    const auto ends_batch = let("ends_batch", place_ == g_.size() - 1);
    auto before = var<T>("before", identity_);
    g_.once([&] { when(!ends_batch, [&] { post(total); }); });
    when(is_wanted || ends_batch, [&] {
      before = group_reduce(g_, receive(), op_);
      g_.once([&] { when(ends_batch, [&] { post(let("so_far", op_(before, total))); }); });
    });
    return before;
  }

 private:
  void post(const Value<T>& message) const {
    int k = 0;
    for (const detail::Word& word : detail::words_of(message)) {
      atomic_store(mailboxes_(g_.id(), k++), cast<std::uint64_t>(stamp_) << 32 | word);
    }
  }

  /// Item 0 hears from the last batch, and the next items from this batch's earlier groups.
  PerItem<T> receive() const {
    const auto received = g_.per_item<T>("received", identity_);
    const auto letters = g_.per_item_array<std::uint64_t>("letters", words_, 0);
    g_.phase([&](Item i) {
      const auto sender = let("sender", g_.id() - place_ - 1 + i);
      const auto is_late = [&] {
        auto late = var<bool>("late", false);
        for (int k = 0; k < words_; ++k) letters[k] = atomic_load(mailboxes_(sender, k));
        for (int k = 0; k < words_; ++k) late = late || (letters[k] >> 32) != stamp_;
        return Value<bool>(late);
      };
      when(sender >= 0 && i <= place_, [&] {
        loop_while(is_late, [] {});
        received = detail::from_words<T>([&](int k) { return cast<std::uint32_t>(letters[k]); });
      });
    });
    return received;
  }

  const Group& g_;
  Mailboxes mailboxes_;
  Value<std::uint32_t> stamp_;
  Value<T> identity_;
  Operator<T> op_;
  int words_ = detail::word_count<T>();
  Value<Index> place_ = let("place", g_.id() % g_.size());
};

}  // namespace phasecl::algorithms
