#pragma once

#include <cstdint>

#include "tests/evidence/judge.hpp"

namespace evidence {

/// A kernel written at random in the public language, with launches of every size up to three
/// groups, each on several kinds of data.
Trial random_trial(std::uint64_t seed);

}  // namespace evidence
