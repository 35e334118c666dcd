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
using ir::Scalar;

const char* sign_of(Op op) {
  switch (op) {
    case Op::add: return "+";
    case Op::subtract: return "-";
    case Op::multiply: return "*";
    case Op::divide: return "/";
    case Op::remainder: return "%";
    case Op::shift_left: return "<<";
    case Op::shift_right: return ">>";
    case Op::bit_and: return "&";
    case Op::bit_or: return "|";
    case Op::bit_xor: return "^";
    case Op::less: return "<";
    case Op::less_equal: return "<=";
    case Op::equal: return "==";
    case Op::not_equal: return "!=";
    case Op::logical_and: return "&&";
    case Op::logical_or: return "||";
    default: return nullptr;
  }
}

bool is_signed_data(Scalar s) { return is_integer(s) && !is_unsigned(s) && !is_index(s); }

/// Whether the node must wrap where C's signed arithmetic is undefined.
bool must_wrap(const Expr& e) {
  return is_signed_data(e->type.scalar) &&
         (e->op == Op::add || e->op == Op::subtract || e->op == Op::multiply ||
          e->op == Op::negate || e->op == Op::shift_left);
}

/// The bits of a signed value, worked out in the unsigned type of its width.
Code unsigned_bits(Context& context, const Expr& e) {
  if (e->op == Op::constant && e->integer >= 0) {
    return {fmt::format("{}{}", e->integer, e->type.scalar == Scalar::i64 ? "UL" : "u")};
  }
  if (!must_wrap(e)) return call("as_u" + context.preamble.type(e->type), {exact(context, e)});
  const Code left = unsigned_bits(context, e->operands[0]);
  if (e->op == Op::negate) return prefix("-", left);
  return infix(left, sign_of(e->op), unsigned_bits(context, e->operands[1]));
}

Code as_unsigned(Context& context, const Expr& index) {
  return c_cast(index->type.scalar == Scalar::index ? "uindex_t" : "ulong",
                expression(context, index));
}

bool is_natural_index(const Context& context, const Expr& e) {
  return is_index(e->type.scalar) && context.ranges.of(e).low >= 0;
}

/// `0 <= k && k < n` as one unsigned comparison. A compiler cannot know that `n` is not negative.
std::optional<Code> range_check(Context& context, const Expr& e) {
  if (e->op != Op::logical_and) return std::nullopt;
  const bool has_more = e->operands[0]->op == Op::logical_and;
  const Expr& low = has_more ? e->operands[0]->operands[1] : e->operands[0];
  const Expr& high = e->operands[1];
  if (low->op != Op::less_equal || ir::constant_value(low->operands[0]) != 0 ||
      high->op != Op::less || !same(low->operands[1], high->operands[0]) ||
      high->operands[1]->op > Op::extent || !is_natural_index(context, high->operands[1])) {
    return std::nullopt;
  }
  const Code before = has_more ? expression(context, e->operands[0]->operands[0]) : Code{};
  const Code subscript = as_unsigned(context, high->operands[0]);
  const Code check = infix(subscript, "<", expression(context, high->operands[1]));
  return has_more ? infix(before, "&&", check) : check;
}

/// A signed division takes more instructions, to round towards zero.
std::optional<Code> natural_division(Context& context, const Expr& e) {
  if ((e->op != Op::divide && e->op != Op::remainder) ||
      !is_natural_index(context, e->operands[0]) || !is_natural_index(context, e->operands[1])) {
    return std::nullopt;
  }
  const Code dividend = expression(context, e->operands[0]);
  const auto number = ir::constant_value(e->operands[1]);
  const Code divisor = number && *number <= small_size_limit ? Code{fmt::format("{}u", *number)}
                                                             : as_unsigned(context, e->operands[1]);
  const Code result = infix(dividend, sign_of(e->op), divisor);
  return c_cast(context.preamble.type(e->type), result);
}

Code operation(Context& context, const Expr& e) {
  if (const auto check = range_check(context, e)) return *check;
  if (const auto division = natural_division(context, e)) return *division;
  Code left = expression(context, e->operands[0]);
  const Code right = expression(context, e->operands[1]);
  // Without this, arithmetic on literals would be done in 32 bits in any launch.
  if (e->type.scalar == Scalar::index && left.is_plain_int &&
      (right.is_plain_int || e->op == Op::shift_left || e->op == Op::shift_right)) {
    left = c_cast("index_t", left);
  }
  const bool is_order = e->op == Op::less || e->op == Op::less_equal;
  if (is_order && e->operands[0]->op == Op::constant) {
    return infix(right, e->op == Op::less ? ">" : ">=", left);
  }
  return infix(left, sign_of(e->op), right);
}

std::vector<Code> exact_operands(Context& context, const Expr& e) {
  std::vector<Code> operands;
  for (const Expr& operand : e->operands) operands.push_back(exact(context, operand));
  return operands;
}

Code ceil_divide(Context& context, const Expr& e) {
  const char* inexact = is_unsigned(e->type.scalar) ? "a % b != 0" : "a % b != 0 && (a ^ b) >= 0";
  // A true comparison of vectors is -1.
  const char* body = e->type.is_vector() ? "a / b - as_{0}({1})" : "a / b + ({1})";
  const std::string type = context.preamble.type(e->type);
  const std::string text = fmt::format("{0} @({0} a, {0} b) {{ return {1}; }}", type,
                                       fmt::format(fmt::runtime(body), type, inexact));
  const std::string function = context.preamble.define("ceil_div", text);
  return call(function, exact_operands(context, e));
}

Code extreme(Context& context, const Expr& e) {
  const bool is_min = e->op == Op::min;
  std::string function = is_min ? "min" : "max";
  if (is_float(e->type.scalar)) {
    function = 'f' + function;
  } else if (context.target == Target::cpu && is_index(e->type.scalar)) {
    // PoCL optimises loops before it can see into its built-ins.
    function =
        context.preamble.define(is_min ? "lesser" : "greater",
                                fmt::format("{0} @({0} a, {0} b) {{ return a {1} b ? a : b; }}",
                                            context.preamble.type(e->type), is_min ? '<' : '>'));
    return call(function,
                {expression(context, e->operands[0]), expression(context, e->operands[1])});
  }
  return call(function, exact_operands(context, e));
}

Code saturation(Context& context, const Expr& e, const Code& value) {
  const ir::Type& from = e->operands[0]->type;
  const std::string to = is_index(e->type.scalar) ? "long" : context.preamble.type(e->type);
  std::string function = "convert_" + to + "_sat";
  if (bits_of(from.scalar) == 64 || bits_of(e->type.scalar) == 64) {
    // NVIDIA's own does not turn NaN into 0 at these widths.
    function = context.preamble.define(
        "saturated", fmt::format("{0} @({1} v) {{ return {2}(isnan(v) ? ({1})0 : v); }}", to,
                                 context.preamble.type(from), function));
  }
  const Code result = call(function, {value});
  return e->type.scalar == Scalar::index ? c_cast("index_t", result) : result;
}

Code conversion(Context& context, const Expr& e) {
  const Expr& operand = e->operands[0];
  const Scalar to = e->type.scalar;
  const Code value = expression(context, operand);
  if (to == Scalar::boolean) return infix(value, "!=", {"0"});
  const std::string type = context.preamble.type(e->type);
  if (is_float(operand->type.scalar) && is_integer(to)) return saturation(context, e, value);
  if (e->type.is_scalar()) return c_cast(type, value);
  if (context.target != Target::cpu) return call("convert_" + type, {value});
  // PoCL's `convert_` goes lane by lane.
  constexpr const char* macro = R"(#ifdef __clang__
#define @(type, v) __builtin_convertvector(v, type)
#else
#define @(type, v) convert_##type(v)
#endif)";
  return call(context.preamble.define("converted", macro), {{type}, value});
}

Code composition(Context& context, const Expr& e) {
  const std::string type = '(' + context.preamble.type(e->type) + ')';
  const bool is_spread = std::all_of(e->operands.begin(), e->operands.end(),
                                     [&](const Expr& lane) { return same(lane, e->operands[0]); });
  if (e->type.is_vector() && is_spread) {
    return {call(type, {exact(context, e->operands[0])}).text, Binding::prefix};
  }
  std::string list = call("", exact_operands(context, e)).text;
  if (e->type.record) list = '{' + list.substr(1, list.size() - 2) + '}';
  return {type + list, Binding::prefix};
}

Code choice(Context& context, const Expr& e) {
  const Code condition = expression(context, e->operands[0]);
  const Code then = expression(context, e->operands[1]);
  const Code otherwise = expression(context, e->operands[2]);
  const bool is_promoted = e->type.is_scalar() && bits_of(e->type.scalar) < 32;
  return {fmt::format("{} ? {} : {}", condition.at(Binding::logical_or),
                      then.at(Binding::logical_or), otherwise.text),
          Binding::conditional, is_promoted || (then.is_plain_int && otherwise.is_plain_int)};
}

Code unary_operation(Context& context, const char* sign, const Expr& e) {
  const Expr& operand = e->operands[0];
  return prefix(sign,
                e->op == Op::logical_not ? expression(context, operand) : exact(context, operand));
}

/// Ids and extents are declared as `index_t`.
Code index_variable(const std::string& name, const Expr& e) {
  return e->type.scalar == Scalar::index ? Code{name} : c_cast("long", {name});
}

}  // namespace

std::optional<int> global_id_dimension(const ir::Kernel& kernel, const Expr& e) {
  if (e->op != Op::add || e->operands[1]->op != Op::item_id) return std::nullopt;
  const auto dimension = static_cast<int>(e->operands[1]->integer);
  const Expr first = ir::binary(Op::multiply, ir::launch_value(Op::group_id, dimension),
                                ir::index_constant(kernel.items[dimension]));
  return same(e->operands[0], first) ? std::optional(dimension) : std::nullopt;
}

Code expression(Context& context, const Expr& e) {
  if (const auto dimension = global_id_dimension(context.kernel, e))
    return {context.global_ids.at(*dimension)};
  if (must_wrap(e)) {
    return call("as_" + context.preamble.type(e->type), {unsigned_bits(context, e)});
  }
  const int axis = static_cast<int>(e->integer);
  switch (e->op) {
    case Op::constant: return literal(context, *e);
    case Op::extent: return index_variable(context.extents.at({e->symbol, axis}), e);
    case Op::item_id:
    case Op::group_id:
    case Op::group_count: return index_variable(context.launch_values.at({e->op, axis}), e);
    case Op::on_target: return {static_cast<Target>(axis) == context.target ? "true" : "false"};
    case Op::read:
    case Op::read_run:
    case Op::lane:
    case Op::field: return load(context, e);
    case Op::compose: return composition(context, e);
    case Op::cast: return conversion(context, e);
    case Op::reinterpret: {
      const std::string function = "as_" + context.preamble.type(e->type);
      return call(function, exact_operands(context, e));
    }
    case Op::negate: return unary_operation(context, "-", e);
    case Op::bit_not: return unary_operation(context, "~", e);
    case Op::logical_not: return unary_operation(context, "!", e);
    case Op::ceil_divide: return ceil_divide(context, e);
    case Op::min:
    case Op::max: return extreme(context, e);
    case Op::select: return choice(context, e);
    case Op::call: return call(name_of(e->builtin), exact_operands(context, e));
    default: return operation(context, e);
  }
}

Code exact(Context& context, const Expr& e) {
  const Code code = expression(context, e);
  const bool differs = code.is_plain_int && e->type.scalar != Scalar::i32;
  return differs ? c_cast(context.preamble.type(e->type), code) : code;
}

std::string compound_assignment(Context& context, const ir::Assign& assign) {
  const Expr& value = assign.value;
  const bool has_form = value->op >= Op::add && value->op <= Op::bit_xor && sign_of(value->op);
  if (!has_form || must_wrap(value) || !same(value->operands[0], assign.place) ||
      !is_assignable(context, assign.place)) {
    return {};
  }
  const Code place = load(context, assign.place);
  return fmt::format("{} {}= {}", place.text, sign_of(value->op),
                     expression(context, value->operands[1]).text);
}

}  // namespace phasecl::codegen::opencl
