#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include <phasecl/launch/device_kernel.hpp>
#include <phasecl/launch/launched.hpp>

namespace phasecl {

/// A `Launcher` without its types. Copies share the built kernel, and threads may share either.
class AnyLauncher {
 public:
  AnyLauncher(const cl::CommandQueue& queue, launch::Program program,
              const LaunchOptions& options = {})
      : queue_(std::make_shared<launch::Queue>(queue)),
        kernel_(std::make_shared<launch::DeviceKernel>(*queue_, std::move(program), options)) {}

  // A move copies, so that no launcher is left without its kernel.
  AnyLauncher(const AnyLauncher&) = default;
  AnyLauncher& operator=(const AnyLauncher&) = default;

  const launch::Program& program() const { return kernel_->program(); }
  const launch::Form& form() const { return kernel_->form(); }
  const cl::CommandQueue& queue() const { return queue_->get(); }

  /// Follows all that is in this queue and in the buffers' queues, and holds back what comes later
  /// in the buffers' queues.
  Launched launch(launch::Arguments arguments) const {
    const std::vector<const launch::Queue*> others = other_queues(arguments);
    const bool needs_event = !others.empty() || !queue_->is_in_order() || queue_->profiles();
    cl::Event done = kernel_->launch(*queue_, arguments, needs_event, [&] {
      std::vector<cl::Event> earlier;
      if (!queue_->is_in_order()) earlier.push_back(queue_->marker());
      for (const launch::Queue* other : others) earlier.push_back(other->marker());
      return earlier;
    });
    if (!others.empty()) queue_->flush();
    for (const launch::Queue* other : others) other->wait_for(done);
    return {queue_, std::move(done)};
  }

  /// Waits for `events`, and adds no other order to the queue's own.
  cl::Event launch(launch::Arguments arguments, std::span<const cl::Event> events) const {
    return kernel_->launch(*queue_, arguments, true, [&] { return events; });
  }

 protected:
  void move_to(const cl::CommandQueue& queue) {
    const launch::Queue other(queue);
    if (other.context() != queue_->context() || other.device()() != queue_->device()()) {
      launch::refuse(program().name, " was built for another context or device than this queue's");
    }
    queue_ = std::make_shared<launch::Queue>(other);
  }

 private:
  std::vector<const launch::Queue*> other_queues(launch::Arguments arguments) const {
    std::vector<const launch::Queue*> queues;
    for (const launch::Argument& argument : arguments) {
      if (argument.buffer == nullptr || argument.buffer->empty()) continue;
      const launch::Queue& home = argument.buffer->home();
      const auto is_home = [&](const launch::Queue* q) { return q->handle() == home.handle(); };
      if (!is_home(queue_.get()) && std::none_of(queues.begin(), queues.end(), is_home)) {
        queues.push_back(&home);
      }
    }
    return queues;
  }

  std::shared_ptr<const launch::Queue> queue_;  // cheaper to share than a driver's handle
  std::shared_ptr<launch::DeviceKernel> kernel_;
};

}  // namespace phasecl
