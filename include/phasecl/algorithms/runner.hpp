#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <limits>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <phasecl/algorithms/tuning.hpp>
#include <phasecl/algorithms/workspace.hpp>

namespace phasecl::algorithms {

/// The same memory, with another element type or shape.
template <class T, int Rank>
Buffer<T, Rank> view_as(const AnyBuffer& buffer, const BufferShape<Rank>& shape) {
  return {buffer.queue(), buffer.memory(), shape};
}

/// Mailboxes for one launch: it knows its own words by their upper halves, which are `stamp`.
struct Mail {
  Buffer<std::uint64_t, 2> boxes;
  std::uint32_t stamp;
};

/// Which first call to make quick: that of each later process, or the very first. They differ on
/// PoCL, which compiles a kernel once more to hand out its binary, and has a slower cache of its
/// own.
enum class Favour : std::uint8_t { later_starts, first_start };

/// One call's hold on its queue's workspace. A queue converts to it.
class Runner {
 public:
  Runner(const cl::CommandQueue& queue, const LaunchOptions& options = {})
      : workspace_(Workspaces::instance().of(queue, options)), lock_(workspace_->mutex) {}

  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// No build outlives its call, and a failed one is tried again by the next.
  ~Runner() {
    for (const auto& build : started_) {
      try {
        build.second();
      } catch (...) {
        workspace_->launchers.erase_if([&](const auto& key) { return key == build.first; });
      }
    }
  }

  const cl::CommandQueue& queue() const { return workspace_->queue.get(); }
  Target target() const { return *workspace_->options.form; }
  int compute_units() const { return workspace_->compute_units; }
  bool has_wide_vectors() const { return workspace_->float_lanes >= 16; }

  /// Whether a group may wait for one with a lower id. NVIDIA's GPUs start groups in that order and
  /// keep them running; OpenCL promises neither.
  bool groups_may_wait() const { return target() == Target::nvidia; }

  /// A function that launches the kernel `make()`. The kernel is made again only for another
  /// `variant`, which must tell apart all that the lambda can give on this device. It is proved and
  /// built on a thread of its own, so the kernels that a call asks for early get ready side by
  /// side.
  template <std::invocable Make>
  auto launcher(const Make& make, const std::string& variant = {},
                Favour favour = Favour::later_starts) const {
    using Build = std::shared_future<decltype(jit(make(), queue()))>;
    const Workspace::KernelKey key{typeid(Make), variant};
    const auto start = [&] {
      LaunchOptions options = workspace_->options;
      if (favour == Favour::first_start && launch::is_pocl(workspace_->queue.device()))
        options.keeps_binary = false;
      const Build build = std::async(std::launch::async, [this, options, kernel = make()] {
        return jit(kernel, queue(), options);
      });
      started_.emplace_back(key, [build] { build.get(); });
      return build;
    };
    return [build = std::any_cast<Build>(workspace_->launchers.find_or(key, start))](
               const auto&... arguments) { build.get()(arguments...); };
  }

  /// Memory with unknown contents, which is this call's until it ends.
  template <class T, int Rank>
  Buffer<T, Rank> scratch(const BufferShape<Rank>& shape) const {
    if (scratch_used_ == workspace_->scratch.size()) workspace_->scratch.emplace_back();
    Buffer<std::uint8_t>& memory = workspace_->scratch[scratch_used_++];
    const std::size_t bytes = launch::limited_product(shape.extents) * sizeof(T);
    if (memory.size() < bytes) {
      memory = {};  // freed first, so that the two never add up
      memory = {queue(), uninitialized, bytes};
    }
    return {queue(), memory.memory(), shape};
  }

  /// The same, filled with zeros.
  template <class T, int Rank>
  Buffer<T, Rank> zeroed_scratch(const BufferShape<Rank>& shape) const {
    const Buffer<T, Rank> memory = scratch<T>(shape);
    memory.start_zeroing();
    return memory;
  }

  /// Calls `launch(totals, first_end, share, pass)` for each pass of a `Relay`.
  template <class T>
  void relay(std::size_t elements, double totalling, const auto& launch) const {
    const auto [cores, head, share] = tuning::relay(elements, compute_units(), totalling);
    const Buffer<T> totals = scratch<T>(shape(cores));
    launch(totals, head, share, 0);
    if (cores > 1) launch(totals, head + share, share, 1);
  }

  /// A new stamp spares each launch the clearing of its mailboxes.
  Mail mail(std::size_t groups, std::size_t words) const {
    Workspace& space = *workspace_;
    if (space.mailboxes.size() < groups * words ||
        space.stamp == std::numeric_limits<std::uint32_t>::max()) {
      space.mailboxes = {queue(), shape(groups * words)};
      space.stamp = 0;
    }
    return {view_as<std::uint64_t>(space.mailboxes, shape(groups, words)), ++space.stamp};
  }

 private:
  std::shared_ptr<Workspace> workspace_;
  std::lock_guard<std::mutex> lock_;
  mutable std::size_t scratch_used_ = 0;
  mutable std::vector<std::pair<Workspace::KernelKey, std::function<void()>>> started_;
};

/// Refuses before a first kernel writes, where only a later one would see both buffers.
inline void check_apart(std::string_view algorithm, const AnyBuffer& a, const AnyBuffer& b) {
  if (a.region().overlaps(b.region())) launch::refuse(algorithm, ": its buffers overlap");
}

}  // namespace phasecl::algorithms
