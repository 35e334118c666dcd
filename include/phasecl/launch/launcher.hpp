#pragma once

#include <array>
#include <utility>
#include <vector>

#include <phasecl/launch/any_launcher.hpp>
#include <phasecl/launch/typed_argument.hpp>

namespace phasecl {
namespace launch {

template <class T>
concept TypedArgument = requires(const T& argument, const Program& program) {
  { argument.erased(program, 0) } -> std::same_as<Argument>;
};

}  // namespace launch

/// A built kernel, called like a function. A call checks all that the proof assumed, throws
/// `LaunchError` before anything is enqueued if something does not hold, and does not wait.
template <launch::TypedArgument... Argument>
class Launcher : public AnyLauncher {
 public:
  using AnyLauncher::AnyLauncher;

  /// Runs after all that is in its queue and its buffers' queues, as if these were one in-order
  /// queue.
  Launched operator()(const Argument&... arguments) const { return launch(erased(arguments...)); }

  /// `run.after({a, b})(x, y)` waits for those events, and leaves all other order to the caller.
  [[nodiscard]] auto after(std::vector<cl::Event> events) const {
    return [self = *this, events = std::move(events)](const Argument&... arguments) {
      return self.launch(self.erased(arguments...), events);
    };
  }

  /// The same kernel on another queue of the same context and device.
  [[nodiscard]] Launcher on(const cl::CommandQueue& queue) const {
    Launcher copy = *this;
    copy.move_to(queue);
    return copy;
  }

 private:
  std::array<phasecl::launch::Argument, sizeof...(Argument)> erased(
      const Argument&... arguments) const {
    [[maybe_unused]] std::size_t position = 0;
    return {arguments.erased(program(), position++)...};
  }
};

}  // namespace phasecl
