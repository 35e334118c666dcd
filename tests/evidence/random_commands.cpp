#include <fmt/core.h>

#include <map>
#include <mutex>
#include <utility>

#include "codegen/lower.hpp"
#include "ir/print.hpp"
#include "tests/evidence/commands.hpp"
#include "tests/evidence/random/random_trial.hpp"
#include "tests/evidence/variants.hpp"

namespace evidence {
namespace {

using phasecl::Verdict;

constexpr double least_share_proved = 0.95;

bool is_false_alarm(const Judgement& judgement) {
  return !judgement.is_faulty() && judgement.verdict != Verdict::proved;
}

/// A kernel that goes wrong as this one does, and from which no part can be left out.
template <class Test>
Trial shrunk(Trial trial, Test goes_wrong) {
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    auto simpler = simpler_kernels(trial.kernel);
    for (std::size_t k = 0; k < simpler.size();) {
      if (!goes_wrong(Trial{simpler[k].kernel, trial.launches, trial.order_matters})) {
        ++k;
        continue;
      }
      trial.kernel = simpler[k].kernel;
      simpler = simpler_kernels(trial.kernel);
      has_shrunk = true;
    }
  }
  return trial;
}

void print(const Trial& trial) {
  const Judgement judgement = judge(trial);
  fmt::print("{}{}\ninterpreter: {}\n{}\n", phasecl::ir::to_string(trial.kernel),
             phasecl::codegen::lower(trial.kernel, phasecl::Target::portable).report.text(),
             judgement.fault.empty() ? "no fault" : judgement.fault, judgement.error);
}

}  // namespace

bool check_random_kernels(const Options& options) {
  Count faulty;
  Count seen;
  Count refuted;
  Count proved;
  Count forms;
  std::mutex mutex;
  std::map<std::string, int> passes;
  Count on_device;
  Count errors;
  for_each_seed(options, [&](std::uint64_t seed) {
    const Trial trial = random_trial(seed);
    Judgement judgement = judge(trial);
    faulty += int(judgement.is_faulty());
    seen += int(!judgement.fault.empty());
    refuted += int(judgement.verdict == Verdict::refuted);
    forms += judgement.forms;
    for (const std::string& pass : judgement.passes) {
      const std::lock_guard lock(mutex);
      ++passes[pass];
    }
    if (judgement.verdict == Verdict::proved && !judgement.is_faulty()) ++proved;
    if (judgement.verdict == Verdict::proved && judgement.error.empty() && !trial.order_matters &&
        options.device_every > 0 && seed % options.device_every == 0) {
      ++on_device;
      judgement.error = device_error(trial);
    }
    errors += tell(fmt::format("seed {}", seed), judgement.error);
    if (is_false_alarm(judgement)) fmt::print("seed {}: no fault seen, but not proved\n", seed);
  });
  const int safe = options.count - faulty;
  fmt::print("{} kernels from seed {}\n", options.count, options.first_seed);
  fmt::print("{} faulty: {} seen at small sizes, {} refuted\n", faulty.load(), seen.load(),
             refuted.load());
  fmt::print("{} safe: {} proved ({:.1f}%)\n", safe, proved.load(),
             100.0 * proved / std::max(safe, 1));
  fmt::print("{} lowered forms interpreted\n", forms.load());
  for (const auto& [pass, kernels] : passes)
    fmt::print("  {} acted on {} kernels\n", pass, kernels);
  fmt::print("{} kernels run on the device in both forms\n", on_device.load());
  fmt::print("{} wrong proofs, wrong forms or wrong outputs\n", errors.load());
  return errors == 0 && proved >= least_share_proved * safe;
}

bool show_random_kernel(const Options& options) {
  const Trial trial = random_trial(options.first_seed);
  const Judgement first = judge(trial);
  const bool is_error = !first.error.empty();
  if (is_error || is_false_alarm(first)) {
    fmt::print("shrunk:\n");
    print(shrunk(trial, [&](const Trial& simpler) {
      const Judgement judgement = judge(simpler);
      return is_error ? !judgement.error.empty() && judgement.verdict == first.verdict
                      : is_false_alarm(judgement) && judgement.error.empty();
    }));
    return false;
  }
  const auto differs = [](const Trial& simpler) {
    const Judgement judgement = judge(simpler);
    return judgement.verdict == Verdict::proved && !judgement.is_faulty() &&
           !device_error(simpler).empty();
  };
  if (trial.order_matters || !differs(trial)) {
    print(trial);
    return true;
  }
  const Trial smallest = shrunk(trial, differs);
  fmt::print("shrunk:\n{}{}", phasecl::ir::to_string(smallest.kernel), device_error(smallest));
  return false;
}

}  // namespace evidence
