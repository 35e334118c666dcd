#include <algorithm>
#include <numeric>

#include <cblas.h>

#include "library.hpp"

namespace bench {
namespace {

/// A trial of `job(output)`.
template <class T, class Job>
Trial<T> on_host(std::size_t output_size, Job job) {
  auto output = std::make_shared<std::vector<T>>(output_size);
  return {[=] { job(*output); }, [=] { return *output; }};
}

class Host : public Library {
 public:
  Host() : Library("std/OpenBLAS") {}

  Trial<Word> reduce(const Words& x) override {
    return on_host<Word>(1, [&x](Words& sum) { sum[0] = std::reduce(x.begin(), x.end()); });
  }

  Trial<Word> inclusive_scan(const Words& x) override {
    return on_host<Word>(x.size(),
                         [&x](Words& y) { std::inclusive_scan(x.begin(), x.end(), y.begin()); });
  }

  Trial<Word> copy_if(const Words& x) override {
    return on_host<Word>(x.size(), [&x](Words& y) {
      y.erase(std::copy_if(x.begin(), x.end(), y.begin(), [](Word v) { return v > keep_above; }),
              y.end());
    });
  }

  Trial<Word> histogram(const Bytes& bytes) override {
    return on_host<Word>(256, [&bytes](Words& counts) {
      std::ranges::fill(counts, 0);
      for (std::uint8_t byte : bytes) ++counts[byte];
    });
  }

  Trial<Word> sort(const Words& x) override {
    auto keys = std::make_shared<Words>();
    return {[=] { std::ranges::sort(*keys); }, [=] { return *keys; }, [keys, &x] { *keys = x; }};
  }

  Trial<float> transpose(const Matrix& a) override {
    const int m = int(a.rows), n = int(a.columns);
    return on_host<float>(a.elements.size(), [=, &a](std::vector<float>& at) {
      cblas_somatcopy(CblasRowMajor, CblasTrans, m, n, 1, a.elements.data(), n, at.data(), m);
    });
  }

  Trial<float> gemm(const Matrix& a, const Matrix& b) override {
    const int m = int(a.rows), k = int(a.columns), n = int(b.columns);
    return on_host<float>(a.rows * b.columns, [=, &a, &b](std::vector<float>& c) {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.elements.data(), k,
                  b.elements.data(), n, 0, c.data(), n);
    });
  }
};

}  // namespace

std::unique_ptr<Library> host_library() { return std::make_unique<Host>(); }

}  // namespace bench
