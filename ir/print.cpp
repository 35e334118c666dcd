#include "ir/print.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::ir {
namespace {

constexpr const char* target_names[] = {"portable", "nvidia", "cpu"};

// C++'s precedences, loosest first.
enum class Binding : std::uint8_t {
  none,
  logical_or,
  logical_and,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  relation,
  shift,
  sum,
  product,
  prefix,
  postfix,
};

struct Text {
  std::string text;
  Binding binding = Binding::postfix;

  std::string within(Binding loosest) const { return binding < loosest ? "(" + text + ")" : text; }
};

Text infix_operator(Op op) {
  switch (op) {
    case Op::add: return {"+", Binding::sum};
    case Op::subtract: return {"-", Binding::sum};
    case Op::multiply: return {"*", Binding::product};
    case Op::divide: return {"/", Binding::product};
    case Op::remainder: return {"%", Binding::product};
    case Op::shift_left: return {"<<", Binding::shift};
    case Op::shift_right: return {">>", Binding::shift};
    case Op::bit_and: return {"&", Binding::bit_and};
    case Op::bit_or: return {"|", Binding::bit_or};
    case Op::bit_xor: return {"^", Binding::bit_xor};
    case Op::less: return {"<", Binding::relation};
    case Op::less_equal: return {"<=", Binding::relation};
    case Op::equal: return {"==", Binding::equality};
    case Op::not_equal: return {"!=", Binding::equality};
    case Op::logical_and: return {"&&", Binding::logical_and};
    default: return {"||", Binding::logical_or};
  }
}

Text constant_text(const Node& node) {
  const Scalar type = node.type.scalar;
  if (type == Scalar::boolean) return {node.integer != 0 ? "true" : "false"};
  std::string text;
  if (is_unsigned(type)) {
    text = fmt::format("{}u", static_cast<std::uint64_t>(node.integer));
  } else if (is_integer(type)) {
    text = fmt::format("{}", node.integer);
  } else if (!std::isfinite(node.real)) {
    text = std::isnan(node.real) ? "NAN" : node.real < 0 ? "-INFINITY" : "INFINITY";
  } else {
    text = type == Scalar::f32 ? fmt::format("{}", float(node.real)) : fmt::format("{}", node.real);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    if (type == Scalar::f32) text += "f";
  }
  return {text, text.front() == '-' ? Binding::prefix : Binding::postfix};
}

/// Whether C++, or the rule for Index, makes this conversion unasked.
bool is_implied(const Node& cast) {
  const Type& from = cast.operands[0]->type;
  const Scalar to = cast.type.scalar;
  if (!from.is_scalar() || !is_integer(from.scalar)) return false;
  return is_index(to) || (to == Scalar::i32 && bits_of(from.scalar) < 32);
}

bool is_one_dimensional(const Kernel& kernel) { return kernel.group_size() == kernel.items[0]; }

class ExpressionText {
 public:
  explicit ExpressionText(const Kernel& kernel) : kernel_(kernel) {}

  Text of(const Expr& e) const {
    if (std::string name = short_name(e); !name.empty()) return {name};
    const Node& node = *e;
    switch (node.op) {
      case Op::constant: return constant_text(node);
      case Op::extent:
        return {fmt::format("{}.extent({})", name_of(kernel_, node.symbol), node.integer)};
      case Op::item_id: return {fmt::format("i.{}", "xyz"[node.integer])};
      case Op::group_id: return {in_dimension("g.id", node.integer)};
      case Op::group_count: return {in_dimension("g.count", node.integer)};
      case Op::on_target: return {fmt::format("on_target({})", target_names[node.integer])};
      case Op::read: return read_text(node);
      case Op::read_run:
        return {fmt::format("load<{}>({}, {})", node.type.lanes, name_of(kernel_, node.symbol),
                            list(node))};
      case Op::lane: return member(node, lane_name(node.operands[1]));
      case Op::field: return member(node, node.operands[0]->type.record->fields[node.integer].name);
      case Op::compose:
        if (node.type.record) return {to_string(node.type) + "{" + list(node) + "}"};
        return function("vec", node);
      case Op::cast:
        if (is_implied(node)) return of(node.operands[0]);
        return function("cast<" + to_string(node.type) + ">", node);
      case Op::reinterpret: return function("reinterpret<" + to_string(node.type) + ">", node);
      case Op::negate: return prefix("-", node);
      case Op::bit_not: return prefix("~", node);
      case Op::logical_not: return prefix("!", node);
      case Op::ceil_divide: return function("ceil_div", node);
      case Op::min: return function("min", node);
      case Op::max: return function("max", node);
      case Op::select: return select_text(node);
      case Op::call: return function(name_of(node.builtin), node);
      default: return infix(node);
    }
  }

 private:
  /// The name under which the user knows what the recorder spelled out, if there is one.
  std::string short_name(const Expr& e) const {
    if (e->op != Op::add && e->op != Op::multiply && e->op != Op::extent && e->op != Op::item_id) {
      return {};
    }
    if (same(e, flat_item_id(kernel_)) && (e->op == Op::add || is_one_dimensional(kernel_))) {
      return "i";
    }
    for (int d = 0; d < 3 && e->op == Op::add; ++d) {
      const Expr first =
          binary(Op::multiply, launch_value(Op::group_id, d), index_constant(kernel_.items[d]));
      if (same(e, binary(Op::add, first, item_id(kernel_, d)))) return in_dimension("i.global", d);
    }
    const Node& last = e->op == Op::multiply ? *e->operands[1] : *e;
    if (last.op == Op::extent && same(e, element_count(kernel_, last.symbol))) {
      return name_of(kernel_, last.symbol) + ".size()";
    }
    return {};
  }

  static std::string in_dimension(const char* name, std::int64_t dimension) {
    return dimension == 0 ? fmt::format("{}()", name) : fmt::format("{}({})", name, dimension);
  }

  std::string list(const Node& node) const {
    std::vector<std::string> texts;
    for (const Expr& operand : node.operands) texts.push_back(of(operand).text);
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  Text function(const std::string& name, const Node& node) const {
    return {name + "(" + list(node) + ")"};
  }

  Text read_text(const Node& node) const {
    const std::string name = name_of(kernel_, node.symbol);
    if (node.operands.size() > 1) return function(name, node);
    return {node.operands.empty() ? name : name + "[" + list(node) + "]"};
  }

  /// Whether a `select` is what `at_or` records.
  bool is_checked_read(const Node& select) const {
    const Node& read = *select.operands[1];
    if (read.op != Op::read || read.operands.empty()) return false;
    Expr inside = boolean_constant(true);
    for (int axis = 0; const Expr& at : read.operands) {
      const Expr end = extent(kernel_, read.symbol, axis++);
      inside = binary(Op::logical_and, inside, binary(Op::less_equal, index_constant(0), at));
      inside = binary(Op::logical_and, inside, binary(Op::less, at, end));
    }
    return same(inside, select.operands[0]);
  }

  Text select_text(const Node& node) const {
    if (!is_checked_read(node)) return function("select", node);
    const Node& read = *node.operands[1];
    return {fmt::format("{}.at_or({}, {})", name_of(kernel_, read.symbol), list(read),
                        of(node.operands[2]).text)};
  }

  std::string lane_name(const Expr& number) const {
    const std::int64_t lane = constant_value(number).value_or(-1);
    if (lane >= 0 && lane < 4) return fmt::format("{}()", "xyzw"[lane]);
    return "lane(" + of(number).text + ")";
  }

  Text member(const Node& node, const std::string& name) const {
    return {of(node.operands[0]).within(Binding::postfix) + "." + name};
  }

  Text prefix(const char* sign, const Node& node) const {
    return {sign + of(node.operands[0]).within(Binding::postfix), Binding::prefix};
  }

  Text infix(const Node& node) const {
    Text sign = infix_operator(node.op);
    // The IR has no `>`, but people write a constant last.
    const bool is_turned = sign.binding == Binding::relation && constant_value(node.operands[0]);
    if (is_turned) sign.text.front() = '>';
    // Few readers know how bit operators, or && within ||, bind; compilers warn of it too.
    const bool is_bitwise = sign.binding == Binding::shift ||
                            (sign.binding >= Binding::bit_or && sign.binding <= Binding::bit_and);
    const Binding tighter = is_bitwise                             ? Binding::prefix
                            : sign.binding <= Binding::logical_and ? Binding::equality
                                                                   : Binding(int(sign.binding) + 1);
    // Without an Index on either side, the user's `w * h` would wrap.
    const Expr& first = node.operands[is_turned ? 1 : 0];
    const auto is_data = [](const Expr& e) { return e->op == Op::cast || e->op == Op::constant; };
    const bool needs_cast =
        is_index(node.type.scalar) && first->op == Op::cast && is_data(node.operands[1]);
    const Text left = needs_cast ? function("cast<Index>", *first) : of(first);
    const bool chains = left.binding == sign.binding;
    return {fmt::format("{} {} {}", chains ? left.text : left.within(tighter), sign.text,
                        of(node.operands[is_turned ? 0 : 1]).within(tighter)),
            sign.binding};
  }

  const Kernel& kernel_;
};

}  // namespace

std::string to_string(const Type& type) {
  if (type.record) return type.record->name;
  static constexpr const char* names[] = {
      "bool",      "std::int8_t", "std::uint8_t", "short",         "std::uint16_t",
      "int",       "unsigned",    "std::int64_t", "std::uint64_t", "Index",
      "WideIndex", "float",       "double"};
  const char* scalar = names[static_cast<int>(type.scalar)];
  return type.is_vector() ? fmt::format("Vec<{}, {}>", scalar, type.lanes) : scalar;
}

std::string to_string(const Kernel& kernel, const Expr& e) {
  return ExpressionText(kernel).of(e).text;
}

std::string name_of(const Kernel& kernel, SymbolId symbol) {
  const std::string& name = kernel.symbols[symbol].name;
  return name.empty() ? fmt::format("v{}", symbol) : name;
}

const char* name_of(AtomicOp op) {
  static constexpr const char* names[] = {
      "atomic_add",  "atomic_sub",      "atomic_min",
      "atomic_max",  "atomic_and",      "atomic_or",
      "atomic_xor",  "atomic_exchange", "atomic_compare_exchange",
      "atomic_load", "atomic_store"};
  return names[static_cast<int>(op)];
}

std::string file_and_line(Location where) {
  return fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(), where.line);
}

}  // namespace phasecl::ir
