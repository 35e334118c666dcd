#pragma once

#include <cstdint>
#include <optional>

#include "ir/kernel.hpp"

namespace phasecl::ir {

/// How often a loop with constant bounds runs, or the largest `int64_t` if that is less.
std::optional<std::int64_t> trips_of(const For& loop);

}  // namespace phasecl::ir
