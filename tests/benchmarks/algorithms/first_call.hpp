#pragma once

#include <functional>
#include <optional>

namespace bench {

struct FirstCall {
  double cold_seconds;  // with empty disk caches
  double warm_seconds;  // with the caches that the cold run left
};

/// Runs `time` in two new processes, one after the other. This one must not have used OpenCL yet.
/// `time` gives no seconds for a job that is not offered.
std::optional<FirstCall> in_new_processes(const std::function<std::optional<double>()>& time);

}  // namespace bench
