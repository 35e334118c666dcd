#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "codegen/opencl/context.hpp"

namespace phasecl::codegen::opencl {
namespace {

using ir::Scalar;

Code real_literal(Context& context, Scalar type, double value) {
  if (std::signbit(value)) return prefix("-", real_literal(context, type, -value));
  const std::string name = context.preamble.type(type);
  const bool is_single = type == Scalar::f32;
  if (is_single) value = static_cast<float>(value);
  if (!std::isfinite(value)) {
    const Code macro{std::isnan(value) ? "NAN" : "INFINITY"};
    return is_single ? macro : c_cast(name, macro);
  }
  std::string text = is_single ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return {is_single ? text + 'f' : text};
}

// The least value of a type has no literal: C reads a minus, and then a number that is too large.
Code signed_literal(std::int64_t value, bool is_long) {
  if (value == std::numeric_limits<std::int64_t>::min()) return {"LONG_MIN"};
  if (!is_long && value == std::numeric_limits<int>::min()) {
    return {"INT_MIN", Binding::postfix, true};
  }
  return {fmt::format("{}{}", value, is_long ? "L" : ""),
          value < 0 ? Binding::prefix : Binding::postfix, !is_long};
}

}  // namespace

Code literal(Context& context, const ir::Node& constant) {
  const std::int64_t value = constant.integer;
  switch (constant.type.scalar) {
    case Scalar::boolean: return {value != 0 ? "true" : "false"};
    case Scalar::f32:
    case Scalar::f64: return real_literal(context, constant.type.scalar, constant.real);
    case Scalar::u32: return {fmt::format("{}u", static_cast<std::uint32_t>(value))};
    case Scalar::u64: return {fmt::format("{}UL", static_cast<std::uint64_t>(value))};
    case Scalar::i64:
    case Scalar::wide_index: return signed_literal(value, true);
    default: return signed_literal(value, value != static_cast<int>(value));
  }
}

}  // namespace phasecl::codegen::opencl
