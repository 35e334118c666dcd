#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "codegen/opencl/context.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::opencl {
namespace {

using ir::Expr;
using ir::Op;

Code subscripted(const Code& array, const Code& subscript) {
  return {array.at(Binding::postfix) + '[' + subscript.text + ']'};
}

Code element(Context& context, const Expr& read) {
  Code result{context.variables[read->symbol]};
  if (context.symbol_of(read).storage != ir::Storage::global) {
    for (const Expr& axis : read->operands) result = subscripted(result, expression(context, axis));
    return result;
  }
  Code offset = expression(context, read->operands[0]);
  for (std::size_t axis = 1; axis < read->operands.size(); ++axis) {
    const Code row = infix(offset, "*", {context.extents.at({read->symbol, axis})});
    offset = infix(row, "+", expression(context, read->operands[axis]));
  }
  return subscripted(result, offset);
}

Code pointer_to(Context& context, const Expr& place, const std::string& type, const Code& object) {
  const Expr& root = ir::root_of(place);
  const bool is_const = context.symbol_of(root).storage == ir::Storage::global &&
                        context.symbol_of(root).mode == ir::Mode::in;
  return c_cast(
      fmt::format("{}{}{}*", is_const ? "const " : "", address_space(context, root->symbol), type),
      prefix("&", object));
}

std::string lane_name(const ir::Type& vector, std::int64_t lane) {
  return vector.lanes <= 4 ? std::string{'.', "xyzw"[lane]} : fmt::format(".s{:x}", lane);
}

/// The lane's number, if it is a constant in bounds. Another can stand where no item goes.
std::optional<std::int64_t> fixed_lane(const Expr& lane) {
  const auto number = ir::constant_value(lane->operands[1]);
  return number && *number >= 0 && *number < lane->operands[0]->type.lanes ? number : std::nullopt;
}

/// Whether a lane is reached through a pointer to its scalar. `.y` may load, and store, the whole
/// vector, which races with the items that write its other lanes.
bool goes_by_pointer(const Context& context, const Expr& lane) {
  const Expr& root = ir::root_of(lane);
  if (!is_read(*root) || !context.symbol_of(root).is_shared()) return false;
  return !fixed_lane(lane) || root->op == Op::read_run ||
         context.changed_by_lane.contains(root->symbol);
}

Code lane_by_pointer(Context& context, const Expr& lane) {
  const Expr& vector = lane->operands[0];
  const Code first = vector->op == Op::read_run ? element(context, vector) : load(context, vector);
  // A pointer hides from the compiler that a union's members overlap; `volatile` keeps the order.
  const char* qualifier = context.symbol_of(ir::root_of(lane)).pool >= 0 ? "volatile " : "";
  const Code lanes =
      pointer_to(context, lane, qualifier + context.preamble.type(lane->type), first);
  return subscripted(lanes, expression(context, lane->operands[1]));
}

// A private vector stays in registers only while nothing takes its address.
Code chosen_lane(Context& context, const Expr& lane) {
  const ir::Type& vector = lane->operands[0]->type;
  std::string body;
  for (int k = 1; k < vector.lanes; ++k) {
    body += fmt::format("k == {} ? v{} : ", k, lane_name(vector, k));
  }
  const std::string type = context.preamble.type(vector);
  const std::string function = context.preamble.define(
      "lane_of", fmt::format("{} @({} v, index_t k) {{\n  return {}v.s0;\n}}",
                             context.preamble.type(lane->type), type, body));
  return call(function,
              {expression(context, lane->operands[0]), expression(context, lane->operands[1])});
}

std::string store_chosen_lane(Context& context, const Expr& lane, const Code& value) {
  const ir::Type& vector = lane->operands[0]->type;
  std::string body;
  for (int k = 0; k < vector.lanes; ++k) {
    body += fmt::format("  v{0} = k == {1} ? x : v{0};\n", lane_name(vector, k), k);
  }
  const std::string type = context.preamble.type(vector);
  const std::string function = context.preamble.define(
      "with_lane", fmt::format("{0} @({0} v, index_t k, {1} x) {{\n{2}  return v;\n}}", type,
                               context.preamble.type(lane->type), body));
  const Code whole = load(context, lane->operands[0]);
  return whole.text + " = " +
         call(function, {whole, expression(context, lane->operands[1]), value}).text;
}

/// Whether a run may be reached through a pointer to its vector. A buffer starts at a multiple of
/// the largest vector, and a private array stays in registers only if it is not.
bool is_one_access(const Context& context, const Expr& run) {
  if (run->type.lanes == 3 || !context.symbol_of(run).is_shared()) return false;
  return context.target == Target::cpu || context.alignment.offset_factor(*run) >= run->type.lanes;
}

Code whole_run(Context& context, const Expr& run) {
  // PoCL splits `vloadn` into narrower loads.
  const std::string type = context.target == Target::cpu ? unaligned_type(context, run->type)
                                                         : context.preamble.type(run->type);
  return prefix("*", pointer_to(context, run, type, element(context, run)));
}

/// For `vloadn` and `vstoren`; `volatile` is not for them, so a union's member goes lane by lane.
bool goes_by_lanes(const Context& context, const Expr& run) {
  return context.symbol_of(run).pool >= 0;
}

Code load_run(Context& context, const Expr& run) {
  if (is_one_access(context, run)) return whole_run(context, run);
  if (!goes_by_lanes(context, run)) {
    return call(fmt::format("vload{}", run->type.lanes), {{"0"}, address(context, run)});
  }
  ir::Node lanes{.op = Op::compose, .type = run->type};
  for (int k = 0; k < run->type.lanes; ++k) {
    lanes.operands.push_back(ir::lane(run, ir::index_constant(k)));
  }
  return expression(context, ir::make(std::move(lanes)));
}

std::string store_run(Context& context, const Expr& run, const Code& value) {
  if (may_stream(context, run)) return store_line(context, run, value);
  if (is_one_access(context, run)) return whole_run(context, run).text + " = " + value.text;
  if (!goes_by_lanes(context, run)) {
    return call(fmt::format("vstore{}", run->type.lanes), {value, {"0"}, address(context, run)})
        .text;
  }
  std::string body;
  for (int k = 0; k < run->type.lanes; ++k) {
    body += fmt::format("  p[{}] = v{};\n", k, lane_name(run->type, k));
  }
  const std::string type = context.preamble.type(run->type);
  const std::string function = context.preamble.define(
      "store_lanes", fmt::format("void @(volatile __local {}* p, {} v) {{\n{}}}",
                                 context.preamble.type(run->type.scalar), type, body));
  return call(function, {address(context, run), value}).text;
}

}  // namespace

Code load(Context& context, const Expr& place) {
  if (place->op == Op::read) return element(context, place);
  if (place->op == Op::read_run) return load_run(context, place);
  const Expr& whole = place->operands[0];
  if (place->op == Op::lane && goes_by_pointer(context, place)) {
    return lane_by_pointer(context, place);
  }
  if (place->op == Op::lane && !fixed_lane(place)) return chosen_lane(context, place);
  const std::string object = expression(context, whole).at(Binding::postfix);
  if (place->op == Op::lane) return {object + lane_name(whole->type, *fixed_lane(place))};
  return {object + '.' + context.preamble.member(whole->type, place->integer)};
}

bool is_assignable(const Context& context, const Expr& place) {
  if (place->op != Op::lane) return place->op != Op::read_run;
  return goes_by_pointer(context, place) ||
         (fixed_lane(place) && place->operands[0]->op != Op::read_run);
}

std::string store(Context& context, const Expr& place, const Code& stored) {
  if (is_assignable(context, place)) return load(context, place).text + " = " + stored.text;
  if (place->op == Op::read_run) return store_run(context, place, stored);
  if (place->operands[0]->op != Op::read_run) return store_chosen_lane(context, place, stored);
  return lane_by_pointer(context, place).text + " = " + stored.text;
}

Code address(Context& context, const Expr& place) {
  if (place->op == Op::lane) return prefix("&", lane_by_pointer(context, place));
  return prefix("&", place->op == Op::read_run ? element(context, place) : load(context, place));
}

std::string unaligned_type(Context& context, const ir::Type& vector) {
  const std::string type = context.preamble.type(vector);
  return context.preamble.define(
      "unaligned_" + type,
      fmt::format("typedef {} __attribute__((aligned({}))) @;", type, size_of(vector.scalar)));
}

std::string address_space(const Context& context, ir::SymbolId symbol) {
  const ir::Storage storage = context.kernel.symbols[symbol].storage;
  const auto& off_stack = context.kernel.off_stack;
  if (storage == ir::Storage::global || std::count(off_stack.begin(), off_stack.end(), symbol)) {
    return "__global ";
  }
  return storage == ir::Storage::local && context.target != Target::cpu ? "__local " : "";
}

}  // namespace phasecl::codegen::opencl
