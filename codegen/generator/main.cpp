// The main function of every generator: linked with a source file's kernels, it proves them.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <phasecl/error.hpp>

#include "codegen/generator/files.hpp"
#include "codegen/generator/names.hpp"
#include "codegen/generator/options.hpp"
#include "codegen/generator/output.hpp"
#include "codegen/generator/prove.hpp"
#include "codegen/generator/sarif.hpp"
#include "codegen/lower.hpp"
#include "ir/print.hpp"

namespace phasecl::generator {
namespace {

std::vector<Export> chosen_kernels(const Options& options) {
  if (exports().empty()) {
    throw Error("this source file exports no kernel: add PHASECL_EXPORT(my_kernel); to it");
  }
  if (options.kernels.empty()) return exports();
  std::vector<Export> chosen;
  for (const std::string& name : options.kernels) {
    const auto found = std::find_if(exports().begin(), exports().end(),
                                    [&](const Export& e) { return e.make().name() == name; });
    if (found == exports().end()) {
      throw Error(fmt::format("no kernel is named \"{}\"; --list shows the names", name));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

void dump_ir(const ir::Kernel& kernel, const Options& options) {
  std::vector<std::string> passes;
  const auto show = [&](std::string_view pass, const ir::Kernel& state) {
    passes.emplace_back(pass);
    if (options.dump_after != pass && options.dump_after != "all") return;
    fmt::print("// {}: {}\n{}\n", kernel.name, pass, ir::to_string(state));
  };
  show("recorded", kernel);
  if (options.dump_after == "recorded") return;
  const Report report = codegen::lower(kernel, options.dump_target, show).report;
  if (report.verdict != Verdict::proved) throw ProofError("not proved\n" + report.text());
  if (options.dump_after != "all" &&
      std::count(passes.begin(), passes.end(), options.dump_after) == 0) {
    throw Error(fmt::format("no pass is named \"{}\"; the passes are {}", options.dump_after,
                            fmt::join(passes, ", ")));
  }
}

void check_namespace(std::string_view name) {
  const std::size_t end = name.find("::");
  if (!is_cpp_name(name.substr(0, end))) {
    throw Error(
        fmt::format("\"{}\" cannot name a C++ namespace: choose one with NAMESPACE in "
                    "phasecl_add_kernels, or with --namespace",
                    name));
  }
  if (end != std::string_view::npos) check_namespace(name.substr(end + 2));
}

std::vector<Outcome> prove_chosen(const Options& options) {
  check_namespace(options.name_space);
  std::vector<Outcome> outcomes = prove_all(chosen_kernels(options), options);
  for (const Outcome& outcome : outcomes) {
    if (outcome.is_proved()) fmt::print("{}: proved\n", outcome.kernel);
  }
  return outcomes;
}

std::vector<Outcome> load_bundles(const Options& options) {
  std::vector<Outcome> outcomes;
  for (const std::filesystem::path& bundle : options.gather) {
    for (Outcome& outcome : load_bundle(bundle)) outcomes.push_back(std::move(outcome));
  }
  return outcomes;
}

/// Writes what was asked for, and reports every failure.
int conclude(std::vector<Outcome> outcomes, const Options& options) {
  refuse_duplicates(outcomes);
  if (!options.sarif.empty()) {
    update_file(options.sarif, print_sarif(outcomes, absolute(options.source_root)));
  }
  if (!options.output.empty()) OutputFolder(options.output, options.library).publish(outcomes);

  const bool in_colour = isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  std::fflush(stdout);
  int failures = 0;
  for (const Outcome& outcome : outcomes) {
    if (outcome.is_proved()) continue;
    fmt::print(stderr, "{}\n", in_colour ? outcome.coloured_errors : outcome.errors);
    ++failures;
  }
  if (failures == 0) return EXIT_SUCCESS;
  fmt::print(stderr, "{} of {} kernels failed\n", failures, outcomes.size());
  return EXIT_FAILURE;
}

int run(const Options& options) {
  if (options.list) {
    for (const Export& kernel : chosen_kernels(options)) fmt::print("{}\n", kernel.make().name());
  } else if (!options.dump_after.empty()) {
    for (const Export& kernel : chosen_kernels(options)) dump_ir(kernel.make().ir(), options);
  } else if (!options.retract.empty()) {
    OutputFolder(options.output, options.library).retract(options.retract);
  } else if (!options.bundle.empty()) {
    save_bundle(options.bundle, prove_chosen(options));
  } else {
    return conclude(options.gather.empty() ? prove_chosen(options) : load_bundles(options),
                    options);
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace phasecl::generator

int main(int argc, char** argv) try {
  using namespace phasecl::generator;
  const auto options = parse_options(argc, argv);
  return options.index() == 0 ? run(std::get<Options>(options)) : std::get<int>(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: error: %s\n", argv[0], error.what());
  return EXIT_FAILURE;
}
