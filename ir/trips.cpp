#include "ir/trips.hpp"

#include <phasecl/ir/arithmetic.hpp>

#include "ir/build.hpp"

namespace phasecl::ir {

std::optional<std::int64_t> trips_of(const For& loop) {
  const auto begin = constant_value(loop.begin);
  const auto end = constant_value(loop.end);
  const auto step = constant_value(loop.step);
  if (!begin || !end || !step) return std::nullopt;
  if (loop.steps == Steps::range) {
    if (*step < 1) return std::nullopt;
    const Exact trips = (Exact{*end} - *begin + *step - 1) / *step;
    return saturated(Scalar::i64, std::max<Exact>(trips, 0)).integer;
  }
  std::int64_t trips = 0;
  if (loop.steps == Steps::halving) {
    for (Exact k = *begin; k >= 1; k /= 2) ++trips;
    return trips;
  }
  if (*begin < 1) return std::nullopt;
  for (Exact k = *begin; k < *end; k *= 2) ++trips;
  return trips;
}

}  // namespace phasecl::ir
