#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace cl {
class CommandQueue;
}

namespace bench {

using Word = std::uint32_t;
using Words = std::vector<Word>;
using Bytes = std::vector<std::uint8_t>;

struct Matrix {
  std::size_t rows;
  std::size_t columns;
  std::vector<float> elements;
};

/// `copy_if` keeps the words above this: half of random ones.
inline constexpr Word keep_above = 0x7fffffff;

/// One library's way of doing one job, with its buffers and scratch memory in place.
template <class T>
struct Trial {
  std::function<void()> run{};  // returns when the work is done; empty if the job is not offered
  std::function<std::vector<T>()> output{};
  std::function<void()> reset = [] {};  // untimed, before each run
};

class Library {
 public:
  explicit Library(std::string name) : name(std::move(name)) {}
  virtual ~Library() = default;

  virtual Trial<Word> copy(const Words&) { return {}; }
  virtual Trial<Word> reduce(const Words&) { return {}; }
  virtual Trial<Word> inclusive_scan(const Words&) { return {}; }
  virtual Trial<Word> copy_if(const Words&) { return {}; }
  virtual Trial<Word> histogram(const Bytes&) { return {}; }
  virtual Trial<Word> sort(const Words&) { return {}; }
  virtual Trial<float> transpose(const Matrix&) { return {}; }
  virtual Trial<float> gemm(const Matrix&, const Matrix&) { return {}; }

  const std::string name;
};

std::unique_ptr<Library> phasecl_library(const cl::CommandQueue& queue);
/// A copy, as the ceiling, and the textbook histogram, which neither OpenCL library has.
std::unique_ptr<Library> plain_kernels(const cl::CommandQueue& queue);
std::unique_ptr<Library> boost_compute_library(const cl::CommandQueue& queue);
std::unique_ptr<Library> clblast_library(const cl::CommandQueue& queue);
/// The C++ standard library and OpenBLAS.
std::unique_ptr<Library> host_library();
/// CUB and cuBLAS.
std::unique_ptr<Library> cuda_library();

}  // namespace bench
