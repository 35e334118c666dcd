#include <algorithm>

#include <fmt/core.h>

#include "codegen/opencl/context.hpp"
#include "codegen/opencl/loop_hints.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::opencl {
namespace {

// Before version 13, Clang took the promise as leave to read under a false condition, too.
constexpr const char* independent_macro =
    R"(// Marks a loop over items, which the proof shows not to interfere.
#if defined(__clang_major__) && __clang_major__ >= 13
#pragma clang diagnostic ignored "-Wpass-failed"
#define PHASECL_PRAGMA(text) _Pragma(#text)
#define @(lanes) PHASECL_PRAGMA(clang loop vectorize(assume_safety) vectorize_width(lanes))
#else
#define @(lanes)
#endif)";

constexpr const char* keep_block_macro =
    R"(// PoCL 3.1 miscompiles branches and loops around barriers whose blocks start or end with a guard.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define @() __asm__ volatile("")
#else
#define @()
#endif)";

bool declares(const ir::Stmt& stmt) {
  const auto* atomic = stmt.as<ir::Atomic>();
  return stmt.as<ir::Declare>() != nullptr || (atomic != nullptr && atomic->result >= 0);
}

class StatementWriter {
 public:
  StatementWriter(Context& context, int depth) : context_(context), depth_(depth) {}

  const std::string& write(const ir::Block& block) {
    for (const ir::Stmt& stmt : block) {
      where_ = stmt.where;
      std::visit([&](const auto& node) { print(node); }, stmt.node);
    }
    return text_;
  }

 private:
  void line(const std::string& text) { text_ += std::string(2 * depth_, ' ') + text + '\n'; }
  std::string value(const ir::Expr& e) { return expression(context_, e).text; }

  void blank_line() {
    if (!text_.empty()) text_ += '\n';
  }

  void nested(const ir::Block& block) {
    context_.names.open_scope();
    text_ += statements(context_, block, depth_ + 1);
    context_.names.close_scope();
  }

  void keep_block() {
    line("  " + context_.preamble.define("keep_block", keep_block_macro) + "();");
  }

  const std::string& name(ir::SymbolId symbol, const char* otherwise) {
    const std::string& wanted = context_.kernel.symbols[symbol].name;
    return context_.variables[symbol] = context_.names.scoped(wanted.empty() ? otherwise : wanted);
  }

  void declare(ir::SymbolId symbol, const std::string& initial) {
    const std::string type = context_.preamble.type(context_.kernel.symbols[symbol].type);
    line(fmt::format("{}{} {} = {};", context_.changed.contains(symbol) ? "" : "const ", type,
                     name(symbol, "t"), initial));
  }

  void declare_array(ir::SymbolId symbol, const std::string& initial) {
    std::string cell = name(symbol, "array");
    line(array_declarator(context_, symbol, cell) + ';');
    context_.names.open_scope();
    std::string loops;
    for (const std::int64_t extent : context_.kernel.symbols[symbol].extents) {
      const std::string k = context_.names.scoped("k");
      loops += fmt::format("for (int {0} = 0; {0} < {1}; ++{0}) ", k, extent);
      cell += '[' + k + ']';
    }
    context_.names.close_scope();
    line(loops + cell + " = " + initial + ';');
  }

  void print(const ir::Declare& declared) {
    const ir::Symbol& symbol = context_.kernel.symbols[declared.symbol];
    if (symbol.storage == ir::Storage::local) return;
    if (symbol.extents.empty()) {
      declare(declared.symbol, value(declared.initial));
    } else {
      declare_array(declared.symbol, value(declared.initial));
    }
    context_.alignment.learn(declared);
  }

  void print(const ir::Assign& assign) {
    const std::string compound = compound_assignment(context_, assign);
    if (!compound.empty()) return line(compound + ';');
    line(store(context_, assign.place, expression(context_, assign.value)) + ';');
  }

  void print(const ir::Atomic& operation) {
    const std::string text = atomic(context_, operation).text;
    if (operation.result >= 0) {
      declare(operation.result, text);
    } else if (operation.op != ir::AtomicOp::load) {
      line(text + ';');
    }
  }

  void print(const ir::If& branch, const std::string& opening = "") {
    line(opening + "if (" + value(branch.condition) + ") {");
    const bool synchronises = has_barrier(branch.then) || has_barrier(branch.otherwise);
    const auto arm = [&](const ir::Block& block) {
      nested(block);
      if (synchronises) keep_block();
    };
    Alignment::Facts before = context_.alignment.assume(branch.condition);
    arm(branch.then);
    context_.alignment.restore(std::move(before));
    const auto* chained = branch.otherwise.size() == 1 ? branch.otherwise[0].as<ir::If>() : nullptr;
    if (chained != nullptr && !synchronises) return print(*chained, "} else ");
    if (!branch.otherwise.empty()) {
      line("} else {");
      arm(branch.otherwise);
    }
    line("}");
  }

  std::string test_and_step(const ir::For& loop, const std::string& k) {
    if (loop.steps == ir::Steps::halving) return fmt::format("{0} > 0; {0} >>= 1", k);
    const std::string test = infix({k}, "<", expression(context_, loop.end)).text + "; ";
    if (loop.steps == ir::Steps::doubling) return test + k + " *= 2";
    return test + (ir::constant_value(loop.step) == 1 ? "++" + k : k + " += " + value(loop.step));
  }

  void print(const ir::For& loop) {
    if (loop.independent) {
      line(fmt::format("{}({})", context_.preamble.define("side_by_side", independent_macro),
                       vector_width(loop)));
    } else if (should_unroll(context_.kernel, loop, context_.target)) {
      line("#pragma unroll");
    } else if (context_.target == Target::nvidia && alternates(loop)) {
      line("#pragma unroll 2");
    }
    context_.names.open_scope();
    context_.alignment.learn(loop);
    const std::string type = context_.preamble.type(context_.kernel.symbols[loop.counter].type);
    const std::string begin = value(loop.begin);
    const std::string& k = name(loop.counter, "k");
    line(fmt::format("for ({} {} = {}; {}) {{", type, k, begin, test_and_step(loop, k)));
    nested(loop.body);
    context_.names.close_scope();
    line("}");
  }

  void print(const ir::While& loop) {
    const bool synchronises = has_barrier(loop.header) || has_barrier(loop.body);
    context_.names.open_scope();
    if (loop.header.empty()) {
      line("while (" + value(loop.condition) + ") {");
    } else {
      line("for (;;) {");
      text_ += statements(context_, loop.header, depth_ + 1);
      line("  if (" + prefix("!", expression(context_, loop.condition)).text + ") break;");
    }
    if (synchronises) keep_block();
    nested(loop.body);
    if (synchronises) keep_block();
    context_.names.close_scope();
    line("}");
  }

  void print(const ir::Phase& phase) {
    if (context_.target == Target::cpu) {
      write(phase.body);
      return;
    }
    blank_line();
    line(where_.line == 0 ? "// Phase" : "// Phase at " + place_in_source(where_));
    if (std::none_of(phase.body.begin(), phase.body.end(), declares)) {
      text_ += statements(context_, phase.body, depth_);
      return;
    }
    line("{");
    nested(phase.body);
    line("}");
  }

  void print(const ir::Primitive& operation) {
    line(store(context_, operation.result, primitive(context_, operation)) + ';');
  }

  void print(const ir::Contract& /*promise*/) {}

  void print(const ir::Barrier& barrier) {
    blank_line();
    if (!barrier.reason.empty()) line("// " + comment_text(barrier.reason));
    if (barrier.subgroup_only && context_.target == Target::nvidia) {
      return line(subgroup_barrier(context_).text + ';');
    }
    line(fmt::format("barrier({}{}{});", barrier.local ? "CLK_LOCAL_MEM_FENCE" : "",
                     barrier.local && barrier.global ? " | " : "",
                     barrier.global  ? "CLK_GLOBAL_MEM_FENCE"
                     : barrier.local ? ""
                                     : "0"));
  }

  Context& context_;
  int depth_;
  Location where_;
  std::string text_;
};

}  // namespace

std::string statements(Context& context, const ir::Block& block, int depth) {
  return StatementWriter(context, depth).write(block);
}

}  // namespace phasecl::codegen::opencl
