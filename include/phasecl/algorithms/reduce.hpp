#pragma once

#include <type_traits>

#include <phasecl/algorithms/fingerprint.hpp>
#include <phasecl/algorithms/kernels/reduce.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {
namespace algorithms {

/// The total of each tile, in scratch memory.
template <ElementType T>
Buffer<T> tile_totals(const Runner& run, const Buffer<T>& x, const T& identity,
                      const Operator<T>& op) {
  const Tiling tiling = tuning::stream(run.target(), sizeof(T), x.size());
  const auto totals = run.scratch<T>(shape(tiling.count(x.size())));
  run.launcher([&] { return reduce_tiles(op, tiling); }, tiling.name() + fingerprint(op))(x, totals,
                                                                                          identity);
  return totals;
}

/// One element of scratch memory.
template <ElementType T>
Buffer<T> grand_total(const Runner& run, const Buffer<T>& x, const T& identity,
                      const Operator<T>& op) {
  if (!run.groups_may_wait()) {
    const Buffer<T> totals = tile_totals(run, x, identity, op);
    return totals.size() == 1 ? totals : grand_total(run, totals, identity, op);
  }
  const Tiling tiling = tuning::one_pass_reduce(sizeof(T), op.is_sum());
  const auto launcher =
      run.launcher([&] { return reduce_in_one_pass(op, tiling); }, fingerprint(op));
  const auto total = run.scratch<T>(shape(1));
  const Mail mail = run.mail(tiling.count(x.size()), detail::word_count<T>());
  launcher(x, total, identity, mail.boxes, mail.stamp);
  return total;
}

}  // namespace algorithms

/// The elements, combined in their order by an associative operator, whose `identity` changes no
/// value that it is combined with. Waits for the result.
template <ElementType T>
T reduce(const algorithms::Runner& queue, const Buffer<T>& x,
         const std::type_identity_t<T>& identity, const OperatorOn<T>& op) {
  return x.empty() ? identity : algorithms::grand_total(queue, x, identity, op).read()[0];
}

/// The sum of the elements.
template <ElementType T>
T reduce(const algorithms::Runner& queue, const Buffer<T>& x) {
  return reduce(queue, x, T{}, {});
}

}  // namespace phasecl
