#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <phasecl/location.hpp>

namespace phasecl {

namespace verifier {
struct Launch;
}

enum class Colour : std::uint8_t { off, on };
enum class Verdict : std::uint8_t { proved, refuted, unknown };
enum class FaultKind : std::uint8_t { race, group_race, bounds, uninitialized, division, overflow };
enum class Fence : std::uint8_t { local, global, both };

const char* name_of(Verdict verdict);
const char* name_of(FaultKind kind);
const char* name_of(Fence fence);

/// An access or an operation that takes part in a fault.
struct FaultSite {
  Location where;
  std::string action;      // "reads", "writes", ...
  std::string expression;  // such as "partial[i + s]"
  std::string buffer;      // empty for arithmetic
};

/// A launch that the interpreter ran, and in which it saw the fault.
struct Witness {
  struct Setting {
    std::string name;  // such as "x.size()", "width" or "x[3]"
    std::string value;
  };
  struct Actor {
    std::array<std::int64_t, 3> group;
    int item;  // the flat id
  };
  std::vector<Setting> arguments;
  std::vector<Setting> data;  // what the involved items read from the buffers, if it matters
  std::vector<Actor> actors;  // one for each site
  std::vector<std::int64_t> subscripts;
  std::string element;  // such as "p[1].y"; empty for arithmetic
  std::shared_ptr<const verifier::Launch> launch;
};

struct Fault {
  FaultKind kind;
  std::vector<FaultSite> sites;  // two for a race, else one
  std::string message;
  std::string cure;
  std::optional<Witness> witness;  // without one, the fault may not be real
};

struct PlacedBarrier {
  Fence fence;
  std::string reason;
  Location where;  // of the phase that follows
};

/// What one pass did to a kernel.
struct PassNote {
  std::string pass;
  std::string text;
};

struct Report {
  std::string kernel;
  Verdict verdict = Verdict::unknown;
  double milliseconds = 0;
  std::vector<Fault> faults;
  std::vector<PlacedBarrier> barriers;
  std::size_t local_bytes = 0;
  std::vector<std::string> assumptions;  // what every launch checks
  std::vector<std::string> not_proved;   // what rests on atomic_store, a primitive or a contract
  std::vector<PassNote> passes;

  /// Faults take the compiler's form, `file:line: error:`, with the source lines marked.
  std::string text(Colour colour = Colour::off) const;
  std::string json() const;
};

}  // namespace phasecl
