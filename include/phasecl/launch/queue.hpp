#pragma once

#include <span>
#include <vector>

#include <phasecl/launch/opencl.hpp>

namespace phasecl::launch {

/// Events as the C API takes them.
class WaitList {
 public:
  explicit WaitList(std::span<const cl::Event> events) {
    for (const cl::Event& event : events) {
      if (event() != nullptr) handles_.push_back(event());
    }
  }
  cl_uint size() const { return static_cast<cl_uint>(handles_.size()); }
  const cl_event* data() const { return handles_.empty() ? nullptr : handles_.data(); }

 private:
  std::vector<cl_event> handles_;
};

/// A command queue, with the facts about it that each launch needs.
class Queue {
 public:
  Queue() = default;

  explicit Queue(const cl::CommandQueue& queue) : queue_(queue) {
    if (queue() == nullptr) refuse("the command queue is null; phasecl::default_queue() gives one");
    context_ = queue.getInfo<CL_QUEUE_CONTEXT>()();
    properties_ = queue.getInfo<CL_QUEUE_PROPERTIES>();
  }

  const cl::CommandQueue& get() const { return queue_; }
  cl_command_queue handle() const { return queue_(); }
  cl_context context() const { return context_; }
  cl::Device device() const { return queue_.getInfo<CL_QUEUE_DEVICE>(); }
  bool is_in_order() const { return (properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  bool profiles() const { return (properties_ & CL_QUEUE_PROFILING_ENABLE) != 0; }

  /// Completes after `events`, or, if there are none, after all that was enqueued so far.
  cl::Event marker(std::span<const cl::Event> events = {}) const {
    const WaitList list(events);
    cl::Event marker;
    check(clEnqueueMarkerWithWaitList(handle(), list.size(), list.data(), &marker()),
          "enqueue a marker");
    flush();
    return marker;
  }

  /// Holds back all that is enqueued from now on.
  void wait_for(const cl::Event& event) const {
    check(clEnqueueBarrierWithWaitList(handle(), 1, &event(), nullptr), "enqueue a barrier");
  }

  /// Another queue may wait for a command only once it is flushed.
  void flush() const { check(clFlush(handle()), "flush a queue"); }

  /// Makes the next command follow all earlier ones.
  void keep_order() const {
    if (!is_in_order()) wait_for(marker());
  }

 private:
  cl::CommandQueue queue_;
  cl_context context_ = nullptr;  // kept alive by the queue
  cl_command_queue_properties properties_ = 0;
};

}  // namespace phasecl::launch
