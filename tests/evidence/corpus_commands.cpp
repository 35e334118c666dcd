#include <fmt/core.h>

#include "codegen/lower.hpp"
#include "ir/print.hpp"
#include "tests/corpus/device.hpp"
#include "tests/evidence/commands.hpp"
#include "tests/evidence/random/random_trial.hpp"
#include "tests/evidence/tripwire.hpp"
#include "tests/evidence/variants.hpp"
#include "verify/recheck.hpp"

namespace evidence {

using namespace phasecl;

namespace {

std::string interpreted_error(const corpus::Entry& entry) {
  const corpus::Problem problem = entry.problem(ragged_size);
  const auto outcome = verifier::interpret(entry.kernel, corpus::launch_of(entry.kernel, problem));
  return corpus::first_fault(entry.kernel, outcome) +
         corpus::first_error(entry.kernel, problem,
                             corpus::results_of(entry.kernel, problem, outcome));
}

std::string error_on_device(const corpus::Entry& entry, const LaunchOptions& options) try {
  static const cl::CommandQueue queue = default_queue();
  const AnyLauncher launcher = corpus::build(queue, entry.kernel, options);
  for (const corpus::Size size : {1, 255, 601, 4096, 20'011}) {
    const corpus::Problem problem = entry.problem(size);
    const std::string error =
        corpus::first_error(entry.kernel, problem, corpus::run(launcher, entry.kernel, problem));
    if (!error.empty()) return fmt::format("at size {}, {}", size, error);
  }
  return {};
} catch (const Error& error) {
  return error.what();
}

/// Also with each extent one too small, which only a twin that lacks a requirement accepts.
std::vector<corpus::Problem> launches_for_twins(const corpus::Entry& entry) {
  std::vector launches{entry.problem(1), entry.problem(ragged_size)};
  const corpus::Problem whole = launches.back();
  for (std::size_t k = 0; k < whole.size(); ++k) {
    for (std::size_t axis = 0; axis < whole[k].extents.size(); ++axis) {
      --launches.emplace_back(whole)[k].extents[axis];
    }
  }
  return launches;
}

}  // namespace

bool check_corpus(const Options& options) {
  Count kernels;
  Count errors;
  for_each_entry(options, [&](const corpus::Entry& entry) {
    const std::string& name = entry.kernel.name;
    ++kernels;
    errors += tell(name, error_on_device(entry, {}));
    if (options.is_brief) return;
    errors += tell(name + ", interpreted", interpreted_error(entry));
    errors += tell(name + ", barrier form", error_on_device(entry, {Target::portable}));
    errors += tell(name + ", loop form in 64 bits", error_on_device(entry, {Target::cpu, true}));
  });
  fmt::print("{} kernels, {} errors\n", kernels.load(), errors.load());
  return errors == 0;
}

bool check_twins(const Options& options) {
  Count refuted;
  Count proved;
  Count unknown;
  Count errors;
  for_each_entry(options, [&](const corpus::Entry& entry) {
    const std::vector<corpus::Problem> launches = launches_for_twins(entry);
    bool has_faulty_twin = false;
    for (const Variant& twin : twins_of(entry.kernel)) {
      if (has_faulty_twin && options.is_brief) break;
      // A refutation has been interpreted already.
      if (codegen::lower(twin.kernel, Target::portable).report.verdict == Verdict::refuted) {
        has_faulty_twin = true;
        ++refuted;
        continue;
      }
      const std::string subject = entry.kernel.name + ", " + twin.change;
      const Judgement judgement = judge({twin.kernel, launches, true});
      errors += tell(subject, judgement.error);
      ++(judgement.verdict == Verdict::proved ? proved : unknown);
      if (judgement.verdict == Verdict::proved) continue;
      fmt::print("{}: unknown; {}\n", subject,
                 judgement.is_faulty() ? "it is faulty" : "no fault seen");
    }
    errors += tell(entry.kernel.name, has_faulty_twin ? "" : "no twin was refuted");
  });
  fmt::print("twins: {} refuted, {} unknown, {} proved; {} errors\n", refuted.load(),
             unknown.load(), proved.load(), errors.load());
  return errors == 0;
}

bool check_tripwires(const Options& options) {
  Count planted;
  Count errors;
  const auto plant = [&](const std::string& name, const Trial& trial, Dice dice, int attempts) {
    for (; attempts > 0; --attempts) {
      const std::optional<ir::Kernel> kernel = with_tripwire(trial, dice);
      if (!kernel) continue;
      ++planted;
      const Report report = codegen::lower(*kernel, Target::portable).report;
      const auto is_division = [](const Fault& fault) { return fault.kind == FaultKind::division; };
      if (std::any_of(report.faults.begin(), report.faults.end(), is_division)) continue;
      errors += tell(name, "the division is not reported in\n" + ir::to_string(*kernel));
    }
  };
  for_each_entry(options, [&](const corpus::Entry& entry) {
    plant(entry.kernel.name, {entry.kernel, {entry.problem(ragged_size)}}, Dice(options.first_seed),
          options.is_brief ? 1 : 20);
  });
  for_each_seed(options, [&](std::uint64_t seed) {
    plant(fmt::format("seed {}", seed), random_trial(seed), Dice(~seed), 3);
  });
  fmt::print("{} tripwires, {} missed\n", planted.load(), errors.load());
  return errors == 0 && planted > 0;
}

bool check_barrier_mutants(const Options& options) {
  Count mutants;
  Count racing;
  Count errors;
  const auto mutate = [&](const std::string& name, const Trial& trial) {
    for (const Target target : {Target::portable, Target::nvidia}) {
      if (target == Target::nvidia && !codegen::has_nvidia_form(trial.kernel)) continue;
      const codegen::Lowered lowered = codegen::lower(trial.kernel, target);
      if (lowered.report.verdict != Verdict::proved) return;
      for (const Variant& mutant : barrier_mutants_of(lowered.kernel)) {
        ++mutants;
        const bool races = races_as_lowered(mutant.kernel, trial.launches);
        racing += int(races);
        if (!verifier::missing_barriers(mutant.kernel).empty()) continue;
        errors += tell(name + ", " + mutant.change,
                       races ? "accepted, though it races" : "accepted, so the barrier is spare");
      }
    }
  };
  const auto sum_up = [&](const char* source) {
    fmt::print("{}: {} mutants, {} seen to race in the interpreter\n", source, mutants.exchange(0),
               racing.exchange(0));
  };
  for_each_entry(options, [&](const corpus::Entry& entry) {
    mutate(entry.kernel.name, {entry.kernel, {entry.problem(ragged_size)}});
  });
  sum_up("corpus");
  for_each_seed(options, [&](std::uint64_t seed) {
    mutate(fmt::format("seed {}", seed), random_trial(seed));
  });
  sum_up("random kernels");
  fmt::print("{} accepted by the re-check\n", errors.load());
  return errors == 0;
}

}  // namespace evidence
