#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <phasecl/algorithms/fingerprint.hpp>
#include <phasecl/algorithms/kernels/reduce.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {
namespace algorithms {

/// The total of each tile, in scratch memory.
template <ElementType T>
Buffer<T> tile_totals(const Runner& run, const Buffer<T>& x, const T& identity,
                      const Operator<T>& op, Tiling tiling) {
  const auto totals = run.scratch<T>(shape(tiling.count(x.size())));
  const auto launcher = run.launcher([&] { return reduce_tiles(op, tiling); },
                                     tiling.name() + fingerprint(op), Favour::first_start);
  launcher(x, totals, identity);
  return totals;
}

/// Adds in halves, as a device would: integers wrap, and floats lose little.
template <NumberType T>
T sum_on_host(std::vector<T> terms) {
  for (std::size_t count = terms.size(); count > 1; count -= count / 2) {
    for (std::size_t k = 0; k < count / 2; ++k) {
      const T other = terms[count - count / 2 + k];
      if constexpr (std::integral<T>) {
        terms[k] = static_cast<T>(std::uint64_t(terms[k]) + std::uint64_t(other));
      } else {
        terms[k] += other;
      }
    }
  }
  return terms[0];
}

template <ElementType T>
T grand_total(const Runner& run, const Buffer<T>& x, const T& identity, const Operator<T>& op) {
  if constexpr (NumberType<T>) {
    const Tiling tiling = tuning::sum(run.target());
    if (op.is_sum() && tiling.count(x.size()) <= tuning::most_host_terms)
      return sum_on_host(tile_totals(run, x, identity, op, tiling).read());
  }
  if (!run.groups_may_wait()) {
    const Buffer<T> totals =
        tile_totals(run, x, identity, op, tuning::stream(run.target(), sizeof(T), x.size()));
    return totals.size() == 1 ? totals.read()[0] : grand_total(run, totals, identity, op);
  }
  const Tiling tiling = tuning::one_pass_reduce(sizeof(T), op.is_sum());
  const auto launcher =
      run.launcher([&] { return reduce_in_one_pass(op, tiling); }, fingerprint(op));
  const auto total = run.scratch<T>(shape(1));
  const Mail mail = run.mail(tiling.count(x.size()), detail::word_count<T>());
  launcher(x, total, identity, mail.boxes, mail.stamp);
  return total.read()[0];
}

}  // namespace algorithms

/// The elements, combined in their order by an associative operator, whose `identity` changes no
/// value that it is combined with. Waits for the result.
template <ElementType T>
T reduce(const algorithms::Runner& queue, const Buffer<T>& x,
         const std::type_identity_t<T>& identity, const OperatorOn<T>& op) {
  return x.empty() ? identity : algorithms::grand_total(queue, x, identity, op);
}

/// The sum of the elements.
template <ElementType T>
T reduce(const algorithms::Runner& queue, const Buffer<T>& x) {
  return reduce(queue, x, T{}, {});
}

}  // namespace phasecl
