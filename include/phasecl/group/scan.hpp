#pragma once

#include <cmath>
#include <optional>

#include <phasecl/group/subgroup.hpp>

namespace phasecl {

template <ElementType T>
struct Scanned {
  PerItem<T> prefix;
  Value<T> total;  // of all items
};

namespace detail {

/// Scans rows of consecutive items, each by itself, and then joins the rows.
template <ElementType T>
class GroupScan {
 public:
  /// The scan is exclusive if it has an `identity`.
  GroupScan(const Group& g, const PerItem<T>& values, const Operator<T>& op,
            const std::optional<Value<T>>& identity)
      : g_(g), values_(values), op_(op), identity_(identity) {}

  Scanned<T> record() {
    // A CPU runs one loop best. On a GPU, rows of an odd length start in different banks.
    const int odd_root = static_cast<int>(std::sqrt(g_.size())) | 1;
    in_two_forms(
        g_, [&] { by_subgroups(); },
        [&] {
          when(
              g_.on(Target::cpu), [&] { by_rows(g_.size()); }, [&] { by_rows(odd_root); });
        });
    return {prefix_, let("total", total_)};
  }

 private:
  void by_subgroups() {
    const auto totals = g_.local<T>("row_totals", g_.size() / subgroup_size);
    const auto running = subgroup_inclusive_scan(g_, values_, op_);
    g_.phase([&](Item i) {
      when(i % subgroup_size == subgroup_size - 1, [&] { totals[i / subgroup_size] = running; });
    });
    if (identity_) {
      const auto earlier = subgroup_shuffle(g_, running, [](Item i) { return i - 1; });
      g_.phase([&](Item i) { prefix_ = select(i % subgroup_size == 0, *identity_, earlier); });
    } else {
      g_.phase([&](const Item&) { prefix_ = running; });
    }
    join_rows(totals, subgroup_size);
  }

  void by_rows(int length) {
    const int rows = ceil_div(g_.size(), length);
    const auto cells = g_.local<T>("scanned", g_.size());
    const auto totals = g_.local<T>("row_totals", rows);
    g_.phase([&](Item i) { cells[i] = values_; });
    g_.phase([&](Item i) {
      when(i < rows, [&] {
        const auto first = let("first", i * length);
        auto running = var<T>("running", cells[first]);
        if (identity_) cells[first] = *identity_;
        loop(range(first + 1, min(first + length, g_.size())), [&](auto k) {
          const auto before = let("before", running);
          running = op_(before, cells[k]);
          cells[k] = identity_ ? before : Value<T>(running);
        });
        totals[i] = running;
      });
    });
    g_.phase([&](Item i) { prefix_ = cells[i]; });
    join_rows(totals, length);
  }

  void join_rows(const Local<T>& totals, int length) {
    total_ = totals[0];
    if (length >= g_.size()) return;
    const auto carry = g_.per_item<T>("carry", T{});
    loop(range(1, ceil_div(g_.size(), length)), [&](auto row) {
      g_.phase([&](Item i) { carry = select(i / length == row, total_, carry); });
      total_ = op_(total_, totals[row]);
    });
    g_.phase([&](Item i) { when(i >= length, [&] { prefix_ = op_(carry, prefix_); }); });
  }

  const Group& g_;
  const PerItem<T>& values_;
  const Operator<T>& op_;
  std::optional<Value<T>> identity_;
  PerItem<T> prefix_ = g_.per_item<T>("prefix", T{});
  Var<T> total_ = var<T>("total", T{});
};

}  // namespace detail

/// Each item gets the values of the items up to itself, combined.
template <ElementType T>
Scanned<T> group_inclusive_scan(const Group& g, const PerItem<T>& values,
                                const OperatorOn<T>& op = {}) {
  return detail::GroupScan<T>(g, values, op, std::nullopt).record();
}

/// Each item gets the values of the items before it, combined. Item 0 gets `identity`.
template <ElementType T>
Scanned<T> group_exclusive_scan(const Group& g, const PerItem<T>& values,
                                const ValueLike<T>& identity, const OperatorOn<T>& op) {
  return detail::GroupScan<T>(g, values, op, identity).record();
}

/// Each item gets the sum over the items before it. For integers, the prover knows that it does.
template <ElementType T>
Scanned<T> group_exclusive_scan(const Group& g, const PerItem<T>& values) {
  const Scanned<T> sums = group_exclusive_scan(g, values, T{}, {});
  if constexpr (std::integral<T> && NumberType<T>) {
    g.contract(ir::ContractKind::prefix_sum,
               [&](const Item&) { return operands(values, sums.prefix, sums.total); });
  }
  return sums;
}

}  // namespace phasecl
