// The algorithms against their peers, through the calls that users make.
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <stdexcept>

#include <phasecl/launch.hpp>

#include "first_call.hpp"
#include "jobs.hpp"
#include "tests/benchmarks/harness/harness.hpp"

namespace bench {
namespace {

using Libraries = std::vector<std::unique_ptr<Library>>;
using Opener = std::unique_ptr<Library> (*)(const cl::CommandQueue&);

constexpr int turns = 5;

void check(const CheckedTrial& trial, const Job& job, const Library& library) {
  if (trial.is_right()) return;
  throw std::runtime_error(
      fmt::format("{} is wrong in {} of {}", library.name, job.algorithm, job.input));
}

std::optional<double> time_first_call(const Job& job, Opener open) {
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
}

void time_first_calls(const Options& options, Tables& tables) {
  struct Entrant {
    const char* name;
    Opener open;
    std::vector<double> cold{};
    std::vector<double> warm{};
  };
  tables.start("First call of a process", {"job", "library      ", "cold ms", "warm ms"});
  for (const Job& job : first_call_jobs()) {
    if (!options.wants("first " + job.algorithm)) continue;
    const bool is_matrix = job.algorithm == "gemm" || job.algorithm == "transpose";
    std::array entrants{Entrant{"phasecl", phasecl_library},
                        is_matrix ? Entrant{"CLBlast", clblast_library}
                                  : Entrant{"Boost.Compute", boost_compute_library}};
    for (int turn = 0; turn < turns; ++turn) {
      for (Entrant& entrant : entrants) {
        const auto call = in_new_processes([&] { return time_first_call(job, entrant.open); });
        if (!call) continue;
        entrant.cold.push_back(1e3 * call->cold_seconds);
        entrant.warm.push_back(1e3 * call->warm_seconds);
      }
    }
    for (const auto& [name, open, cold, warm] : entrants) {
      if (!cold.empty()) tables.row({job.algorithm, name, median(cold), median(warm)});
    }
  }
}

/// A library's runs of one job.
struct Timing {
  const Job& job;
  const Library& library;
  CheckedTrial trial;
  std::vector<double> seconds{};

  double rate() const { return job.work / median(seconds); }
};

/// The libraries take turns, as a shared machine's speed drifts. The turns are long, as each has
/// threads or a GPU context that disturb the next for a while.
void time_job(const Job& job, const Libraries& libraries, const std::optional<Timing>& ceiling,
              const Options& options, Tables& tables) {
  const Job::Starter start = job.prepare();
  std::vector<Timing> timings;
  for (const auto& library : libraries) {
    if (const CheckedTrial trial = start(*library); trial.run)
      timings.push_back({job, *library, trial});
  }
  if (ceiling && job.unit == ceiling->job.unit) timings.push_back(*ceiling);
  for (int turn = 0; turn < turns; ++turn) {
    for (Timing& timing : timings) {
      const Contender contender{timing.trial.run, timing.trial.reset};
      timing.seconds.push_back(median_seconds({contender}, options.seconds / 4 / turns)[0]);
    }
  }
  for (const Timing& timing : timings) {
    check(timing.trial, timing.job, timing.library);
    tables.row({job.algorithm, job.input, &timing.job == &job ? timing.library.name : "the ceiling",
                1e3 * median(timing.seconds), timing.rate(), "G" + job.unit + "/s",
                timings[0].rate() / timing.rate()});
  }
}

void time_jobs(const std::string& title, const std::vector<Job>& jobs, const Libraries& libraries,
               const std::optional<Timing>& ceiling, const Options& options, Tables& tables) {
  tables.start(title, {"job", "input               ", "library      ", "ms", "rate", "unit",
                       "phasecl's speed"});
  for (const Job& job : jobs) {
    if (options.wants(fmt::format("{} {} {}", title, job.algorithm, job.input)))
      time_job(job, libraries, ceiling, options, tables);
  }
}

void time_all(const Options& options, Tables& tables) {
  time_first_calls(options, tables);
  const cl::CommandQueue queue = phasecl::default_queue();
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const phasecl::Target target = phasecl::target_for(device);
  tables.fact("device", phasecl::launch::description_of(device));

  Libraries libraries;
  for (const auto open : {phasecl_library, plain_kernels, boost_compute_library, clblast_library}) {
    libraries.push_back(open(queue));
  }
  if (target == phasecl::Target::cpu) libraries.push_back(host_library());
#ifdef BENCH_HAS_CUDA
  if (target == phasecl::Target::nvidia) libraries.push_back(cuda_library());
#endif
  const bool on_gpu = target != phasecl::Target::cpu;
  const Job copy = full_size_copy(on_gpu);
  const Job::Starter start_copy = copy.prepare();
  const Timing ceiling{copy, *libraries[1], start_copy(*libraries[1])};
  time_jobs("full", full_size_jobs(on_gpu), libraries, ceiling, options, tables);
  time_jobs("varied", varied_jobs(), libraries, std::nullopt, options, tables);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run(argc, argv, "algorithms", bench::time_all); }
