#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include <phasecl/jit.hpp>

// What the algorithms keep between calls.
namespace phasecl::algorithms {

/// Holds the values that were used last.
template <class Key, class Kept, std::size_t Capacity>
class RecentlyUsed {
 public:
  template <std::invocable Make>
  Kept find_or(const Key& key, const Make& make) {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const auto& entry) { return entry.first == key; });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.emplace_front(key, make());
      if (entries_.size() > Capacity) entries_.pop_back();
    }
    return entries_.front().second;
  }

  void erase_if(const auto& has_key) {
    entries_.remove_if([&](const auto& entry) { return has_key(entry.first); });
  }

 private:
  std::list<std::pair<Key, Kept>> entries_;
};

/// The built kernels and the scratch memory of one queue.
struct Workspace {
  using KernelKey = std::pair<std::type_index, std::string>;

  Workspace(const cl::CommandQueue& queue, const LaunchOptions& options)
      : queue(queue),
        options{options.target(queue), options.wide, options.keeps_binary},
        compute_units(
            static_cast<int>(this->queue.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>())),
        float_lanes(this->queue.device().getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()) {}

  const launch::Queue queue;
  const LaunchOptions options;
  const int compute_units;
  const std::size_t float_lanes;

  std::mutex mutex;
  RecentlyUsed<KernelKey, std::any, 256> launchers;
  std::vector<Buffer<std::uint8_t>> scratch;
  Buffer<std::uint64_t> mailboxes;
  std::uint32_t stamp = 0;  // the newest that is in the mailboxes
};

/// The workspaces of the queues that were used last. Each keeps its queue alive.
class Workspaces {
 public:
  static Workspaces& instance() {
    // Never destroyed: at exit, a driver may be gone before our destructors run.
    static Workspaces& workspaces = *new Workspaces;
    return workspaces;
  }

  std::shared_ptr<Workspace> of(const cl::CommandQueue& queue, const LaunchOptions& options) {
    const std::lock_guard lock(mutex_);
    return recent_.find_or({queue(), options.form, options.wide, options.keeps_binary},
                           [&] { return std::make_shared<Workspace>(queue, options); });
  }

  void release(const cl::CommandQueue& queue) {
    const std::lock_guard lock(mutex_);
    recent_.erase_if([&](const Key& key) { return key.queue == queue(); });
  }

 private:
  struct Key {
    cl_command_queue queue;
    std::optional<Target> form;
    bool wide;
    bool keeps_binary;
    bool operator==(const Key&) const = default;
  };

  std::mutex mutex_;
  RecentlyUsed<Key, std::shared_ptr<Workspace>, 16> recent_;
};

}  // namespace phasecl::algorithms

namespace phasecl {

/// Frees the scratch memory and the kernels that the algorithms keep for a queue, and the queue.
inline void release_workspace(const cl::CommandQueue& queue) {
  algorithms::Workspaces::instance().release(queue);
}

}  // namespace phasecl
