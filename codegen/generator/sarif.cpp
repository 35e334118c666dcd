#include "codegen/generator/sarif.hpp"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

namespace phasecl::generator {
namespace {

using Sarif = nlohmann::ordered_json;

std::string percent_encoded(const std::filesystem::path& path) {
  std::string out;
  for (const unsigned char c : path.generic_string()) {
    const bool is_plain = (c < 128 && std::isalnum(c) != 0) ||
                          std::string_view("/-._~").find(char(c)) != std::string_view::npos;
    out += is_plain ? std::string(1, char(c)) : fmt::format("%{:02X}", c);
  }
  return out;
}

Sarif artifact_of(const std::filesystem::path& file, const std::filesystem::path& source_root) {
  if (file.is_relative()) return {{"uri", percent_encoded(file)}};
  const std::filesystem::path inner = file.lexically_normal().lexically_relative(source_root);
  if (inner.empty() || *inner.begin() == "..") return {{"uri", "file://" + percent_encoded(file)}};
  return {{"uri", percent_encoded(inner)}, {"uriBaseId", "SRCROOT"}};
}

Sarif result_of(const Finding& finding, const std::filesystem::path& source_root) {
  Sarif result = {
      {"ruleId", finding.rule}, {"level", "error"}, {"message", {{"text", finding.message}}}};
  for (std::size_t k = 0; k < finding.places.size(); ++k) {
    const Place& place = finding.places[k];
    Sarif location = {{"id", k},
                      {"physicalLocation",
                       {{"artifactLocation", artifact_of(place.file, source_root)},
                        {"region", {{"startLine", std::max(place.line, 1)}}}}}};
    if (!place.label.empty()) location["message"]["text"] = place.label;
    result[k == 0 ? "locations" : "relatedLocations"].push_back(location);
  }
  return result;
}

}  // namespace

std::string print_sarif(const std::vector<Outcome>& outcomes,
                        const std::filesystem::path& source_root) {
  Sarif run = {{"tool", {{"driver", {{"name", "phasecl"}, {"rules", Sarif::array()}}}}},
               {"results", Sarif::array()}};
  run["originalUriBaseIds"]["SRCROOT"]["uri"] = "file://" + percent_encoded(source_root / "");
  std::set<std::string> rules;
  for (const Outcome& outcome : outcomes) {
    for (const Finding& finding : outcome.findings) {
      run["results"].push_back(result_of(finding, source_root));
      rules.insert(finding.rule);
    }
  }
  for (const std::string& rule : rules) run["tool"]["driver"]["rules"].push_back({{"id", rule}});
  const Sarif log = {{"version", "2.1.0"}, {"runs", Sarif::array({run})}};
  return log.dump(2, ' ', false, Sarif::error_handler_t::replace) + "\n";
}

}  // namespace phasecl::generator
