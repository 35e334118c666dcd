#include <phasecl/launch.hpp>

#include <stdexcept>

#include <clblast.h>

#include "library.hpp"

namespace bench {
namespace {

using clblast::Layout;
using clblast::Transpose;
using Floats = phasecl::Buffer<float>;

class ClBlast : public Library {
 public:
  explicit ClBlast(cl::CommandQueue queue) : Library("CLBlast"), queue_(std::move(queue)) {}

  Trial<float> transpose(const Matrix& input) override {
    const std::size_t m = input.rows, n = input.columns;
    const Floats a(queue_, input.elements), at(queue_, m * n);
    return {[=, this] {
              finish(clblast::Omatcopy(Layout::kRowMajor, Transpose::kYes, m, n, 1.0f, a.memory()(),
                                       0, n, at.memory()(), 0, m, &queue_()));
            },
            [at] { return at.read(); }};
  }

  Trial<float> gemm(const Matrix& left, const Matrix& right) override {
    const std::size_t m = left.rows, k = left.columns, n = right.columns;
    std::size_t scratch_bytes = 0;
    finish(clblast::GemmTempBufferSize<float>(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, m,
                                              n, k, 0, k, 0, n, 0, n, &queue_(), scratch_bytes));
    const Floats a(queue_, left.elements), b(queue_, right.elements), c(queue_, m * n);
    const Floats scratch(queue_, scratch_bytes / sizeof(float) + 1);
    return {[=, this] {
              finish(clblast::Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, m, n, k, 1.0f,
                                   a.memory()(), 0, k, b.memory()(), 0, n, 0.0f, c.memory()(), 0, n,
                                   &queue_(), nullptr, scratch.memory()()));
            },
            [c] { return c.read(); }};
  }

 private:
  void finish(clblast::StatusCode status) {
    if (status != clblast::StatusCode::kSuccess) {
      throw std::runtime_error("CLBlast failed with status " + std::to_string(int(status)));
    }
    queue_.finish();
  }

  cl::CommandQueue queue_;
};

}  // namespace

std::unique_ptr<Library> clblast_library(const cl::CommandQueue& queue) {
  return std::make_unique<ClBlast>(queue);
}

}  // namespace bench
