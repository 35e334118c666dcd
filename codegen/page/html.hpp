#pragma once

#include <string>
#include <string_view>

namespace phasecl::codegen::page {

/// Text that stays text, in an element or in a quoted attribute.
inline std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    switch (c) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      default: html += c;
    }
  }
  return html;
}

}  // namespace phasecl::codegen::page
