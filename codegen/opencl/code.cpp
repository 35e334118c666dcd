#include "codegen/opencl/code.hpp"

#include <fmt/core.h>

namespace phasecl::codegen::opencl {
namespace {

Binding binding_of(std::string_view sign) {
  if (sign == "*" || sign == "/" || sign == "%") return Binding::product;
  if (sign == "+" || sign == "-") return Binding::sum;
  if (sign == "<<" || sign == ">>") return Binding::shift;
  if (sign == "&" || sign == "|" || sign == "^") return Binding::bitwise;
  if (sign == "&&") return Binding::logical_and;
  if (sign == "||") return Binding::logical_or;
  return Binding::comparison;
}

}  // namespace

// Where C's order surprises people, and compilers warn, the parentheses stay.
Code infix(const Code& left, std::string_view sign, const Code& right) {
  const Binding binding = binding_of(sign);
  auto least = static_cast<Binding>(static_cast<int>(binding) + 1);
  if (binding == Binding::shift || binding == Binding::bitwise) least = Binding::prefix;
  if (binding <= Binding::logical_and) least = Binding::comparison;
  const bool chains =
      left.binding == binding && (binding >= Binding::sum || binding <= Binding::logical_and);
  return {fmt::format("{} {} {}", chains ? left.text : left.at(least), sign, right.at(least)),
          binding};
}

Code prefix(std::string_view sign, const Code& operand) {
  const bool would_merge = operand.text.starts_with(sign);
  return {std::string(sign) + operand.at(would_merge ? Binding::postfix : Binding::prefix),
          Binding::prefix};
}

Code c_cast(const std::string& type, const Code& operand) {
  return {'(' + type + ')' + operand.at(Binding::prefix), Binding::prefix};
}

Code call(const std::string& function, const std::vector<Code>& arguments) {
  std::string list;
  for (const Code& argument : arguments) list += (list.empty() ? "" : ", ") + argument.text;
  return {function + '(' + list + ')'};
}

}  // namespace phasecl::codegen::opencl
