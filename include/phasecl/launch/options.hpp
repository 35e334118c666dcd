#pragma once

#include <optional>

#include <phasecl/launch/device.hpp>
#include <phasecl/launch/queue.hpp>

namespace phasecl {

/// The defaults suit the device and the launch.
struct LaunchOptions {
  std::optional<Target> form{};
  bool wide = false;         // 64-bit index arithmetic in small launches too
  bool keeps_binary = true;  // in the cache

  Target target(const cl::CommandQueue& queue) const {
    return form ? *form : target_for(launch::Queue(queue).device());
  }
};

}  // namespace phasecl
