#pragma once

namespace phasecl {

/// A line of the user's source.
struct Location {
  const char* file = "";
  int line = 0;

  /// As a default argument, this is the caller's line. `std::source_location` is missing from
  /// Clang 14 and wrong in 15.
  static constexpr Location here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace phasecl
