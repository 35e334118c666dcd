#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "codegen/lower.hpp"
#include "tests/benchmarks/harness/harness.hpp"
#include "tests/benchmarks/prover/large_kernels.hpp"
#include "tests/corpus/corpus.hpp"

namespace {

using namespace phasecl;

/// Of all that `verify` does: the proof, the passes and the re-check. Each kernel is timed on its
/// first run, as in a build.
double milliseconds_to_prove(const ir::Kernel& kernel, Target target) {
  const auto start = std::chrono::steady_clock::now();
  const Report report = codegen::lower(kernel, target).report;
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  if (report.verdict != Verdict::proved) throw std::runtime_error(report.text());
  return taken.count();
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

void time_all(const std::string& title, const std::vector<ir::Kernel>& kernels, Target target,
              const bench::Options& options, bench::Tables& tables) {
  std::vector<double> times;
  for (const ir::Kernel& kernel : kernels) {
    if (!options.wants(kernel.name)) continue;
    if (times.empty()) tables.start(title, {"kernel", "ms"});
    times.push_back(milliseconds_to_prove(kernel, target));
    tables.row({kernel.name, times.back()});
  }
  if (times.empty()) return;
  tables.start(title + ", in all", {"kernels", "median ms", "slowest ms", "peak MB"});
  tables.row({std::to_string(times.size()), bench::median(times),
              *std::max_element(times.begin(), times.end()), peak_megabytes()});
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, "prover", [](const bench::Options& options, bench::Tables& tables) {
    std::vector<ir::Kernel> textbook;
    for (const corpus::Entry& entry : corpus::entries()) textbook.push_back(entry.kernel);
    time_all("The corpus", textbook, Target::portable, options, tables);
    time_all("The corpus, for CPUs", textbook, Target::cpu, options, tables);
    const auto scaled = [&](int count) {
      return std::max(2, static_cast<int>(count * options.scale));
    };
    const std::vector<ir::Kernel> large = bench::large_kernels(scaled(200), scaled(2000));
    time_all("Large kernels", large, Target::portable, options, tables);
    time_all("Large kernels, for CPUs", large, Target::cpu, options, tables);
  });
}
