#pragma once

#include <cstdint>

namespace phasecl {

/// The kinds of device that get a form of their own.
enum class Target : std::uint8_t {
  portable,  // the barrier form, for any OpenCL 1.2 device
  nvidia,    // the barrier form, with inline PTX
  cpu,       // the loop form: no barriers, each phase a loop over the items
};

/// Consecutive items, by flat id, that NVIDIA's primitives exchange values among.
inline constexpr int subgroup_size = 32;

/// The most that a buffer's size, an extent, a `value<Index>` or a launch's items may be.
inline constexpr std::int64_t size_limit = std::int64_t{1} << 40;

/// A launch is small, and takes the 32-bit form, when all of those are at most this.
inline constexpr std::int64_t small_size_limit = std::int64_t{1} << 30;

}  // namespace phasecl
