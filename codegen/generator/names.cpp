#include "codegen/generator/names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace phasecl::generator {

#define PHASECL_CASE(name) \
  case name: return #name;

const char* spelling(ir::Op op) {
  using enum ir::Op;
  // clang-format off
  switch (op) {
    PHASECL_CASE(constant) PHASECL_CASE(extent) PHASECL_CASE(item_id) PHASECL_CASE(group_id)
    PHASECL_CASE(group_count) PHASECL_CASE(on_target) PHASECL_CASE(read) PHASECL_CASE(read_run)
    PHASECL_CASE(lane) PHASECL_CASE(field) PHASECL_CASE(compose) PHASECL_CASE(cast)
    PHASECL_CASE(reinterpret) PHASECL_CASE(negate) PHASECL_CASE(bit_not) PHASECL_CASE(add)
    PHASECL_CASE(subtract) PHASECL_CASE(multiply) PHASECL_CASE(divide) PHASECL_CASE(remainder)
    PHASECL_CASE(ceil_divide) PHASECL_CASE(shift_left) PHASECL_CASE(shift_right)
    PHASECL_CASE(bit_and) PHASECL_CASE(bit_or) PHASECL_CASE(bit_xor) PHASECL_CASE(min)
    PHASECL_CASE(max) PHASECL_CASE(less) PHASECL_CASE(less_equal) PHASECL_CASE(equal)
    PHASECL_CASE(not_equal) PHASECL_CASE(logical_not) PHASECL_CASE(logical_and)
    PHASECL_CASE(logical_or) PHASECL_CASE(select) PHASECL_CASE(call)
  }
  // clang-format on
  return "";
}

const char* spelling(ir::Scalar scalar) {
  using enum ir::Scalar;
  // clang-format off
  switch (scalar) {
    PHASECL_CASE(boolean) PHASECL_CASE(i8) PHASECL_CASE(u8) PHASECL_CASE(i16) PHASECL_CASE(u16)
    PHASECL_CASE(i32) PHASECL_CASE(u32) PHASECL_CASE(i64) PHASECL_CASE(u64) PHASECL_CASE(f32)
    PHASECL_CASE(f64)
    case index:
    case wide_index: return "index";  // on the host, every Index has 64 bits
  }
  // clang-format on
  return "";
}

const char* spelling(ir::Mode mode) {
  using enum ir::Mode;
  switch (mode) {
    PHASECL_CASE(in)
    PHASECL_CASE(out)
    PHASECL_CASE(inout)
  }
  return "";
}

const char* spelling(Target target) {
  using enum Target;
  switch (target) {
    PHASECL_CASE(portable)
    PHASECL_CASE(nvidia)
    PHASECL_CASE(cpu)
  }
  return "";
}

#undef PHASECL_CASE

std::string source_file(const std::string& kernel, Target target) {
  return target == Target::portable ? kernel + ".cl"
                                    : fmt::format("{}.{}.cl", kernel, spelling(target));
}

bool is_cpp_name(std::string_view name) {
  constexpr std::string_view keywords =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t"
      " char16_t char32_t class co_await co_return co_yield compl concept const const_cast"
      " consteval constexpr constinit continue decltype default delete do double dynamic_cast else"
      " enum explicit export extern false float for friend goto if inline int long mutable"
      " namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
      " register reinterpret_cast requires return short signed sizeof static static_assert"
      " static_cast struct switch template this thread_local throw true try typedef typeid"
      " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq ";
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_allowed = [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
  };
  return !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_allowed) &&
         keywords.find(fmt::format(" {} ", name)) == std::string_view::npos;
}

}  // namespace phasecl::generator
