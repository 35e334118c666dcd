#pragma once

#include <cstdint>
#include <vector>

#include <phasecl/target.hpp>

#include "verify/interpreter/interpreter.hpp"

namespace phasecl::verifier {

/// When an access to one address space happens. Each count only grows.
struct Moment {
  std::int64_t phase = 0;
  std::int64_t barrier = 0;           // of those that order the whole group
  std::int64_t subgroup_barrier = 0;  // of those that order at least a sub-group
};

struct Collision {
  FaultKind kind;
  Event earlier;
};

/// As much of the accesses to one address as a later access could race with.
class History {
 public:
  /// Adds an access, and gives those that it races with. `is_global` makes groups race too.
  std::vector<Collision> add(const Event& event, const Moment& now, bool is_global);

 private:
  struct Visit {
    int item = -1;
    std::int64_t phase = 0;
  };

  /// The first visits since a barrier by two different teams of `team_size` items. Whoever comes
  /// next is a stranger to one of the two.
  struct Visitors {
    int team_size;
    std::int64_t barrier = -1;
    Visit first{};
    Visit second{};

    void add(Visit visit, std::int64_t barrier_now);
    const Visit* stranger_to(int item, std::int64_t barrier_now) const;
  };

  /// The accesses that one node of one statement has made.
  struct Trace {
    Event first;
    Visitors subgroups{subgroup_size};
    Visitors items{1};
  };

  static void compare(const Trace& trace, const Event& event, const Moment& now, bool is_global,
                      std::vector<Collision>& collisions);

  std::vector<Trace> reads_;
  std::vector<Trace> writes_;
};

}  // namespace phasecl::verifier
