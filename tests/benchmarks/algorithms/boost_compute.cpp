#include <phasecl/launch.hpp>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include "library.hpp"

namespace bench {
namespace {

namespace compute = boost::compute;

class BoostCompute : public Library {
 public:
  explicit BoostCompute(const cl::CommandQueue& queue)
      : Library("Boost.Compute"), queue_(queue()) {}

  Trial<Word> reduce(const Words& input) override {
    auto sum = std::make_shared<Word>();
    return {[this, sum, x = upload(input)] {
              compute::reduce(x->begin(), x->end(), sum.get(), queue_);
            },
            [sum] { return Words{*sum}; }};
  }

  Trial<Word> inclusive_scan(const Words& input) override {
    auto y = upload(input);
    return {[this, y, x = upload(input)] {
              compute::inclusive_scan(x->begin(), x->end(), y->begin(), queue_);
              queue_.finish();
            },
            [this, y] { return download(*y, y->size()); }};
  }

  Trial<Word> copy_if(const Words& input) override {
    auto y = upload(input);
    auto kept = std::make_shared<std::size_t>();
    return {[this, y, kept, x = upload(input)] {
              const auto keep = compute::lambda::_1 > keep_above;
              *kept = compute::copy_if(x->begin(), x->end(), y->begin(), keep, queue_) - y->begin();
              queue_.finish();
            },
            [this, y, kept] { return download(*y, *kept); }};
  }

  Trial<Word> sort(const Words& input) override {
    auto keys = upload(input);
    return {[this, keys] {
              compute::sort(keys->begin(), keys->end(), queue_);
              queue_.finish();
            },
            [this, keys] { return download(*keys, keys->size()); },
            [this, keys, x = upload(input)] {
              compute::copy(x->begin(), x->end(), keys->begin(), queue_);
              queue_.finish();
            }};
  }

 private:
  std::shared_ptr<compute::vector<Word>> upload(const Words& words) {
    return std::make_shared<compute::vector<Word>>(words.begin(), words.end(), queue_);
  }

  Words download(const compute::vector<Word>& vector, std::size_t count) {
    Words words(count);
    compute::copy(vector.begin(), vector.begin() + std::ptrdiff_t(count), words.begin(), queue_);
    return words;
  }

  compute::command_queue queue_;
};

}  // namespace

std::unique_ptr<Library> boost_compute_library(const cl::CommandQueue& queue) {
  return std::make_unique<BoostCompute>(queue);
}

}  // namespace bench
