#pragma once

#include <functional>
#include <string>
#include <vector>

#include "library.hpp"

namespace bench {

/// A trial whose output can be checked.
struct CheckedTrial {
  std::function<void()> run;
  std::function<void()> reset;
  std::function<bool()> is_right;
};

struct Job {
  using Starter = std::function<CheckedTrial(Library&)>;

  std::string algorithm;
  std::string input;
  double work;  // in billions of `unit`
  std::string unit;
  /// Makes the input, which the result holds.
  std::function<Starter()> prepare;
};

/// The ceiling for the jobs at their full size.
Job full_size_copy(bool on_gpu);
/// The jobs at their full size: 2^28 elements on a GPU, 2^24 on a CPU.
std::vector<Job> full_size_jobs(bool on_gpu);
/// Smaller sizes, odd shapes, and data that is not random.
std::vector<Job> varied_jobs();
/// One small job for each algorithm.
std::vector<Job> first_call_jobs();

}  // namespace bench
