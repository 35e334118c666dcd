#pragma once

#include <doctest/doctest.h>

#include <cstring>

#include "codegen/lower.hpp"
#include "tests/algorithms/support.hpp"
#include "tests/corpus/device.hpp"

namespace algorithm_tests {

/// A buffer that must end as `after`. It starts as `before`, or as zeros.
template <class T>
corpus::Operand exactly(const std::vector<T>& after, const corpus::Extents& extents = {},
                        const std::vector<T>& before = {}) {
  corpus::Operand operand =
      corpus::input(before.empty() ? std::vector<T>(after.size()) : before, extents);
  operand.first_error = [after](const corpus::Bytes& bytes) -> std::optional<corpus::Size> {
    std::vector<T> got(after.size());
    std::memcpy(got.data(), bytes.data(), bytes.size());
    const auto wrong = std::mismatch(got.begin(), got.end(), after.begin()).first;
    return wrong == got.end() ? std::nullopt : std::optional(wrong - got.begin());
  };
  return operand;
}

/// Proves NVIDIA's form, and runs it in the interpreter.
inline void check_nvidia_form(const phasecl::AnyKernel& kernel, const corpus::Problem& problem) {
  const auto lowered = phasecl::codegen::lower(kernel.ir(), phasecl::Target::nvidia);
  const phasecl::ir::Kernel& form = lowered.kernel;
  REQUIRE_MESSAGE(lowered.report.verdict == phasecl::Verdict::proved, lowered.report.text());
  auto launch = corpus::launch_of(form, problem);
  launch.step_limit = 1'000'000'000;
  const auto outcome = phasecl::verifier::interpret(form, launch);
  CHECK(corpus::first_fault(form, outcome) == "");
  CHECK(corpus::first_error(form, problem, corpus::results_of(form, problem, outcome)) == "");
}

inline void check_every_form(const phasecl::AnyKernel& kernel, const corpus::Problem& problem) {
  check_nvidia_form(kernel, problem);
  for (const phasecl::LaunchOptions& form : forms) {
    const auto launcher = corpus::build(phasecl::default_queue(), kernel.ir(), form);
    CHECK(corpus::first_error(kernel.ir(), problem, corpus::run(launcher, kernel.ir(), problem)) ==
          "");
  }
}

}  // namespace algorithm_tests
