#include <stdexcept>

#include <cublas_v2.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "library.hpp"

namespace bench {
namespace {

void check(int status) {
  if (status != 0) throw std::runtime_error("CUDA failed with status " + std::to_string(status));
}

void synchronize() { check(cudaDeviceSynchronize()); }

template <class T>
struct DeviceArray {
  explicit DeviceArray(std::size_t size) {
    check(cudaMalloc(&data, size * sizeof(T)));
    owner.reset(data, cudaFree);
  }
  explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
    check(cudaMemcpy(data, host.data(), host.size() * sizeof(T), cudaMemcpyDefault));
  }

  std::vector<T> read(std::size_t count) const {
    std::vector<T> host(count);
    check(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDefault));
    return host;
  }

  T* data = nullptr;
  std::shared_ptr<T> owner;
};

/// Runs `call(scratch, bytes)`, with the scratch memory allocated beforehand, and then `wait`.
/// Where the other libraries return a number to the host, that reads it.
template <class Call>
std::function<void()> with_scratch(Call call, std::function<void()> wait = synchronize) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  return [=, scratch = DeviceArray<char>(bytes)]() mutable {
    check(call(scratch.data, bytes));
    wait();
  };
}

struct Keep {
  __device__ bool operator()(Word v) const { return v > keep_above; }
};

class Cuda : public Library {
 public:
  Cuda() : Library("CUB/cuBLAS") { check(cublasCreate(&blas_)); }
  ~Cuda() override { cublasDestroy(blas_); }

  Trial<Word> reduce(const Words& input) override {
    const DeviceArray<Word> x(input), sum(1);
    return {with_scratch(
                [=, n = int(input.size())](char* scratch, std::size_t& bytes) {
                  return cub::DeviceReduce::Sum(scratch, bytes, x.data, sum.data, n);
                },
                [=] { sum.read(1); }),
            [=] { return sum.read(1); }};
  }

  Trial<Word> inclusive_scan(const Words& input) override {
    const int n = int(input.size());
    const DeviceArray<Word> x(input), y(n);
    return {with_scratch([=](char* scratch, std::size_t& bytes) {
              return cub::DeviceScan::InclusiveSum(scratch, bytes, x.data, y.data, n);
            }),
            [=] { return y.read(n); }};
  }

  Trial<Word> copy_if(const Words& input) override {
    const int n = int(input.size());
    const DeviceArray<Word> x(input), y(n), kept(1);
    return {with_scratch(
                [=](char* scratch, std::size_t& bytes) {
                  return cub::DeviceSelect::If(scratch, bytes, x.data, y.data, kept.data, n,
                                               Keep{});
                },
                [=] { kept.read(1); }),
            [=] { return y.read(kept.read(1)[0]); }};
  }

  Trial<Word> histogram(const Bytes& input) override {
    const DeviceArray<std::uint8_t> bytes(input);
    const DeviceArray<Word> counts(256);
    return {with_scratch([=, n = int(input.size())](char* scratch, std::size_t& size) {
              return cub::DeviceHistogram::HistogramEven(scratch, size, bytes.data, counts.data,
                                                         257, 0, 256, n);
            }),
            [=] { return counts.read(256); }};
  }

  Trial<Word> sort(const Words& input) override {
    const int n = int(input.size());
    const DeviceArray<Word> keys(input), sorted(n);
    return {with_scratch([=](char* scratch, std::size_t& bytes) {
              return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data, sorted.data, n);
            }),
            [=] { return sorted.read(n); }};
  }

  // cuBLAS sees each row-major matrix as its transpose.
  Trial<float> gemm(const Matrix& left, const Matrix& right) override {
    const int m = int(left.rows), k = int(left.columns), n = int(right.columns);
    const DeviceArray<float> a(left.elements), b(right.elements), c(left.rows * right.columns);
    return {[=, blas = blas_] {
              const float one = 1, zero = 0;
              check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.data, n, a.data, k,
                                &zero, c.data, n));
              synchronize();
            },
            [=] { return c.read(std::size_t(m) * n); }};
  }

 private:
  cublasHandle_t blas_{};
};

}  // namespace

std::unique_ptr<Library> cuda_library() { return std::make_unique<Cuda>(); }

}  // namespace bench
