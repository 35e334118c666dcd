#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "verify/summary/summary.hpp"

// Whether two different items can touch one address.
namespace phasecl::verifier {

using Accesses = std::vector<const Access*>;

/// How the runs of two accesses are related. The second has the twins of the first's unknowns.
struct Meeting {
  enum class Between : std::uint8_t { items, subgroups, groups };
  enum class Distance : std::uint8_t { none, next_trip, later_trip };

  Between between = Between::items;
  Terms shared_trips{};                // of the loops in one trip of which both run
  Distance distance = Distance::none;  // the second runs 1, or at least 2, trips later ...
  Term carried_trip{};                 // ... in this loop
  Term leaving = 1;                    // holds of the first
  Term arriving = 1;                   // holds of the second
  bool at_any_address = false;         // the two buffers lie over each other

  auto operator<=>(const Meeting&) const = default;
};

struct Collision {
  const Access* first;
  const Access* second;
  Term formula;
  Term hint;  // values with which the formula is likely to hold
  logic::Answer answer;
  logic::Substitution* to_second;
};

/// Gives `visit` the pairs that may collide, until it returns false. If `firsts` and `seconds` are
/// one list, each pair comes in one order.
void for_each_collision(const Summary& summary, const Accesses& firsts, const Accesses& seconds,
                        const Meeting& meeting, const std::function<bool(const Collision&)>& visit);

/// Accesses in lists within which all read, or write, in one way.
std::vector<Accesses> by_manner(const Accesses& accesses);

/// Whether the two may not be left unordered, if they meet: within one phase, or across phases.
bool races_with(const Access& a, const Access& b);
bool needs_order(const Access& a, const Access& b);

/// The subscripts and lanes are in bounds.
Term is_inside(const Summary& summary, const Access& access);

}  // namespace phasecl::verifier
