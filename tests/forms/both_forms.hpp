#pragma once

#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/ranges.h>
#include <phasecl/jit.hpp>

#include "codegen/lower.hpp"
#include "codegen/opencl/print.hpp"

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) { return fmt::to_string(values).c_str(); }
};

namespace forms {

using namespace phasecl;

/// The portable form, and the one for this machine's device if that is another.
inline std::vector<LaunchOptions> device_forms() {
  const Target own = target_for(default_queue().getInfo<CL_QUEUE_DEVICE>());
  std::vector<LaunchOptions> all{{.form = Target::portable, .wide = true}};
  if (own != Target::portable) all.push_back({.form = own});
  return all;
}

inline codegen::Lowered proved(const AnyKernel& kernel, Target target) {
  codegen::Lowered lowered = codegen::lower(kernel.ir(), target);
  REQUIRE_MESSAGE(lowered.report.verdict == Verdict::proved, lowered.report.text());
  return lowered;
}

inline std::string source_of(const AnyKernel& kernel, Target target = Target::portable) {
  const codegen::Lowered lowered = proved(kernel, target);
  return codegen::print_opencl(lowered.kernel, lowered.report, target).text;
}

inline int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace forms
