#include <fmt/core.h>

#include "codegen/opencl/context.hpp"

// A CPU reads a cache line before it writes to it. Where a kernel fills whole lines of an `out`
// buffer that is too large to stay in the cache, it can write them straight to memory instead.
namespace phasecl::codegen::opencl {
namespace {

constexpr std::size_t cache_line_bytes = 64;
constexpr std::size_t least_streamed_bytes = 32 << 20;

// Without the empty statements, the compiler would merge the two stores into a plain one.
constexpr const char* store_line_text = R"(void @(__global {1}* p, {0} v, bool is_large) {{
#ifdef __x86_64__
  if (is_large && (size_t)p % {2} == 0) {{
    __asm__ volatile("");
    __builtin_nontemporal_store(v, (__global {0}*)p);
    __asm__ volatile("");
    return;
  }}
#endif
  *(__global {3}*)p = v;
}})";

constexpr const char* finish_lines_text = R"(void @(void) {
#ifdef __x86_64__
  __asm__ volatile("sfence" ::: "memory");
#endif
})";

}  // namespace

bool may_stream(const Context& context, const ir::Expr& place) {
  return context.target == Target::cpu && place->op == ir::Op::read_run &&
         context.symbol_of(place).mode == ir::Mode::out && size_of(place->type) == cache_line_bytes;
}

std::string store_line(Context& context, const ir::Expr& run, const Code& value) {
  Preamble& preamble = context.preamble;
  const std::string unaligned = unaligned_type(context, run->type);
  const std::string function = preamble.define(
      "store_line", fmt::format(store_line_text, preamble.type(run->type),
                                preamble.type(run->type.scalar), cache_line_bytes, unaligned));
  Code size{context.extents.at({run->symbol, 0})};
  for (int axis = 1; axis < context.symbol_of(run).rank; ++axis) {
    size = infix(size, "*", {context.extents.at({run->symbol, axis})});
  }
  const Code least{std::to_string(least_streamed_bytes / size_of(run->type.scalar))};
  return call(function, {address(context, run), value, infix(size, ">=", least)}).text;
}

Code finish_lines(Context& context) {
  return call(context.preamble.define("finish_lines", finish_lines_text), {});
}

}  // namespace phasecl::codegen::opencl
