#pragma once

#include <doctest/doctest.h>

#include <string>

#include <phasecl/phasecl.hpp>

#include "codegen/lower.hpp"
#include "ir/walk.hpp"

namespace known_faults {

using namespace phasecl;

/// Room for one local buffer of 64 ints or floats, and so none for a second copy.
inline constexpr std::size_t one_buffer = 256;

/// `P` is a phase, `r` a read between phases, `(...)` a loop and `{...}` a branch; `L`, `G` and `B`
/// are barriers that fence local memory, global memory and both.
inline std::string outline_of(const ir::Kernel& kernel, const ir::Block& block) {
  std::string outline;
  for (const ir::Stmt& stmt : block) {
    std::string nested;
    for (const ir::Block* inner : ir::blocks_of(stmt)) nested += outline_of(kernel, *inner);
    bool reads = false;
    ir::for_each_node(stmt, [&](const ir::Expr& e) {
      reads = reads || (ir::is_read(*e) && kernel.symbols[e->symbol].is_shared());
    });
    if (const auto* barrier = stmt.as<ir::Barrier>()) {
      outline += barrier->local && barrier->global ? "B" : barrier->local ? "L" : "G";
    } else if (stmt.as<ir::Phase>() != nullptr) {
      outline += "P";
    } else if (!nested.empty()) {
      outline += stmt.as<ir::If>() != nullptr ? "{" + nested + "}" : "(" + nested + ")";
    } else if (reads) {
      outline += "r";
    }
  }
  return outline;
}

inline codegen::Lowered proved(const AnyKernel& kernel) {
  codegen::Lowered lowered = codegen::lower(kernel.ir(), Target::portable);
  INFO(lowered.report.text());
  REQUIRE(lowered.report.verdict == Verdict::proved);
  return lowered;
}

/// Of a kernel that must be proved.
inline std::string outline(const AnyKernel& kernel) {
  const codegen::Lowered lowered = proved(kernel);
  return outline_of(lowered.kernel, lowered.kernel.body);
}

inline bool needs_no_barrier(const AnyKernel& kernel) {
  return proved(kernel).report.barriers.empty();
}

/// The first fault of a kernel that must be refuted, with faults of this kind alone.
inline Fault refuted(const AnyKernel& kernel, FaultKind kind) {
  const Report report = verify(kernel);
  INFO(report.text());
  REQUIRE(report.verdict == Verdict::refuted);
  for (const Fault& fault : report.faults) {
    CHECK(fault.kind == kind);
    REQUIRE(fault.witness);
  }
  return report.faults.front();
}

inline std::string setting(const std::vector<Witness::Setting>& settings, const std::string& name) {
  for (const Witness::Setting& candidate : settings) {
    if (candidate.name == name) return candidate.value;
  }
  return "unset";
}

/// One group of 64 items, with buffers that are large enough.
template <class Body>
AnyKernel one_group(Body body) {
  return kernel("pattern", in<int>("x"), out<int>("y"), [&](Group& g, auto x, auto y) {
    g.launch(groups(1), items(64));
    g.require(x.size() >= 64 && y.size() >= 64);
    body(g, x, y);
  });
}

/// An item for each element of `x`.
template <class Body>
AnyKernel tiled(Body body) {
  return kernel("pattern", in<int>("x"), out<int>("y"), [&](Group& g, auto x, auto y) {
    g.launch(groups(ceil_div(x.size(), 64)), items(64));
    g.require(y.size() == x.size());
    body(g, x, y);
  });
}

}  // namespace known_faults
