#pragma once

#include <optional>
#include <span>

#include "verify/summary/summary.hpp"

// Quick ways to compare many accesses with many.
namespace phasecl::verifier {

/// Where one of the two items touches a buffer.
struct Footprint {
  Term guard;
  std::vector<Span> spans;
  Term owner;  // the item, sub-group or group: one owner does not collide with itself
};
using Footprints = std::span<const Footprint>;

Term overlap(const Footprint& a, const Footprint& b);

/// One footprint that covers them all. `side` is 0 for the first item's, 1 for the second's.
Footprint envelope(Footprints footprints, int side);

struct Tally {
  bool is_apart = false;
  Term hint = 1;  // the ids and trips at which two seemed to collide
};

/// Tries every item and small trip number, ignoring what else the footprints depend on.
Tally tally(Footprints firsts, Footprints seconds);

}  // namespace phasecl::verifier
