#pragma once

#include "verify/summary/summary.hpp"

namespace phasecl::codegen {

/// Puts in barriers such that none can be removed, and no fence narrowed, each with its reason.
ir::Kernel place_barriers(const verifier::Summary& summary, Target target);

/// How many barriers that would put in, all told and in each trip of `loop`.
struct BarrierCount {
  int total = 0;
  int in_loop = 0;
};
BarrierCount count_barriers(const verifier::Summary& summary, const ir::Stmt* loop = nullptr);

}  // namespace phasecl::codegen
