#pragma once

#include <cstdint>

#include <phasecl/launch.hpp>
#include <phasecl/launch/generate.hpp>
#include <phasecl/phasecl.hpp>

namespace phasecl {
namespace launch {

template <class Parameter>
struct ArgumentFor;

template <class T, int Rank, ir::Mode mode>
struct ArgumentFor<BufferParameter<T, Rank, mode>> : std::type_identity<BufferOf<T, Rank>> {};

template <class T>
struct ArgumentFor<ValueParameter<T>> : std::type_identity<ValueOf<T>> {};

template <>
struct ArgumentFor<ValueParameter<Index>> : std::type_identity<ValueOf<std::int64_t>> {};

}  // namespace launch

template <class... Parameter>
using LauncherFor = Launcher<typename launch::ArgumentFor<Parameter>::type...>;

/// Proves a kernel, generates the form that suits the queue's device, and builds it.
template <class... Parameter>
LauncherFor<Parameter...> jit(const Kernel<Parameter...>& kernel, const cl::CommandQueue& queue,
                              const LaunchOptions& options = {}) {
  return {queue, launch::generate(kernel.ir(), options.target(queue)), options};
}

}  // namespace phasecl
