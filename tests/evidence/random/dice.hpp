#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace evidence {

/// The choices behind one random kernel. No two are ever made in one C++ expression, whose order
/// would differ between compilers.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int below(int count) { return static_cast<int>(random_() % count); }
  int from(int low, int high) { return low + below(high - low + 1); }
  bool one_in(int count) { return below(count) == 0; }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  template <class T>
  T among(const std::vector<T>& choices) {
    return choices[below(static_cast<int>(choices.size()))];
  }

  /// Whether to take a risk here, such as leaving out a guard. Many a risk does no harm.
  bool slips() { return one_in(steps_between_slips_); }

 private:
  std::mt19937_64 random_;
  int steps_between_slips_ = among({2, 4, 8, 32});
};

}  // namespace evidence
