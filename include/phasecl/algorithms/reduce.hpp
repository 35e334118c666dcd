#pragma once

#include <type_traits>

#include <phasecl/algorithms/fingerprint.hpp>
#include <phasecl/algorithms/kernels/reduce.hpp>
#include <phasecl/algorithms/runner.hpp>

namespace phasecl {
namespace algorithms {

/// The total of each tile, in scratch memory.
template <Element T>
Buffer<T> tile_totals(const Runner& run, const Buffer<T>& x, const T& identity,
                      const Operator<T>& op) {
  const Tiling tiling = tuning::stream(run.target(), sizeof(T));
  const auto totals = run.scratch<T>(shape(tiling.count(x.size())));
  run.launcher([&] { return reduce_tiles(op, tiling); }, fingerprint(op))(x, totals, identity);
  return totals;
}

}  // namespace algorithms

/// The elements, combined in their order by an associative operator, whose `identity` changes no
/// value that it is combined with. Waits for the result.
template <Element T>
T reduce(const algorithms::Runner& queue, const Buffer<T>& x,
         const std::type_identity_t<T>& identity, const OperatorOn<T>& op) {
  if (x.empty()) return identity;
  Buffer<T> totals = algorithms::tile_totals(queue, x, identity, op);
  while (totals.size() > 1) totals = algorithms::tile_totals(queue, totals, identity, op);
  return totals.read()[0];
}

/// The sum of the elements.
template <Element T>
T reduce(const algorithms::Runner& queue, const Buffer<T>& x) {
  return reduce(queue, x, T{}, {});
}

}  // namespace phasecl
