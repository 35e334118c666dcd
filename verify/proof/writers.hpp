#pragma once

#include "verify/summary/summary.hpp"

namespace phasecl::verifier {

/// A condition under which `write` has surely reached `cell` when `read` happens: "some item wrote
/// this", with likely items and trips put in for "some". The two share the trips of their first
/// `same_trips` loops; if `in_earlier_trip`, the write is from an earlier trip of the next one.
Term has_written(const Summary& summary, const Access& write, const Access& read, const Terms& cell,
                 std::size_t same_trips, bool in_earlier_trip);

/// A condition under which a write does happen, given that its first `known_loops` loops are
/// running.
Term surely_happens(const Access& write, std::size_t known_loops);

}  // namespace phasecl::verifier
