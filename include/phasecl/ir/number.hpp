#pragma once

#include <cstdint>

namespace phasecl::ir {

/// A scalar's value, as a constant holds it: the type says which member counts.
struct Number {
  std::int64_t integer = 0;  // a u64 as its bits
  double real = 0;
};

}  // namespace phasecl::ir
