#pragma once

#include <cstdint>

#include <phasecl/group.hpp>

namespace phasecl::algorithms {

/// Takes each group's `total`, and gives it the totals of all earlier groups, combined. It waits
/// for those groups, so it is only for devices on which they are sure to finish.
///
/// Groups form batches of `g.size()`. Each posts its total in its mailbox, but the last of a batch
/// posts the total of all groups so far. So one mailbox an item covers all that a group needs, and
/// the order of combining never depends on timing. Each word of a mailbox carries the launch's
/// `stamp`, so no fence is needed.
template <Element T>
Value<T> look_back(const Group& g, const InOut<std::uint64_t, 2>& mailboxes,
                   const Value<std::uint32_t>& stamp, const Value<T>& total,
                   const ValueLike<T>& identity, const OperatorOn<T>& op) {
  const int words = detail::word_count<T>();
  const auto post = [&](const Value<T>& message) {
    int k = 0;
    for (const detail::Word& word : detail::words_of(message)) {
      atomic_store(mailboxes(g.id(), k++), cast<std::uint64_t>(stamp) << 32 | word);
    }
  };
  const auto place = let("place", g.id() % g.size());
  const auto ends_batch = let("ends_batch", place == g.size() - 1);
  const auto received = g.per_item<T>("received", identity);
  const auto letters = g.per_item_array<std::uint64_t>("letters", words, 0);

  g.once([&] { when(!ends_batch, [&] { post(total); }); });
  g.phase([&](Item i) {
    const auto sender = let("sender", g.id() - place - 1 + i);
    const auto is_late = [&] {
      auto late = var<bool>("late", false);
      for (int k = 0; k < words; ++k) letters[k] = atomic_load(mailboxes(sender, k));
      for (int k = 0; k < words; ++k) late = late || cast<std::uint32_t>(letters[k] >> 32) != stamp;
      return Value<bool>(late);
    };
    when(sender >= 0 && i <= place, [&] {
      loop_while(is_late, [] {});
      received = detail::from_words<T>([&](int k) { return cast<std::uint32_t>(letters[k]); });
    });
  });
  const auto before = let("before", group_reduce(g, received, op));
  g.once([&] { when(ends_batch, [&] { post(let("so_far", op(before, total))); }); });
  return before;
}

/// What `look_back` needs of the launch.
template <Element T>
void require_mailboxes(const Group& g, const InOut<std::uint64_t, 2>& mailboxes) {
  g.require(mailboxes.extent(0) == g.count() && mailboxes.extent(1) == detail::word_count<T>());
}

}  // namespace phasecl::algorithms
