#include "codegen/opencl/names.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include <phasecl/ir/builtin.hpp>

namespace phasecl::codegen::opencl {
namespace {

constexpr std::size_t longest_name = 96;

// clang-format off
#define PHASECL_WORD(name) #name " "
constexpr std::string_view reserved_words =
    " asm auto break case const constant continue default defined do else enum extern false for "
    "generic global goto if inline kernel local main pipe private read_only read_write register "
    "restrict return signed sizeof static struct switch true typedef typeof uniform union "
    "unsigned void volatile while write_only complex imaginary vec_step kernel_exec linux unix "
    "abs abs_diff all any barrier bitselect clamp cross ctz distance dot fast_distance "
    "fast_length fast_normalize fmax fmin fract frexp isequal isgreater isgreaterequal isless "
    "islessequal islessgreater isnotequal isordered isunordered length lgamma_r mad24 max "
    "mem_fence min modf mul24 nan normalize prefetch printf remquo select shuffle shuffle2 sincos "
    "upsample wait_group_events to_global to_local to_private memcpy memmove memset "
    PHASECL_BUILTINS(PHASECL_WORD);
#undef PHASECL_WORD

constexpr std::string_view type_words =
    " bool char uchar short ushort int uint long ulong ulonglong half float double quad ";

constexpr std::string_view reserved_prefixes[] = {
    "CL_", "CLK_", "as_", "async_", "atom_", "atomic_", "cl_", "cles_", "convert_", "get_", "half_",
    "memory_", "native_", "read_image", "read_mem", "sub_group_", "vload", "vstore", "work_group_",
    "write_image", "write_mem"};
// clang-format on

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

bool is_among(std::string_view words, const std::string& word) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

bool is_reserved(const std::string& name) {
  const bool may_be_macro = name.size() > 2 && std::none_of(name.begin(), name.end(), is_lower);
  const std::string without_lanes = name.substr(0, name.find_last_not_of("0123456789x") + 1);
  return may_be_macro || is_among(reserved_words, name) || is_among(type_words, without_lanes) ||
         name.ends_with("_t") || name.ends_with("barrier") ||
         std::any_of(std::begin(reserved_prefixes), std::end(reserved_prefixes),
                     [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::string identifier(std::string_view text) {
  std::string name;
  for (const char c : text.substr(0, longest_name)) {
    if (is_digit(c) || is_lower(c) || is_upper(c)) {
      name += c;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  return name.empty() || is_digit(name[0]) ? 'v' + name : name;
}

// No name of OpenCL C's own starts with a letter and ends with an underscore.
std::string first_free(const std::string& stem, int number, const std::set<std::string>& taken) {
  for (;; ++number) {
    std::string name = number == 1 ? stem : stem + '_' + std::to_string(number);
    if (is_reserved(name)) name += '_';
    if (!taken.contains(name)) return name;
  }
}

}  // namespace

std::string Names::global(std::string_view wanted) {
  std::string name = first_free(identifier(wanted), 1, ever_used_);
  visible_.insert(name);
  ever_used_.insert(name);
  return name;
}

std::string Names::scoped(std::string_view wanted) {
  const std::string stem = identifier(wanted);
  std::string name = first_free(stem, ++visible_by_stem_[stem], visible_);
  visible_.insert(name);
  ever_used_.insert(name);
  scopes_.back().push_back({stem, name});
  return name;
}

void Names::close_scope() {
  for (const auto& [stem, name] : scopes_.back()) {
    --visible_by_stem_[stem];
    visible_.erase(name);
  }
  scopes_.pop_back();
}

std::string comment_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    // A backslash, or its trigraph, would join the next line to the comment.
    if (c == '?' && safe.ends_with('?')) continue;
    safe += c >= ' ' && c <= '~' && c != '\\' ? c : '_';
  }
  boost::replace_all(safe, "barrier(", "barrier (");
  return safe;
}

}  // namespace phasecl::codegen::opencl
