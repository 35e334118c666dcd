#include <fmt/core.h>

#include "codegen/opencl/context.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::opencl {
namespace {

using ir::AtomicOp;

/// The built-in for integers of the type's width.
std::string builtin_for(Context& context, AtomicOp op, const ir::Type& type) {
  static constexpr const char* names[] = {"add", "sub",  "min",     "max", "and", "or",
                                          "xor", "xchg", "cmpxchg", "or",  "xchg"};
  const std::string name = names[static_cast<int>(op)];
  if (bits_of(type.scalar) == 32) return "atomic_" + name;
  const bool is_extended = (op >= AtomicOp::min && op <= AtomicOp::bit_xor) || op == AtomicOp::load;
  context.preamble.enable(is_extended ? "cl_khr_int64_extended_atomics"
                                      : "cl_khr_int64_base_atomics");
  return "atom_" + name;
}

std::string bits_type(const ir::Type& type) {
  return bits_of(type.scalar) == 32 ? "uint" : "ulong";
}

std::string float_add(Context& context, const ir::Type& type, const std::string& space) {
  if (context.target == Target::nvidia && type.scalar == ir::Scalar::f32) {
    return context.preamble.define("add_atomically",
                                   fmt::format(R"(float @(volatile {}float* p, float v) {{
  float old;
  __asm__ volatile("atom.{}.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(p), "f"(v) : "memory");
  return old;
}})",
                                               space, space == "__local " ? "shared" : "global"));
  }
  // The first swap guesses zero: a plain read would race with the other items' swaps.
  const std::string swap = builtin_for(context, AtomicOp::compare_exchange, type);
  return context.preamble.define(
      "add_atomically", fmt::format(R"({0} @(volatile {1}{0}* p, {0} v) {{
  {2} seen = 0, old;
  do {{
    old = seen;
    seen = {3}((volatile {1}{2}*)p, old, as_{2}(as_{0}(old) + v));
  }} while (seen != old);
  return as_{0}(old);
}})",
                                    context.preamble.type(type), space, bits_type(type), swap));
}

std::string relaxed_move(Context& context, AtomicOp op, const ir::Type& type) {
  constexpr const char* load = R"({0} @(__global {0}* p) {{
  {1} v;
  __asm__ volatile("ld.relaxed.gpu.global.b{2} %0, [%1];" : "={3}"(v) : "l"(p) : "memory");
  return as_{0}(v);
}})";
  constexpr const char* store = R"(void @(__global {0}* p, {0} v) {{
  __asm__ volatile("st.relaxed.gpu.global.b{2} [%0], %1;" :: "l"(p), "{3}"(as_{1}(v)) : "memory");
}})";
  const int bits = bits_of(type.scalar);
  return context.preamble.define(
      op == AtomicOp::load ? "load_relaxed" : "store_relaxed",
      fmt::format(fmt::runtime(op == AtomicOp::load ? load : store), context.preamble.type(type),
                  bits_type(type), bits, bits == 32 ? 'r' : 'l'));
}

}  // namespace

Code atomic(Context& context, const ir::Atomic& atomic) {
  const ir::Type& type = atomic.place->type;
  const std::string name = context.preamble.type(type);
  const std::string space = address_space(context, ir::root_of(atomic.place)->symbol);
  std::vector<Code> arguments{address(context, atomic.place)};
  for (const ir::Expr& operand : atomic.operands) arguments.push_back(exact(context, operand));

  const bool only_moves = atomic.op == AtomicOp::load || atomic.op == AtomicOp::store;
  const bool is_narrow = bits_of(type.scalar) < 32;
  if (only_moves && context.target == Target::nvidia && space == "__global " && !is_narrow) {
    return call(relaxed_move(context, atomic.op, type), arguments);
  }
  // PTX defines a volatile access as a relaxed atomic one, and a CPU moves an aligned scalar in one
  // piece. For narrow types OpenCL has nothing else.
  if (only_moves && (context.target != Target::portable || is_narrow)) {
    const Code cell = prefix("*", c_cast("volatile " + space + name + '*', arguments[0]));
    return atomic.op == AtomicOp::load ? cell : Code{cell.text + " = " + arguments[1].text};
  }
  if (atomic.op == AtomicOp::load) arguments.push_back(c_cast(name, {"0"}));
  if (!is_float(type.scalar)) return call(builtin_for(context, atomic.op, type), arguments);

  if (atomic.op == AtomicOp::sub) arguments[1] = prefix("-", arguments[1]);
  if (atomic.op <= AtomicOp::sub) return call(float_add(context, type, space), arguments);
  arguments[0] = c_cast("volatile " + space + bits_type(type) + '*', arguments[0]);
  for (std::size_t k = 1; k < arguments.size(); ++k) {
    arguments[k] = call("as_" + bits_type(type), {arguments[k]});
  }
  const Code old = call(builtin_for(context, atomic.op, type), arguments);
  return atomic.result < 0 ? old : call("as_" + name, {old});
}

}  // namespace phasecl::codegen::opencl
