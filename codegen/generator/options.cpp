#include "codegen/generator/options.hpp"

#include <CLI/CLI.hpp>
#include <thread>

#include "codegen/generator/names.hpp"

namespace phasecl::generator {

std::variant<Options, int> parse_options(int argc, const char* const* argv) {
  Options options;
  options.jobs = std::max(1U, std::thread::hardware_concurrency());
  options.source_root = std::filesystem::current_path();
  std::map<std::string, Target> targets;
  for (const Target target : {Target::portable, Target::cpu, Target::nvidia}) {
    targets[spelling(target)] = target;
  }
  std::string target = spelling(Target::portable);

  CLI::App app("Proves the kernels that one source file exports, and generates their OpenCL C.");
  app.add_flag("-l,--list", options.list, "List the kernels, and prove nothing");
  app.add_option("-k,--kernel", options.kernels, "Take only these kernels")->type_name("NAME");
  auto* dump = app.add_option("--dump-ir", options.dump_after,
                              "Print the IR after this pass, as 'recorded', or after 'all'")
                   ->type_name("PASS");
  app.add_option("--target", target, "The form whose IR is printed")
      ->check(CLI::IsMember(targets))
      ->needs(dump);
  app.add_option("-j,--jobs", options.jobs, "Kernels to prove at once")->check(CLI::Range(1, 1024));
  auto* output = app.add_option("-o,--output", options.output,
                                "Write the .cl, .json and .html files and the header here")
                     ->type_name("FOLDER");
  app.add_flag("!--no-html", options.html, "Leave out the .html files");
  app.add_option("--library", options.library, "The header's name")->capture_default_str();
  app.add_option("--namespace", options.name_space, "The header's namespace, if not its name");
  app.add_option("--sarif", options.sarif, "Write the errors as SARIF")->type_name("FILE");
  app.add_option("--source-root", options.source_root, "SARIF names files relative to this")
      ->type_name("FOLDER");

  auto* steps = app.add_option_group("Build steps", "As phasecl_add_kernels runs them, in order");
  steps->add_option("--retract", options.retract, "Remove a bundle and what was written from it")
      ->type_name("BUNDLE")
      ->needs(output);
  steps->add_option("--bundle", options.bundle, "Save the files and errors for --gather")
      ->type_name("BUNDLE");
  steps->add_option("--gather", options.gather, "Report and write what these bundles hold")
      ->type_name("BUNDLE");
  steps->require_option(0, 1);

  CLI11_PARSE(app, argc, argv);
  options.dump_target = targets.at(target);
  if (options.name_space.empty()) options.name_space = options.library;
  return options;
}

}  // namespace phasecl::generator
