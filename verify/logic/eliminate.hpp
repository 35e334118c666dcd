#pragma once

#include "verify/logic/term.hpp"

namespace phasecl::logic {

/// Whether algebra alone shows that `conditions` cannot all hold, by ruling out one of `suspects`.
///
/// To show `size - 1 - (y * width + x) >= 0`, it puts in for each unknown in turn the bound that
/// makes the whole least: `x` is at most `width - 1`, and `y` at most `height - 1`. That leaves
/// `size - height * width`, which is a requirement. `steps` limits each attempt.
bool contradicts_by_elimination(const Terms& conditions, const Terms& suspects, int steps);

}  // namespace phasecl::logic
