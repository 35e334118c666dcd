#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include <phasecl/phasecl.hpp>

namespace prover_tests {

using namespace phasecl;

inline Report proved(const AnyKernel& kernel, Target target = Target::portable) {
  Report report = verify(kernel, target);
  INFO(report.text());
  CHECK(report.verdict == Verdict::proved);
  CHECK(report.text().find("left out") == std::string::npos);
  return report;
}

inline Fault refuted(FaultKind kind, const AnyKernel& kernel) {
  const Report report = verify(kernel);
  INFO(report.text());
  CHECK(report.verdict == Verdict::refuted);
  const auto found =
      std::find_if(report.faults.begin(), report.faults.end(),
                   [&](const Fault& fault) { return fault.kind == kind && fault.witness; });
  CHECK(found != report.faults.end());
  return found != report.faults.end() ? *found : Fault{kind, {}, "", "", {}};
}

inline void not_proved(const AnyKernel& kernel) {
  CHECK(verify(kernel).verdict != Verdict::proved);
}

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Groups of 64 over `x`, with `y` as large, a free buffer `t` and a free argument `n`.
template <class Body>
AnyKernel tiled(Body body) {
  return kernel("tiled", in<int>("x"), inout<int>("y"), inout<unsigned>("t"), value<Index>("n"),
                [&](Group& g, auto x, auto y, auto t, auto n) {
                  g.launch(groups(ceil_div(x.size(), 64)), items(64));
                  g.require(y.size() == x.size());
                  body(g, x, y, t, n);
                });
}

/// One group of 64, with at least 4096 elements in each buffer.
template <class Body>
AnyKernel single(Body body) {
  return kernel("single", in<int>("x"), inout<int>("y"), inout<unsigned>("t"), value<Index>("n"),
                [&](Group& g, auto x, auto y, auto t, auto n) {
                  g.launch(groups(1), items(64));
                  g.require(x.size() >= 4096 && y.size() >= 4096 && t.size() >= 4096);
                  body(g, x, y, t, n);
                });
}

}  // namespace prover_tests

#define BODY                                                                \
  [&](Group & g, [[maybe_unused]] In<int> x, [[maybe_unused]] InOut<int> y, \
      [[maybe_unused]] InOut<unsigned> t, [[maybe_unused]] const Value<Index>& n)
