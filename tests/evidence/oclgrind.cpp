#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "codegen/program.hpp"
#include "ir/walk.hpp"
#include "tests/corpus/device.hpp"
#include "tests/evidence/commands.hpp"
#include "tests/evidence/variants.hpp"

namespace evidence {

using namespace phasecl;

namespace {

/// Without `--uniform-writes` it excuses equal values, and optimised code hides accesses.
[[noreturn]] void restart_under_oclgrind(std::vector<char*> arguments) {
  const auto log =
      std::filesystem::temp_directory_path() / fmt::format("oclgrind-{}.log", getpid());
  std::vector<std::string> command{"oclgrind",        "--data-races",    "--uniform-writes",
                                   "--build-options", "-cl-opt-disable", "--max-errors",
                                   "1000000000",      "--log",           log.string()};
  for (auto word = command.rbegin(); word != command.rend(); ++word) {
    arguments.insert(arguments.begin(), word->data());
  }
  arguments.push_back(nullptr);
  unsetenv("PHASECL_DEVICE");
  execvp(arguments[0], arguments.data());
  throw std::runtime_error("oclgrind could not be started: is it installed?");
}

/// Oclgrind's exit status says nothing, so its findings are read from its log.
class Log {
 public:
  explicit Log(const char* path) : path_(path) {}
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { std::remove(path_); }

  /// The first line of what has been written since the last call.
  std::string news() {
    std::ifstream in(path_);
    in.seekg(seen_);
    std::string line;
    std::getline(in >> std::ws, line);
    seen_ = static_cast<std::streamoff>(std::filesystem::file_size(path_));
    return line;
  }

 private:
  const char* path_;
  std::streamoff seen_ = 0;
};

/// Without a barrier, items may disagree about leaving such a loop, and never end.
bool loops_on_a_local_flag(const ir::Kernel& kernel) {
  bool does = false;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    const auto* loop = stmt.as<ir::While>();
    if (loop == nullptr) return;
    ir::for_each_node(loop->header, [&](const ir::Expr& e) {
      does = does || (ir::is_read(*e) && kernel.symbols[e->symbol].storage == ir::Storage::local);
    });
  });
  return does;
}

}  // namespace

bool check_with_oclgrind(Options options, std::vector<char*> arguments) {
  const char* path = std::getenv("OCLGRIND_LOG");
  if (path == nullptr) restart_under_oclgrind(std::move(arguments));
  Log log(path);
  const cl::CommandQueue queue = default_queue();
  int errors = 0;
  int mutants = 0;
  int found = 0;
  int missed = 0;
  int kernels = 0;
  options.threads = 1;  // they would share the log
  for_each_entry(options, [&](const corpus::Entry& entry) {
    ++kernels;
    const std::string& name = entry.kernel.name;
    const corpus::Problem problem = entry.problem(ragged_size);
    for (const Target form : {Target::portable, Target::cpu}) {
      const auto results =
          corpus::run(corpus::build(queue, entry.kernel, {form}), entry.kernel, problem);
      errors += tell(name, log.news() + corpus::first_error(entry.kernel, problem, results));
    }

    if (loops_on_a_local_flag(entry.kernel)) return fmt::print("{}: mutants not run\n", name);
    const codegen::Lowered lowered = codegen::lower(entry.kernel, Target::portable);
    for (const Variant& mutant : barrier_mutants_of(lowered.kernel)) {
      launch::Program program = codegen::program_for(entry.kernel);
      codegen::add_form(program, {lowered.report, mutant.kernel}, Target::portable);
      corpus::run({queue, program, {Target::portable}}, entry.kernel, problem);
      const bool races = log.news().find("data race") != std::string::npos;
      if (!races) {
        // Whether a guarded write happens at all may depend on the data.
        const bool should = races_as_lowered(mutant.kernel, {problem});
        fmt::print(
            "{}, {}: no race found, {}\n", name, mutant.change,
            should ? "though the interpreter sees one" : "nor by the interpreter on this data");
        missed += int(should);
      }
      ++mutants;
      found += int(races);
    }
  });
  fmt::print("{} kernels in both forms: {} findings\n", kernels, errors);
  fmt::print("{} mutants: {} found to race\n", mutants, found);
  return errors == 0 && missed == 0;
}

}  // namespace evidence
