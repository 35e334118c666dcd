#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Pieces of C expressions that know when they need parentheses.
namespace phasecl::codegen::opencl {

enum class Binding : std::uint8_t {
  conditional,
  logical_or,
  logical_and,
  bitwise,
  comparison,
  shift,
  sum,
  product,
  prefix,
  postfix,
};

struct Code {
  std::string text;
  Binding binding = Binding::postfix;
  bool is_plain_int = false;  // C sees an `int`, whatever the type in the IR

  /// The text, in parentheses if it binds less tightly than `least`.
  std::string at(Binding least) const { return binding < least ? '(' + text + ')' : text; }
};

Code infix(const Code& left, std::string_view sign, const Code& right);
Code prefix(std::string_view sign, const Code& operand);
Code c_cast(const std::string& type, const Code& operand);
Code call(const std::string& function, const std::vector<Code>& arguments);

}  // namespace phasecl::codegen::opencl
