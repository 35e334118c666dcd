#include <algorithm>

#include <phasecl/launch.hpp>

#include "library.hpp"

namespace bench {
namespace {

constexpr const char* source = R"(
kernel void copy(global const uint4* restrict x, global uint4* restrict y) {
  y[get_global_id(0)] = x[get_global_id(0)];
}

kernel void histogram(global const uchar* restrict x, ulong size, global uint* counts) {
  local uint bins[256];
  const uint i = get_local_id(0);
  const ulong share = (size - 1) / get_num_groups(0) + 1, begin = get_group_id(0) * share;
  bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (ulong k = begin + i; k < min(begin + share, size); k += 256) atomic_inc(&bins[x[k]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[i], bins[i]);
})";
constexpr std::size_t group_size = 256;

class PlainKernels : public Library {
 public:
  explicit PlainKernels(cl::CommandQueue queue)
      : Library("plain kernel"), queue_(std::move(queue)) {
    program_.build("-cl-std=CL1.2");
  }

  Trial<Word> copy(const Words& input) override {
    const phasecl::Buffer<Word> x(queue_, input), y(queue_, input.size());
    return {[=, this, kernel = cl::Kernel(program_, "copy")]() mutable {
              kernel.setArg(0, x.memory());
              kernel.setArg(1, y.memory());
              queue_.enqueueNDRangeKernel(kernel, cl::NullRange, x.size() / 4, group_size);
              queue_.finish();
            },
            [=] { return y.read(); }};
  }

  Trial<Word> histogram(const Bytes& input) override {
    const phasecl::Buffer<std::uint8_t> x(queue_, input);
    const phasecl::Buffer<Word> counts(queue_, 256);
    const std::size_t groups = std::max<std::size_t>(x.size() >> 14, 1);
    return {[=, this, kernel = cl::Kernel(program_, "histogram")]() mutable {
              kernel.setArg(0, x.memory());
              kernel.setArg(1, cl_ulong{x.size()});
              kernel.setArg(2, counts.memory());
              queue_.enqueueFillBuffer(counts.memory(), Word{0}, 0, counts.bytes());
              queue_.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
              queue_.finish();
            },
            [=] { return counts.read(); }};
  }

 private:
  cl::CommandQueue queue_;
  cl::Program program_{queue_.getInfo<CL_QUEUE_CONTEXT>(), source};
};

}  // namespace

std::unique_ptr<Library> plain_kernels(const cl::CommandQueue& queue) {
  return std::make_unique<PlainKernels>(queue);
}

}  // namespace bench
