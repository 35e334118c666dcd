#pragma once

#include <memory>
#include <utility>

#include <phasecl/launch/queue.hpp>

namespace phasecl {

/// A launch that is enqueued. It converts to a `cl::Event`.
///
/// An event can cost a driver half as much again as its launch, and most are never looked at. So on
/// an in-order queue that does not profile, it is a marker, enqueued at the first conversion.
class Launched {
 public:
  /// `event` is null if the launch has none of its own.
  Launched(std::shared_ptr<const launch::Queue> queue, cl::Event event)
      : queue_(std::move(queue)), event_(std::move(event)) {}

  cl::Event event() const {
    if (event_() == nullptr) event_ = queue_->marker();
    return event_;
  }
  operator cl::Event() const { return event(); }

  cl_int wait() const { return event().wait(); }

 private:
  std::shared_ptr<const launch::Queue> queue_;
  mutable cl::Event event_;
};

}  // namespace phasecl
