// The algorithms against their peers, through the calls that users make.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <phasecl/launch.hpp>

#include "first_call.hpp"
#include "jobs.hpp"
#include "tests/benchmarks/harness/harness.hpp"

namespace bench {
namespace {

using Libraries = std::vector<std::unique_ptr<Library>>;

void check(const CheckedTrial& trial, const Job& job, const Library& library) {
  if (trial.is_right()) return;
  throw std::runtime_error(
      fmt::format("{} is wrong in {} of {}", library.name, job.algorithm, job.input));
}

void time_first_calls(const Options& options, Tables& tables) {
  tables.start("First call of a process", {"job", "library", "cold ms", "warm ms"});
  for (const Job& job : first_call_jobs()) {
    if (!options.wants("first " + job.algorithm)) continue;
    const bool is_matrix = job.algorithm == "gemm" || job.algorithm == "transpose";
    for (const auto open : {phasecl_library, is_matrix ? clblast_library : boost_compute_library}) {
      const auto call = in_new_processes([&]() -> std::optional<double> {
        const auto library = open(phasecl::default_queue());
        const Job::Starter start = job.prepare();
        const CheckedTrial trial = start(*library);
        if (!trial.run) return std::nullopt;
        trial.reset();
        const auto begin = std::chrono::steady_clock::now();
        trial.run();
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - begin;
        check(trial, job, *library);
        return time.count();
      });
      const char* name = open == phasecl_library ? "phasecl"
                         : is_matrix             ? "CLBlast"
                                                 : "Boost.Compute";
      if (call)
        tables.row({job.algorithm, name, 1e3 * call->cold_seconds, 1e3 * call->warm_seconds});
    }
  }
}

/// The libraries do not take turns: each has threads or a GPU context that would disturb the next.
void time_jobs(const std::string& title, const std::vector<Job>& jobs, const Libraries& libraries,
               const Options& options, Tables& tables) {
  tables.start(title, {"job", "input               ", "library      ", "ms", "rate", "unit",
                       "phasecl's speed"});
  for (const Job& job : jobs) {
    if (!options.wants(fmt::format("{} {} {}", title, job.algorithm, job.input))) continue;
    const Job::Starter start = job.prepare();
    double ours = 0;
    for (const auto& library : libraries) {
      const CheckedTrial trial = start(*library);
      if (!trial.run) continue;
      const double seconds = median_seconds({{trial.run, trial.reset}}, options.seconds / 4)[0];
      check(trial, job, *library);
      if (ours == 0) ours = seconds;
      tables.row({job.algorithm, job.input, library->name, 1e3 * seconds, job.work / seconds,
                  "G" + job.unit + "/s", seconds / ours});
    }
  }
}

void time_all(const Options& options, Tables& tables) {
  time_first_calls(options, tables);
  const cl::CommandQueue queue = phasecl::default_queue();
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const phasecl::Target target = phasecl::target_for(device);
  tables.fact("device", phasecl::launch::description_of(device));

  Libraries libraries;
  for (const auto open : {phasecl_library, copy_kernel, boost_compute_library, clblast_library}) {
    libraries.push_back(open(queue));
  }
  if (target == phasecl::Target::cpu) libraries.push_back(host_library());
#ifdef BENCH_HAS_CUDA
  if (target == phasecl::Target::nvidia) libraries.push_back(cuda_library());
#endif
  time_jobs("full", full_size_jobs(target != phasecl::Target::cpu), libraries, options, tables);
  time_jobs("varied", varied_jobs(), libraries, options, tables);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run(argc, argv, "algorithms", bench::time_all); }
