#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include <phasecl/launch/build.hpp>
#include <phasecl/launch/options.hpp>
#include <phasecl/launch/range_memo.hpp>

namespace phasecl::launch {

/// Sizes seldom change from one launch to the next. Not setting them again pays for the checks.
class BuiltKernel {
 public:
  explicit BuiltKernel(cl::Kernel kernel)
      : kernel_(std::move(kernel)), sizes_(kernel_.getInfo<CL_KERNEL_NUM_ARGS>(), -1) {}

  const cl::Kernel& get() const { return kernel_; }

  void set(cl_uint position, std::span<const std::byte> bytes) {
    check(clSetKernelArg(kernel_(), position, bytes.size(), bytes.data()), "set an argument");
  }

  void set(cl_uint position, const cl::Buffer& memory) {
    set(position, std::as_bytes(std::span(&memory(), 1)));
  }

  void set_size(cl_uint position, std::int64_t size) {
    if (sizes_.at(position) == size) return;
    set(position, std::as_bytes(std::span(&size, 1)));
    sizes_[position] = size;
  }

 private:
  cl::Kernel kernel_;
  std::vector<std::int64_t> sizes_;
};

/// One form of a program on one device, in both index widths. Threads may share it.
class DeviceKernel {
 public:
  DeviceKernel(const Queue& queue, Program program, const LaunchOptions& options)
      : program_(std::move(program)),
        form_(program_.form_for(options.target(queue.get()))),
        options_(options) {
    check_fit(program_, form_, queue.device());
    kernel_for(queue, /*is_small=*/true);
  }

  const Program& program() const { return program_; }
  const Form& form() const { return form_; }

  /// Makes every check before it asks for the events to wait for, or enqueues anything.
  /// The event may be null, unless it `is_wanted`.
  cl::Event launch(const Queue& queue, Arguments arguments, bool is_wanted,
                   const std::invocable auto& get_events) {
    check_arguments(program_, form_, arguments, queue.context());
    // A kernel's arguments are shared state until it is enqueued.
    const std::lock_guard lock(mutex_);
    const Range range = ranges_.find(arguments);
    if (range.empty()) return queue.marker(get_events());
    BuiltKernel& kernel = kernel_for(queue, range.is_small);
    return enqueue(queue, kernel, arguments, range, WaitList(get_events()), is_wanted);
  }

 private:
  cl::Event enqueue(const Queue& queue, BuiltKernel& kernel, Arguments arguments,
                    const Range& range, const WaitList& list, bool with_event) {
    std::array<std::size_t, 3> global = work_groups(queue, range);
    if (form_.scratch_bytes != 0) prepare_scratch(queue, global[0]);
    std::array<std::size_t, 3> local{};
    for (std::size_t d = 0; d < 3; ++d) global[d] *= local[d] = form_.work_group_size[d];

    set_arguments(kernel, arguments, range);
    cl::Event done;
    const cl_int status = clEnqueueNDRangeKernel(queue.handle(), kernel.get()(), 3, nullptr,
                                                 global.data(), local.data(), list.size(),
                                                 list.data(), with_event ? &done() : nullptr);
    if (status != CL_SUCCESS) explain(status, kernel.get(), queue.device(), range);
    return done;
  }

  std::array<std::size_t, 3> work_groups(const Queue& queue, const Range& range) const {
    if (form_.scratch_bytes != 0) {
      const std::size_t units = queue.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
      return {std::min<std::size_t>(units, limited_product(range.groups)), 1, 1};
    }
    std::array<std::size_t, 3> counts{};
    for (std::size_t d = 0; d < 3; ++d) {
      const std::int64_t share = form_.groups_per_work_group[d];
      counts[d] = share == 1 ? range.groups[d] : (range.groups[d] + share - 1) / share;
    }
    return counts;
  }

  /// Only launches that cannot overlap share it: those of one in-order queue.
  void prepare_scratch(const Queue& queue, std::size_t work_groups) {
    if (scratch_ && scratch_->size() >= work_groups && queue.is_in_order() &&
        scratch_->home().handle() == queue.handle()) {
      return;
    }
    scratch_.emplace(queue.get(), form_.scratch_bytes, shape(work_groups).extents);
  }

  BuiltKernel& kernel_for(const Queue& queue, bool is_small) {
    is_small = is_small && !options_.wide;
    std::optional<BuiltKernel>& kernel = is_small ? small_ : wide_;
    if (!kernel) kernel.emplace(build(queue, form_, is_small, options_.keeps_binary));
    return *kernel;
  }

  void set_arguments(BuiltKernel& kernel, Arguments arguments, const Range& range) const {
    cl_uint position = 0;
    const auto set_sizes = [&](std::span<const std::int64_t> sizes) {
      for (const std::int64_t size : sizes) kernel.set_size(position++, size);
    };
    for (const Argument& argument : arguments) {
      if (argument.buffer == nullptr) {
        kernel.set(position++, argument.bytes);
      } else {
        kernel.set(position++, argument.buffer->memory());
        set_sizes(argument.buffer->extents());
      }
    }
    if (form_.target == Target::cpu) set_sizes(range.groups);
    if (scratch_) kernel.set(position, scratch_->memory());
  }

  /// A built kernel's own limits only explain a failure: some drivers run more than they report.
  [[noreturn]] void explain(cl_int status, const cl::Kernel& kernel, const cl::Device& device,
                            const Range& range) const {
    refuse("cannot launch ", program_.name, " on ", name_of(device), " with ",
           shape_text(range.groups), " groups of ", program_.group_size,
           " items: ", status_name(status), "; as built, it takes groups of up to ",
           kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device), " work items, and uses ",
           kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device), " of the device's ",
           device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(), " bytes of local memory");
  }

  Program program_;
  const Form& form_;
  LaunchOptions options_;
  std::mutex mutex_;
  RangeMemo ranges_{program_, form_};
  std::optional<BuiltKernel> small_;
  std::optional<BuiltKernel> wide_;
  std::optional<AnyBuffer> scratch_;
};

}  // namespace phasecl::launch
