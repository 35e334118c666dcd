#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include <phasecl/algorithms/kernels/copy_if.hpp>
#include <phasecl/algorithms/scan.hpp>

namespace phasecl {
namespace algorithms {

template <ElementType T>
void filter(const Runner& run, const Buffer<T>& x, const Buffer<T>& y, const Buffer<Count>& kept,
            const Predicate<T>& keep) {
  const Tiling tiling = tuning::stream(run.target(), sizeof(T), x.size());
  const std::size_t tiles = tiling.count(x.size());
  const std::string variant = tiling.name() + fingerprint(keep);
  if (run.groups_may_wait()) {
    const auto launcher = run.launcher([&] { return copy_if_in_one_pass(keep, tiling); }, variant);
    const Mail mail = run.mail(tiles, detail::word_count<Count>());
    launcher(x, y, kept, mail.boxes, mail.stamp);
    return;
  }
  if (tiling.is_serial()) {
    const auto relay = run.launcher([&] { return copy_if_in_relay(keep); }, variant);
    run.relay<Count>(x.size(), tuning::totalling_per_filter,
                     [&](const auto&... shares) { relay(x, y, kept, shares...); });
    return;
  }
  const auto copy = run.launcher([&] { return copy_tiles_if(keep, tiling); }, variant);
  Buffer<Count> ends;
  if (tiles > 1) {
    ends = run.scratch<Count>(shape(tiles));
    run.launcher([&] { return count_kept(keep, tiling); }, variant)(x, ends);
    scan<true, Count>(run, ends, ends, 0, {}, ScanKind::inclusive);
  }
  copy(x, y, kept, ends);
}

}  // namespace algorithms

/// Copies the elements for which `keep` holds to the start of `y`, in their order, and waits for
/// their number. `y` must have room for all of `x`.
template <ElementType T, std::invocable<const Value<T>&> Keep>
std::size_t copy_if(const algorithms::Runner& queue, const Buffer<T>& x, const Buffer<T>& y,
                    const Keep& keep) {
  if (y.size() < x.size()) {
    launch::refuse("copy_if: x has ", x.size(), " elements, but y has room for ", y.size());
  }
  if (x.empty()) return 0;
  const auto kept = queue.scratch<algorithms::Count>(shape(1));
  algorithms::filter<T>(queue, x, y, kept,
                        [&](const Value<T>& element) { return cast<bool>(keep(element)); });
  return static_cast<std::size_t>(kept.read()[0]);
}

}  // namespace phasecl
