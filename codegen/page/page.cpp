#include "codegen/page/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/opencl/print.hpp"
#include "codegen/page/assets.hpp"
#include "codegen/page/html.hpp"
#include "codegen/page/listing.hpp"
#include "codegen/page/picture.hpp"
#include "codegen/page/sample.hpp"
#include "codegen/page/slow_accesses.hpp"
#include "codegen/passes/specialise.hpp"
#include "ir/build.hpp"
#include "ir/print.hpp"

namespace phasecl::codegen {
namespace page {
namespace {

constexpr std::int64_t sample_steps = 300'000;

std::string link_to(Location where) {
  if (where.line == 0) return {};
  return fmt::format(R"(<a href="#{0}">{0}</a>)", escaped(ir::file_and_line(where)));
}

/// The phases and barriers, within the loops and branches around them.
class Steps {
 public:
  Steps(const ir::Kernel& kernel, Trace trace) : kernel_(kernel), trace_(std::move(trace)) {}

  std::string of(const ir::Block& block) {
    std::string html;
    for (const ir::Stmt& stmt : block) html += of(stmt);
    return html;
  }

 private:
  std::string of(const ir::Stmt& stmt) {
    if (stmt.as<ir::Phase>() != nullptr) return phase(stmt, fmt::format("Phase {}", ++phases_));
    if (const auto* barrier = stmt.as<ir::Barrier>()) {
      const char* space = barrier->local ? "local" : "global";
      return fmt::format(R"(<div class="barrier"><h3>Barrier: {}</h3>{}</div>)",
                         barrier->local && barrier->global ? "both" : space,
                         escaped(barrier->reason));
    }
    if (const auto* loop = stmt.as<ir::For>()) {
      return around("Loop over " + ir::name_of(kernel_, loop->counter), stmt, of(loop->body));
    }
    if (const auto* loop = stmt.as<ir::While>()) {
      const std::string header = of(loop->header);
      return around("While " + ir::to_string(kernel_, loop->condition), stmt,
                    header + of(loop->body));
    }
    if (const auto* branch = stmt.as<ir::If>()) {
      const std::string then =
          around("When " + ir::to_string(kernel_, branch->condition), stmt, of(branch->then));
      return then + around("Otherwise", stmt, of(branch->otherwise));
    }
    return trace_.contains(&stmt) ? phase(stmt, "Every item reads") : "";
  }

  static std::string around(const std::string& title, const ir::Stmt& stmt,
                            const std::string& body) {
    if (body.empty()) return {};
    return fmt::format("<div class=\"around\"><h3>{} {}</h3>{}</div>\n", escaped(title),
                       link_to(stmt.where), body);
  }

  std::string phase(const ir::Stmt& stmt, const std::string& title) {
    const std::vector<Trip>& trips = trace_[&stmt];
    std::string html = pictures(kernel_, trips);
    if (trips.empty()) html = R"(<p class="quiet">No buffer is touched in this launch.</p>)";
    for (const std::string& sentence : slow_accesses(kernel_, trips)) {
      html += "<p class=\"slow\">" + escaped(sentence) + "</p>";
    }
    return fmt::format("<div class=\"phase\"><h3>{} {}</h3>{}</div>\n", title, link_to(stmt.where),
                       html);
  }

  const ir::Kernel& kernel_;
  Trace trace_;
  int phases_ = 0;
};

/// The first witness; or the first group of a small launch, on small whole numbers.
std::optional<verifier::Launch> launch_to_show(const ir::Kernel& kernel, const Report& report) {
  for (const Fault& fault : report.faults) {
    if (fault.witness) return *fault.witness->launch;
  }
  const auto arguments = sample_arguments(kernel);
  if (!arguments) return std::nullopt;
  const auto contents = [](const verifier::Cell& cell) {
    const std::int64_t value = (cell.element * 37 + cell.leaf + 1) % 101;
    return ir::Number{value, static_cast<double>(value)};
  };
  return verifier::Launch{*arguments, contents, {{0, 0, 0}}, sample_steps};
}

std::string arguments_text(const ir::Kernel& kernel, const verifier::Launch& launch) {
  std::vector<std::string> settings;
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    const auto& [extents, leaves] = launch.arguments[id];
    const ir::Type& type = kernel.symbols[id].type;
    const std::string name = ir::name_of(kernel, id);
    if (!extents.empty()) {
      settings.push_back(fmt::format("{} of {}", name, fmt::join(extents, " × ")));
    } else if (type.is_scalar() && ir::is_integer(type.scalar)) {
      const ir::Expr value = ir::constant(type.scalar, leaves[0].integer);
      settings.push_back(name + " = " + ir::to_string(kernel, value));
    }
  }
  return escaped(fmt::format("{}", fmt::join(settings, ", ")));
}

std::string phases_section(const ir::Kernel& kernel, const Report& report) {
  const std::optional<verifier::Launch> launch = launch_to_show(kernel, report);
  const std::string caption = launch
                                  ? "As interpreted with " + arguments_text(kernel, *launch) + "."
                                  : "No small launch that meets the requirements was found.";
  return fmt::format(R"(<h2>Phases and barriers</h2><p>{} <span class="read">●</span> read )"
                     R"(<span class="write">●</span> write <span class="atomic">●</span> atomic )"
                     R"(<span class="mark">◯</span> fault</p><div class="steps">{}</div>)",
                     caption,
                     Steps(kernel, launch ? trace(kernel, *launch) : Trace{}).of(kernel.body));
}

std::string faults_section(const Report& report) {
  std::string html;
  for (const Fault& fault : report.faults) {
    std::string links;
    for (const FaultSite& site : fault.sites) links += " " + link_to(site.where);
    html += fmt::format("<div class=\"fault\"><h3>{}{}</h3><p>{}</p><p>{}</p></div>\n",
                        name_of(fault.kind), links, escaped(fault.message), escaped(fault.cure));
  }
  return html;
}

std::string list_section(const char* title, const std::vector<std::string>& entries) {
  if (entries.empty()) return {};
  std::string html = fmt::format("<h2>{}</h2><ul>", title);
  for (const std::string& entry : entries) html += "<li>" + escaped(entry) + "</li>";
  return html + "</ul>\n";
}

std::string notes_sections(const Report& report) {
  std::vector<std::string> passes;
  passes.reserve(report.passes.size());
  for (const PassNote& note : report.passes) passes.push_back(note.pass + ": " + note.text);
  return list_section("Checked at each launch", report.assumptions) +
         list_section("Not proved", report.not_proved) + list_section("Passes", passes);
}

}  // namespace
}  // namespace page

std::string print_page(const ir::Kernel& kernel, const Lowered& lowered) {
  const Report& report = lowered.report;
  const bool is_proved = report.verdict == Verdict::proved;
  const ir::Kernel shown = is_proved ? lowered.kernel : specialise(kernel, Target::portable);
  const std::string code =
      is_proved ? page::code_listing(print_opencl(shown, report, Target::portable).text)
                : "<p>Only a proved kernel gets any.</p>";
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{name}</title><style>{style}</style></head><body>
<h1>{name} <span class="verdict {verdict}">{verdict}</span></h1>
{faults}<div class="sides"><section id="source"><h2>Source</h2>{source}</section>
<section id="generated"><h2>Generated code</h2><h3>{name}.cl</h3>{code}</section></div>
{phases}
{notes}<script>{script}</script></body></html>
)",
      fmt::arg("name", page::escaped(kernel.name)), fmt::arg("verdict", name_of(report.verdict)),
      fmt::arg("faults", page::faults_section(report)),
      fmt::arg("source", page::source_listing(shown, report)), fmt::arg("code", code),
      fmt::arg("phases", page::phases_section(shown, report)),
      fmt::arg("notes", page::notes_sections(report)), fmt::arg("style", page::style),
      fmt::arg("script", page::script));
}

}  // namespace phasecl::codegen
