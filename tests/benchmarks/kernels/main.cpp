// Generated kernels against hand-written ones, and the loop form against the barrier form.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "tests/benchmarks/harness/harness.hpp"
#include "tests/benchmarks/kernels/peers.hpp"
#include "tests/benchmarks/kernels/with_group_operations.hpp"

namespace {

using namespace phasecl;

struct Job {
  const char* kernel;
  int cpu_size;  // as a power of two
  int gpu_size;
  bool streams;  // whether each byte of its buffers moves once, and little else happens
};

constexpr Job jobs[] = {
    {"sum_sequential", 24, 26, true},  {"scan_hillis_steele", 24, 26, true},
    {"scan_brent_kung", 24, 26, true}, {"ring_exchange", 24, 26, true},
    {"stencil_1d", 24, 26, true},      {"stencil_2d", 24, 26, true},
    {"transpose_tiled", 24, 26, true}, {"product_tiled", 20, 22, false},
    {"sort_bitonic", 22, 24, false},   {"n_body", 22, 26, false},
    {"softmax", 24, 26, true},         {"histogram_local", 24, 26, false},
};

constexpr int corpus_size = 20;

corpus::Size scaled(int power, const bench::Options& options) {
  return std::max<corpus::Size>(1, std::llround(std::ldexp(options.scale, power)));
}

/// One problem in device memory, on which several ways of launching are checked and timed.
class Race {
 public:
  Race(const cl::CommandQueue& queue, const corpus::Entry& entry, corpus::Size size)
      : queue_(queue),
        kernel_(entry.kernel),
        problem_(entry.problem(size)),
        operands_(queue, kernel_, problem_) {}

  const corpus::OnDevice& operands() const { return operands_; }

  void enter(const std::function<void()>& launch) {
    operands_.reset();
    launch();
    const std::string error = corpus::first_error(kernel_, problem_, operands_.results());
    if (!error.empty()) throw std::runtime_error(kernel_.name + ": " + error);
    const auto run = [this, launch] {
      launch();
      queue_.finish();
    };
    contenders_.push_back({run, [this] { reset_updated(); }});
  }

  void enter(const LaunchOptions& options) { enter(kernel_, options); }

  void enter(const ir::Kernel& kernel, const LaunchOptions& options) {
    enter([launcher = corpus::build(queue_, kernel, options), arguments = operands_.arguments()] {
      launcher.launch(arguments);
    });
  }

  std::vector<double> times(double seconds) const { return median_seconds(contenders_, seconds); }

  double bytes() const {
    double total = 0;
    for (const corpus::Operand& operand : problem_) total += double(operand.bytes.size());
    return total;
  }

 private:
  /// A sort must not be timed on what it has sorted.
  void reset_updated() const {
    const std::vector<launch::Argument> arguments = operands_.arguments();
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      if (arguments[k].buffer != nullptr && kernel_.symbols[k].mode == ir::Mode::inout) {
        arguments[k].buffer->write_bytes(problem_[k].bytes);
      }
    }
  }

  cl::CommandQueue queue_;
  const ir::Kernel& kernel_;
  corpus::Problem problem_;
  corpus::OnDevice operands_;
  std::vector<bench::Contender> contenders_;
};

void summarise(bench::Tables& tables, const std::vector<double>& speedups) {
  if (speedups.empty()) return;
  tables.row({"geometric mean", "", "", bench::geometric_mean(speedups)});
  tables.row({"least", "", "", *std::min_element(speedups.begin(), speedups.end())});
}

void against_peers(const cl::CommandQueue& queue, bool is_cpu, const bench::Options& options,
                   bench::Tables& tables) {
  const bench::Peers peers(queue);
  const double ceiling =
      peers.copy_ceiling(sizeof(float) * scaled(is_cpu ? 24 : 26, options), options.seconds);
  tables.fact("copy ceiling", std::to_string(std::llround(ceiling / 1e9)) + " GB/s");
  tables.start("against hand-written OpenCL C",
               {"kernel", "by hand ms", "phasecl ms", "speedup", "% of copy"});
  std::vector<double> speedups;
  for (const Job& job : jobs) {
    if (!options.wants(std::string("peers/") + job.kernel)) continue;
    const corpus::Entry& entry = corpus::entry(job.kernel);
    Race race(queue, entry, scaled(is_cpu ? job.cpu_size : job.gpu_size, options));
    race.enter(peers.launch_of(entry.kernel, race.operands()));
    race.enter(LaunchOptions{});
    const std::vector<double> times = race.times(options.seconds);
    speedups.push_back(times[0] / times[1]);
    std::vector<bench::Tables::Cell> row{job.kernel, times[0] * 1e3, times[1] * 1e3,
                                         speedups.back()};
    if (job.streams) row.emplace_back(100 * race.bytes() / times[1] / ceiling);
    tables.row(row);
  }
  summarise(tables, speedups);

  tables.start("group operations against the same peers",
               {"kernel", "by hand ms", "phasecl ms", "speedup"});
  for (const auto& [peer, ours] : {std::pair("sum_sequential", bench::sum_by_group_reduce()),
                                   std::pair("scan_hillis_steele", bench::scan_by_group_scan())}) {
    if (!options.wants("peers/" + ours.name())) continue;
    const corpus::Entry& entry = corpus::entry(peer);
    Race race(queue, entry, scaled(is_cpu ? 24 : 26, options));
    race.enter(peers.launch_of(entry.kernel, race.operands()));
    race.enter(ours.ir(), LaunchOptions{});
    const std::vector<double> times = race.times(options.seconds);
    tables.row({ours.name(), times[0] * 1e3, times[1] * 1e3, times[0] / times[1]});
  }
}

void against_barrier_form(const cl::CommandQueue& queue, const bench::Options& options,
                          bench::Tables& tables) {
  tables.start("the loop form against the barrier form",
               {"kernel", "barrier ms", "loop ms", "speedup"});
  std::vector<double> speedups;
  for (const corpus::Entry& entry : corpus::entries()) {
    if (!options.wants("corpus/" + entry.kernel.name)) continue;
    // Three more than a power of two, so that edges are ragged.
    Race race(queue, entry, scaled(corpus_size, options) + 3);
    race.enter(LaunchOptions{.form = Target::portable});
    race.enter(LaunchOptions{.form = Target::cpu});
    const std::vector<double> times = race.times(options.seconds / 4);
    speedups.push_back(times[0] / times[1]);
    tables.row({entry.kernel.name, times[0] * 1e3, times[1] * 1e3, speedups.back()});
  }
  summarise(tables, speedups);
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, "kernels",
                    [](const bench::Options& options, bench::Tables& tables) {
                      const cl::CommandQueue queue = default_queue();
                      const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
                      const bool is_cpu = target_for(device) == Target::cpu;
                      tables.fact("device", launch::description_of(device));
                      against_peers(queue, is_cpu, options, tables);
                      if (is_cpu) against_barrier_form(queue, options, tables);
                    });
}
