#include <fmt/core.h>

#include "codegen/opencl/context.hpp"

// NVIDIA's sub-group operations, as inline PTX. Every lane of the sub-group takes part.
namespace phasecl::codegen::opencl {
namespace {

std::string primitive_function(Context& context, const ir::Primitive& primitive) {
  Preamble& preamble = context.preamble;
  switch (primitive.op) {
    case ir::PrimitiveOp::shuffle:
      return preamble.define("lane_shuffle", fmt::format(R"({0} @({0} v, uint lane) {{
  uint r;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(r) : "r"(as_uint(v)), "r"(lane));
  return as_{0}(r);
}})",
                                                         preamble.type(primitive.result->type)));
    case ir::PrimitiveOp::ballot:
      return preamble.define("lane_ballot", R"(uint @(uint vote) {
  uint r;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(r) : "r"(vote));
  return r;
})");
    case ir::PrimitiveOp::match:
      return preamble.define("lane_match", R"(uint @(uint v) {
  uint r;
  __asm__ volatile("match.any.sync.b32 %0, %1, -1;" : "=r"(r) : "r"(v));
  return r;
})");
    case ir::PrimitiveOp::tile_product:
      return preamble.define("tile_product", R"(float4 @(float4 a, float2 b, float4 c) {
  float x = c.x, y = c.y, z = c.z, w = c.w;
  __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
               : "r"(as_uint(a.x)), "r"(as_uint(a.y)), "r"(as_uint(a.z)), "r"(as_uint(a.w)),
                 "r"(as_uint(b.x)), "r"(as_uint(b.y)));
  return (float4)(x, y, z, w);
})");
  }
  return {};
}

}  // namespace

Code primitive(Context& context, const ir::Primitive& primitive) {
  std::vector<Code> arguments;
  for (const ir::Expr& operand : primitive.operands) {
    arguments.push_back(expression(context, operand));
  }
  return call(primitive_function(context, primitive), arguments);
}

Code subgroup_barrier(Context& context) {
  const std::string function = context.preamble.define(
      "lane_sync", R"(void @(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); })");
  return call(function, {});
}

}  // namespace phasecl::codegen::opencl
