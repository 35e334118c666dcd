#include <fmt/core.h>

#include <array>
#include <fstream>

#include <phasecl/report.hpp>

namespace phasecl {
namespace {

constexpr const char* bold = "1";
constexpr const char* red = "1;31";
constexpr const char* green = "1;32";
constexpr const char* cyan = "1;36";

std::string painted(Colour colour, const char* style, const std::string& text) {
  return colour == Colour::on ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
}

std::string source_line(Location where) {
  std::ifstream file(where.file);
  std::string line;
  for (int number = 0; number < where.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  for (char& c : line) {
    if (static_cast<unsigned char>(c) < ' ') c = ' ';
  }
  return line;
}

/// The end of the brackets that open at `at`.
std::size_t closing(const std::string& line, std::size_t at) {
  int depth = 0;
  do {
    if (line[at] == '[' || line[at] == '(') ++depth;
    if (line[at] == ']' || line[at] == ')') --depth;
  } while (++at < line.size() && depth > 0);
  return at;
}

/// Compilers give no column, so this looks for the access: first as printed, then by its buffer's
/// name. Failing both, the whole line is marked.
std::pair<std::size_t, std::size_t> span_of(const FaultSite& site, const std::string& line) {
  if (const std::size_t at = line.find(site.expression); at != std::string::npos) {
    return {at, at + site.expression.size()};
  }
  for (const char* opening : {"[", "("}) {
    const std::string start = site.buffer + opening;
    const std::size_t at = site.action == "reads" ? line.rfind(start) : line.find(start);
    if (!site.buffer.empty() && at != std::string::npos) {
      return {at, closing(line, at + site.buffer.size())};
    }
  }
  return {line.find_first_not_of(' '), line.size()};
}

std::string excerpt(const FaultSite& site, const std::string& label, Colour colour) {
  const std::string line = source_line(site.where);
  if (line.find_first_not_of(' ') == std::string::npos) return "";
  const auto [begin, end] = span_of(site, line);
  const std::string mark = fmt::format("{:~<{}} {}", "^", end - begin, label);
  return fmt::format("{:>5} | {}\n      | {:{}}{}\n", site.where.line, line, "", begin,
                     painted(colour, green, mark));
}

std::string heading(Location where, const char* style, const char* severity, Colour colour) {
  return painted(colour, bold, fmt::format("{}:{}: ", where.file, where.line)) +
         painted(colour, style, severity) + " ";
}

std::string fault_text(const Report& report, const Fault& fault, Colour colour) {
  std::string text =
      heading(fault.sites[0].where, red, "error:", colour) +
      fmt::format("{} in kernel '{}': {}\n", name_of(fault.kind), report.kernel, fault.message);
  for (std::size_t k = 0; k < fault.sites.size(); ++k) {
    const FaultSite& site = fault.sites[k];
    const std::string who = fault.witness ? fmt::format("item {}", fault.witness->actors[k].item)
                            : k == 0      ? "an item"
                                          : "another item";
    if (k > 0) {
      text += heading(site.where, cyan, "note:", colour) +
              fmt::format("{} {} {} here\n", who, site.action, site.expression);
    }
    text += excerpt(site, who + " " + site.action, colour);
  }
  return text + heading(fault.sites[0].where, cyan, "note:", colour) + fault.cure + "\n";
}

}  // namespace

const char* name_of(Verdict verdict) {
  return std::array{"proved", "refuted", "unknown"}[static_cast<std::size_t>(verdict)];
}

const char* name_of(FaultKind kind) {
  return std::array{"race", "group_race", "bounds", "uninitialized", "division", "overflow"}
      [static_cast<std::size_t>(kind)];
}

const char* name_of(Fence fence) {
  return std::array{"local", "global", "both"}[static_cast<std::size_t>(fence)];
}

std::string Report::text(Colour colour) const {
  std::string text;
  for (const Fault& fault : faults) text += fault_text(*this, fault, colour);
  text += fmt::format("{}: {}\n", kernel,
                      painted(colour, verdict == Verdict::proved ? green : red, name_of(verdict)));
  if (verdict != Verdict::proved) return text;
  for (const std::string& assumption : assumptions) text += "  assumes: " + assumption + "\n";
  for (const std::string& item : not_proved) text += "  not proved: " + item + "\n";
  for (const PlacedBarrier& barrier : barriers) {
    text += fmt::format("  {} barrier: {}\n", name_of(barrier.fence), barrier.reason);
  }
  for (const PassNote& note : passes) text += fmt::format("  {}: {}\n", note.pass, note.text);
  return text + fmt::format("  local memory: {} bytes\n", local_bytes);
}

}  // namespace phasecl
