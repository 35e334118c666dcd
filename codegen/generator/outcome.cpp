#include "codegen/generator/outcome.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "codegen/generator/files.hpp"

namespace phasecl::generator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, message, places)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, kernel, where, findings, errors, coloured_errors, files,
                                   launcher)

Outcome failure(const std::string& kernel, const Place& where, const std::string& rule,
                const std::string& message) {
  const std::string text = fmt::format("{}:{}: error: {}\n", where.file, where.line, message);
  return {kernel, where, {{rule, message, {where}}}, text, text};
}

// CBOR, unlike JSON, carries text in any encoding.
void save_bundle(const std::filesystem::path& path, const std::vector<Outcome>& outcomes) {
  std::string bytes;
  nlohmann::json::to_cbor(outcomes, bytes);
  write_file(path, bytes);
}

std::vector<Outcome> load_bundle(const std::filesystem::path& path) {
  const auto bundle = nlohmann::json::from_cbor(read_file(path), true, /*allow_exceptions=*/false);
  if (!bundle.is_array()) {
    throw std::runtime_error(
        fmt::format("{} is damaged; delete it and build again", path.string()));
  }
  auto outcomes = bundle.get<std::vector<Outcome>>();
  for (Outcome& outcome : outcomes) outcome.bundle = path.filename().string();
  return outcomes;
}

}  // namespace phasecl::generator
