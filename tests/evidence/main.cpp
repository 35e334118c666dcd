#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <thread>

#include "tests/evidence/commands.hpp"

int main(int argc, char** argv) try {
  using namespace evidence;
  CLI::App app("Gathers evidence that the prover and the passes are sound.");
  Options options;
  options.threads = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", options.first_seed, "The first random kernel");
  app.add_option("--count", options.count, "How many random kernels")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--device-every", options.device_every,
                 "Run one seed in so many on the device too; 0 for none")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--only", options.only, "Take the corpus kernels with this in their names");
  app.add_option("--corpus-every", options.corpus_every, "Take one in so many corpus kernels")
      ->check(CLI::PositiveNumber);
  app.add_flag("--brief", options.is_brief,
               "For each corpus kernel: one form, one refuted twin, one tripwire");
  app.add_option("--threads", options.threads)->check(CLI::PositiveNumber);
  app.require_subcommand(1)->fallthrough();

  bool is_well = false;
  const auto add = [&](const char* name, const char* help, auto command) {
    app.add_subcommand(name, help)->callback([&, command] { is_well = command(options); });
  };
  add("corpus", "Run each corpus kernel in each form, against its host reference", check_corpus);
  add("twins", "Make the usual mistakes in each corpus kernel", check_twins);
  add("random", "Judge the prover and the passes on random kernels", check_random_kernels);
  add("show", "Print one random kernel, and shrink it if it goes wrong", show_random_kernel);
  add("tripwires", "Plant faults in states that real runs reach", check_tripwires);
  add("mutants", "Delete each barrier, and narrow each fence", check_barrier_mutants);
  add("oclgrind", "Run the corpus and its barrier mutants in Oclgrind", [&](const Options& chosen) {
    return check_with_oclgrind(chosen, {argv, argv + argc});
  });
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  CLI11_PARSE(app, argc, argv);
  return is_well ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
