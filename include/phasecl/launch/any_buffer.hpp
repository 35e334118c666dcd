#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <phasecl/launch/queue.hpp>
#include <phasecl/launch/shape.hpp>

namespace phasecl {
namespace launch {

/// Where a memory object's bytes lie.
struct Region {
  cl_mem allocation = nullptr;  // null for the program's own memory, where `begin` is an address
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;

  bool overlaps(const Region& other) const {
    return allocation == other.allocation && bytes != 0 && other.bytes != 0 &&
           begin < other.begin + other.bytes && other.begin < begin + bytes;
  }
};

inline Region region_of(const cl::Buffer& memory) {
  const std::size_t bytes = memory.getInfo<CL_MEM_SIZE>();
  if (const auto address = reinterpret_cast<std::uintptr_t>(memory.getInfo<CL_MEM_HOST_PTR>());
      address != 0 && (memory.getInfo<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR) != 0) {
    return {nullptr, address, bytes};
  }
  const cl::Memory parent = memory.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
  if (parent() == nullptr) return {memory(), 0, bytes};
  return {parent(), memory.getInfo<CL_MEM_OFFSET>(), bytes};
}

}  // namespace launch

/// A `Buffer` without its type. Copies refer to the same device memory.
class AnyBuffer {
 public:
  /// Allocates, and leaves the contents unknown.
  AnyBuffer(const cl::CommandQueue& queue, std::size_t element_size,
            std::span<const std::int64_t> extents)
      : AnyBuffer(element_size, extents) {
    queue_ = launch::Queue(queue);
    if (empty()) return;  // OpenCL has no empty buffers, but takes a null one as an argument
    cl_int status = CL_SUCCESS;
    memory_ = cl::Buffer(clCreateBuffer(queue_.context(), flags_, bytes(), nullptr, &status));
    if (status != CL_SUCCESS) {
      launch::check(status, "allocate ", bytes(), " bytes on a device that takes up to ",
                    queue_.device().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), " at once");
    }
    region_ = {memory_(), 0, bytes()};
  }

  /// Wraps the start of the program's own buffer or sub-buffer.
  AnyBuffer(const cl::CommandQueue& queue, const cl::Buffer& memory, std::size_t element_size,
            std::span<const std::int64_t> extents)
      : AnyBuffer(element_size, extents) {
    queue_ = launch::Queue(queue);
    if (bytes() > bytes_in(memory)) {
      launch::refuse("a shape of ", launch::shape_text(extents), " elements needs ", bytes(),
                     " bytes, which is larger than its buffer of ", bytes_in(memory), " bytes");
    }
    memory_ = memory;
    if (empty()) return;
    if (memory.getInfo<CL_MEM_CONTEXT>()() != queue_.context()) {
      launch::refuse("the buffer of ", bytes_in(memory),
                     " bytes belongs to another context than the queue");
    }
    flags_ = memory.getInfo<CL_MEM_FLAGS>();
    region_ = launch::region_of(memory);
  }

  // A move copies, as it would otherwise leave extents without memory.
  AnyBuffer(const AnyBuffer&) = default;
  AnyBuffer& operator=(const AnyBuffer&) = default;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::size_t bytes() const { return size_ * element_size_; }
  std::size_t element_size() const { return element_size_; }
  std::span<const std::int64_t> extents() const { return {extents_.data(), rank_}; }

  std::size_t extent(int axis) const {
    if (axis < 0 || std::cmp_greater_equal(axis, rank_)) {
      launch::refuse("a buffer of rank ", rank_, " has no axis ", axis);
    }
    return static_cast<std::size_t>(extents_[axis]);
  }

  /// Null for a new buffer that is empty.
  const cl::Buffer& memory() const { return memory_; }
  const cl::CommandQueue& queue() const { return queue_.get(); }

  const launch::Queue& home() const { return queue_; }
  const launch::Region& region() const { return region_; }
  cl_mem_flags flags() const { return flags_; }

  // These three follow all that is in the buffer's queue, and return when they are done.
  // `first` counts elements.

  void read_bytes(std::span<std::byte> to, std::size_t first = 0) const {
    if (!begin_transfer(first, to.size())) return;
    launch::check(clEnqueueReadBuffer(queue_.handle(), memory_(), CL_TRUE, first * element_size_,
                                      to.size(), to.data(), 0, nullptr, nullptr),
                  "read a buffer");
  }

  void write_bytes(std::span<const std::byte> from, std::size_t first = 0) const {
    if (!begin_transfer(first, from.size())) return;
    cl::Event done;
    launch::check(clEnqueueWriteBuffer(queue_.handle(), memory_(), CL_FALSE, first * element_size_,
                                       from.size(), from.data(), 0, nullptr, &done()),
                  "write a buffer");
    launch::check(clWaitForEvents(1, &done()), "write a buffer");
  }

  void zero() const {
    const cl::Event done = start_zeroing();
    if (done() != nullptr) launch::check(clWaitForEvents(1, &done()), "zero ", bytes(), " bytes");
  }

  /// `zero` without the wait. The event is null if the buffer is empty.
  cl::Event start_zeroing() const {
    if (!begin_transfer(0, bytes())) return {};
    const cl_uint pattern = 0;
    cl::Event done;
    launch::check(clEnqueueFillBuffer(queue_.handle(), memory_(), &pattern,
                                      bytes() % sizeof pattern == 0 ? sizeof pattern : 1, 0,
                                      bytes(), 0, nullptr, &done()),
                  "zero ", bytes(), " bytes");
    return done;
  }

 protected:
  /// Has no memory yet.
  AnyBuffer(std::size_t element_size, std::span<const std::int64_t> extents)
      : element_size_(element_size), rank_(extents.size()) {
    const auto is_bad = [](std::int64_t extent) { return extent < 0 || extent > size_limit; };
    if (rank_ > max_rank || std::any_of(extents.begin(), extents.end(), is_bad) ||
        launch::limited_product(extents) > size_limit) {
      launch::refuse("a buffer has at most 2^40 elements on ", max_rank, " axes, but its shape is ",
                     launch::shape_text(extents));
    }
    std::copy(extents.begin(), extents.end(), extents_.begin());
    size_ = static_cast<std::size_t>(launch::limited_product(extents));
  }

  static std::size_t bytes_in(const cl::Buffer& memory) {
    return memory() == nullptr ? 0 : memory.getInfo<CL_MEM_SIZE>();
  }

 private:
  /// Whether there is anything to transfer.
  bool begin_transfer(std::size_t first, std::size_t host_bytes) const {
    if (first > size_ || host_bytes > (size_ - first) * element_size_) {
      launch::refuse(host_bytes / element_size_, " elements from position ", first,
                     " on do not lie in a buffer of ", size_);
    }
    if (host_bytes != 0) queue_.keep_order();
    return host_bytes != 0;
  }

  launch::Queue queue_;
  cl::Buffer memory_;
  cl_mem_flags flags_ = CL_MEM_READ_WRITE;
  launch::Region region_;
  std::size_t element_size_;
  std::size_t rank_;
  std::size_t size_ = 0;
  std::array<std::int64_t, max_rank> extents_{};
};

}  // namespace phasecl
