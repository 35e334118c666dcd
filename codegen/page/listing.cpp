#include "codegen/page/listing.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "codegen/page/html.hpp"
#include "ir/print.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen::page {
namespace {

/// Statements this near each other are shown with the lines between them.
constexpr int longest_gap = 10;
constexpr int lines_around = 2;

std::string line_html(int number, const std::string& text, const char* kind,
                      const std::string& id) {
  return fmt::format(R"(<span class="line {}"{}><i>{}</i>{}</span>)", kind,
                     id.empty() ? "" : " id=\"" + escaped(id) + '"', number, escaped(text));
}

bool is_shown(const std::set<int>& used, int line) {
  const auto next = used.lower_bound(line);
  const int after = next == used.end() ? longest_gap : *next - line;
  const int before = next == used.begin() ? longest_gap : line - *std::prev(next);
  return std::min(before, after) <= lines_around || before + after <= longest_gap;
}

std::string file_listing(const std::string& file, const std::set<int>& used,
                         const std::set<std::string>& faulty) {
  std::ifstream in(file);
  std::string html = "<h3>" + escaped(std::filesystem::path(file).filename().string()) + "</h3>";
  if (!in) return html + "<p>This file could not be read.</p>";
  html += "<pre>";
  std::string text;
  for (int line = 1, last_shown = 0; std::getline(in, text); ++line) {
    if (!is_shown(used, line)) continue;
    if (last_shown != 0 && last_shown != line - 1) html += R"(<span class="line"><i>⋮</i></span>)";
    last_shown = line;
    const std::string name = ir::file_and_line({file.c_str(), line});
    html += line_html(line, text, faulty.contains(name) ? "faulty" : "", name);
  }
  return html + "</pre>\n";
}

}  // namespace

std::string source_listing(const ir::Kernel& kernel, const Report& report) {
  std::vector<std::string> files;
  std::map<std::string, std::set<int>> lines;
  const auto use = [&](Location where) {
    if (where.line == 0) return;
    if (!lines.contains(where.file)) files.emplace_back(where.file);
    lines[where.file].insert(where.line);
  };
  use(kernel.where);
  for (const ir::Requirement& requirement : kernel.requirements) use(requirement.where);
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) { use(stmt.where); });
  ir::for_each_node(kernel.body, [&](const ir::Expr& e) { use(e->where); });

  std::set<std::string> faulty;
  for (const Fault& fault : report.faults) {
    for (const FaultSite& site : fault.sites) faulty.insert(ir::file_and_line(site.where));
  }
  std::string html;
  for (const std::string& file : files) html += file_listing(file, lines[file], faulty);
  return html;
}

std::string code_listing(const std::string& code) {
  std::istringstream in(code);
  std::string html = "<pre>";
  std::string text;
  for (int line = 1; std::getline(in, text); ++line) {
    html +=
        line_html(line, text, text.find("barrier(CLK_") == std::string::npos ? "" : "fence", "");
  }
  return html + "</pre>\n";
}

}  // namespace phasecl::codegen::page
