#include "codegen/generator/output.hpp"

#include <fmt/core.h>

#include <fstream>

#include "codegen/generator/files.hpp"
#include "codegen/generator/header.hpp"

namespace phasecl::generator {

void refuse_duplicates(std::vector<Outcome>& outcomes) {
  std::map<std::string, Outcome*> first;
  for (Outcome& outcome : outcomes) {
    if (outcome.kernel.empty()) continue;
    const auto [entry, is_new] = first.emplace(outcome.kernel, &outcome);
    if (is_new) continue;
    Outcome& other = *entry->second;
    other.files.clear();
    outcome.files.clear();
    if (!outcome.is_proved()) continue;
    outcome = failure(outcome.kernel, outcome.where, "usage",
                      fmt::format("a kernel named \"{}\" is already exported at {}:{}; give each "
                                  "kernel a name of its own",
                                  outcome.kernel, other.where.file, other.where.line));
  }
}

OutputFolder::OutputFolder(std::filesystem::path folder, const std::string& library)
    : folder_(std::move(folder)),
      header_(folder_ / (library + ".hpp")),
      listing_(folder_ / ("." + library + ".files")) {}

OutputFolder::Listing OutputFolder::listing() const {
  Listing listing;
  std::ifstream in(listing_);
  for (std::string file, bundle; std::getline(in, file, '/') && std::getline(in, bundle);) {
    listing[file] = bundle;
  }
  return listing;
}

void OutputFolder::retract(const std::filesystem::path& bundle) const {
  remove(header_);
  for (const auto& [file, origin] : listing()) {
    if (origin == bundle.filename()) remove(folder_ / file);
  }
  remove(bundle);
}

void OutputFolder::publish(const std::vector<Outcome>& outcomes) const {
  Listing current;
  std::vector<std::string> launchers;
  for (const Outcome& outcome : outcomes) {
    for (const auto& [file, text] : outcome.files) current[file] = outcome.bundle;
    if (outcome.is_proved()) launchers.push_back(outcome.launcher);
  }

  // In this order, a step that is killed leaves no header and no file that is not listed.
  remove(header_);
  for (const auto& [file, bundle] : listing()) {
    if (!current.contains(file)) remove(folder_ / file);
  }
  std::string lines;
  for (const auto& [file, bundle] : current) lines += fmt::format("{}/{}\n", file, bundle);
  update_file(listing_, lines);
  for (const Outcome& outcome : outcomes) {
    for (const auto& [file, text] : outcome.files) update_file(folder_ / file, text);
  }
  if (launchers.size() == outcomes.size()) write_file(header_, print_header(launchers));
}

}  // namespace phasecl::generator
