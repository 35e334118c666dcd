#include <phasecl/algorithms.hpp>

#include "library.hpp"

namespace bench {
namespace {

using namespace phasecl;

class Phasecl : public Library {
 public:
  explicit Phasecl(cl::CommandQueue queue) : Library("phasecl"), queue_(std::move(queue)) {}

  Trial<Word> reduce(const Words& input) override {
    auto sum = std::make_shared<Word>();
    return {[this, sum, x = Buffer(queue_, input)] { *sum = phasecl::reduce(queue_, x); },
            [sum] { return Words{*sum}; }};
  }

  Trial<Word> inclusive_scan(const Words& input) override {
    const Buffer<Word> x(queue_, input), y(queue_, input.size());
    return writing(y, [=, this] { phasecl::inclusive_scan(queue_, x, y); });
  }

  Trial<Word> copy_if(const Words& input) override {
    const Buffer<Word> x(queue_, input), y(queue_, input.size());
    auto kept = std::make_shared<std::size_t>();
    return {[=, this] {
              *kept = phasecl::copy_if(queue_, x, y, [](auto v) { return v > keep_above; });
            },
            [=, this] { return Buffer<Word>(queue_, y.memory(), shape(*kept)).read(); }};
  }

  Trial<Word> histogram(const Bytes& input) override {
    const Buffer<std::uint8_t> bytes(queue_, input);
    const Buffer<Word> counts(queue_, 256);
    return writing(counts, [=, this] { phasecl::histogram(queue_, bytes, counts); });
  }

  Trial<Word> sort(const Words& input) override {
    const Buffer<Word> x(queue_, input), keys(queue_, input.size());
    Trial<Word> trial = writing(keys, [=, this] { phasecl::sort(queue_, keys); });
    trial.reset = [=, this] {
      queue_.enqueueCopyBuffer(x.memory(), keys.memory(), 0, 0, x.bytes());
      queue_.finish();
    };
    return trial;
  }

  Trial<float> transpose(const Matrix& input) override {
    const Buffer<float, 2> a = upload(input), at(queue_, shape(input.columns, input.rows));
    return writing(at, [=, this] { phasecl::transpose(queue_, a, at); });
  }

  Trial<float> gemm(const Matrix& left, const Matrix& right) override {
    const Buffer<float, 2> a = upload(left), b = upload(right);
    const Buffer<float, 2> c(queue_, shape(left.rows, right.columns));
    return writing(c, [=, this] { phasecl::gemm(queue_, a, b, c); });
  }

 private:
  Buffer<float, 2> upload(const Matrix& matrix) const {
    return {queue_, matrix.elements, shape(matrix.rows, matrix.columns)};
  }

  template <class T, int Rank>
  Trial<T> writing(const Buffer<T, Rank>& output, const std::function<void()>& call) {
    return {[=, this] {
              call();
              queue_.finish();
            },
            [=] { return output.read(); }};
  }

  cl::CommandQueue queue_;
};

}  // namespace

std::unique_ptr<Library> phasecl_library(const cl::CommandQueue& queue) {
  return std::make_unique<Phasecl>(queue);
}

}  // namespace bench
