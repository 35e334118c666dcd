#pragma once

#include <string>
#include <type_traits>

#include <phasecl/algorithms/kernels/scan.hpp>
#include <phasecl/algorithms/reduce.hpp>

namespace phasecl {
namespace algorithms {

template <bool InPlace, ElementType T>
void scan(const Runner& run, const Buffer<T>& x, const Buffer<T>& y, const T& identity,
          const Operator<T>& op, ScanKind kind) {
  const Tiling tiling = tuning::stream(run.target(), sizeof(T), x.size());
  const std::size_t tiles = tiling.count(x.size());
  const std::string variant =
      tiling.name() + (kind == ScanKind::inclusive ? "inclusive" : "exclusive") + fingerprint(op);
  const auto launch = [&](const auto& launcher, const auto&... more) {
    if constexpr (InPlace) {
      launcher(x, identity, more...);
    } else {
      launcher(x, y, identity, more...);
    }
  };

  if (run.groups_may_wait()) {
    const auto whole =
        run.launcher([&] { return scan_in_one_pass<InPlace>(op, kind, tiling); }, variant);
    const Mail mail = run.mail(tiles, detail::word_count<T>());
    launch(whole, mail.boxes, mail.stamp);
    return;
  }
  if (tiling.is_serial()) {
    const auto relay = run.launcher([&] { return scan_in_relay<InPlace>(op, kind); }, variant,
                                    Favour::first_start);
    run.relay<T>(x.size(), tuning::totalling_per_scan,
                 [&](const auto&... shares) { launch(relay, shares...); });
    return;
  }
  const auto each_tile =
      run.launcher([&] { return scan_tiles<InPlace>(op, kind, tiling); }, variant);
  Buffer<T> carries;
  if (tiles > 1) {
    const Buffer<T> totals = tile_totals(run, x, identity, op, tiling);
    carries = InPlace ? totals : run.scratch<T>(shape(tiles));
    scan<InPlace>(run, totals, carries, identity, op, kind);
  }
  launch(each_tile, carries);
}

template <ElementType T>
void checked_scan(const Runner& run, const Buffer<T>& x, const Buffer<T>& y, const T& identity,
                  const Operator<T>& op, ScanKind kind) {
  if (y.size() < x.size()) {
    launch::refuse("scan: x has ", x.size(), " elements, but y has room for ", y.size());
  }
  if (x.empty()) return;
  const bool in_place = x.region().overlaps(y.region()) && x.region().begin == y.region().begin;
  (in_place ? scan<true, T> : scan<false, T>)(run, x, y, identity, op, kind);
}

}  // namespace algorithms

/// `y[k]` becomes `x[0]` to `x[k]`, combined as by `reduce`. `y` may be `x`.
template <ElementType T>
void inclusive_scan(const algorithms::Runner& queue, const Buffer<T>& x, const Buffer<T>& y,
                    const std::type_identity_t<T>& identity, const OperatorOn<T>& op) {
  algorithms::checked_scan(queue, x, y, identity, op, algorithms::ScanKind::inclusive);
}

/// `y[k]` becomes the elements before `x[k]`, combined as by `reduce`. `y` may be `x`.
template <ElementType T>
void exclusive_scan(const algorithms::Runner& queue, const Buffer<T>& x, const Buffer<T>& y,
                    const std::type_identity_t<T>& identity, const OperatorOn<T>& op) {
  algorithms::checked_scan(queue, x, y, identity, op, algorithms::ScanKind::exclusive);
}

template <ElementType T>
void inclusive_scan(const algorithms::Runner& queue, const Buffer<T>& x, const Buffer<T>& y) {
  inclusive_scan(queue, x, y, T{}, {});
}

template <ElementType T>
void exclusive_scan(const algorithms::Runner& queue, const Buffer<T>& x, const Buffer<T>& y) {
  exclusive_scan(queue, x, y, T{}, {});
}

}  // namespace phasecl
