#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace phasecl::codegen::opencl {

/// Turns any text into identifiers that hide nothing: no keyword, built-in, macro or other name.
class Names {
 public:
  /// A name for the whole file.
  std::string global(std::string_view wanted);
  /// A name that is free again once the innermost scope closes.
  std::string scoped(std::string_view wanted);

  void open_scope() { scopes_.emplace_back(); }
  void close_scope();

 private:
  struct Given {
    std::string stem;
    std::string name;
  };

  std::set<std::string> visible_;
  std::set<std::string> ever_used_;
  std::map<std::string, int> visible_by_stem_;
  std::vector<std::vector<Given>> scopes_;
};

/// Any text, made fit to stand in a `//` comment.
std::string comment_text(std::string_view text);

}  // namespace phasecl::codegen::opencl
