#include <phasecl/launch.hpp>

#include "library.hpp"

namespace bench {
namespace {

constexpr const char* source = R"(
kernel void copy(global const uint4* restrict x, global uint4* restrict y) {
  y[get_global_id(0)] = x[get_global_id(0)];
})";
constexpr std::size_t group_size = 256;

class CopyKernel : public Library {
 public:
  explicit CopyKernel(cl::CommandQueue queue) : Library("copy kernel"), queue_(std::move(queue)) {}

  Trial<Word> copy(const Words& input) override {
    const cl::Program program(queue_.getInfo<CL_QUEUE_CONTEXT>(), source);
    program.build("-cl-std=CL1.2");
    const phasecl::Buffer<Word> x(queue_, input), y(queue_, input.size());
    return {[=, this, kernel = cl::Kernel(program, "copy")]() mutable {
              kernel.setArg(0, x.memory());
              kernel.setArg(1, y.memory());
              queue_.enqueueNDRangeKernel(kernel, cl::NullRange, x.size() / 4, group_size);
              queue_.finish();
            },
            [=] { return y.read(); }};
  }

 private:
  cl::CommandQueue queue_;
};

}  // namespace

std::unique_ptr<Library> copy_kernel(const cl::CommandQueue& queue) {
  return std::make_unique<CopyKernel>(queue);
}

}  // namespace bench
