#include "tests/evidence/judge.hpp"

#include <fmt/core.h>

#include "codegen/lower.hpp"
#include "codegen/passes/specialise.hpp"
#include "codegen/tools/blocks.hpp"
#include "tests/corpus/device.hpp"

namespace evidence {

using namespace phasecl;

namespace {

constexpr std::int64_t step_limit = 300'000;

const char* name_of(Target target) {
  return std::array{"portable", "nvidia", "cpu"}.at(static_cast<std::size_t>(target));
}

/// By the language's rule, unless the kernel is the lowered `form` for a target.
verifier::Outcome interpret(const ir::Kernel& kernel, const corpus::Problem& problem,
                            std::optional<Target> form = {}, bool backwards = false,
                            bool has_vectors = false) {
  verifier::Launch launch = corpus::launch_of(kernel, problem);
  launch.step_limit = step_limit;
  launch.as_lowered = form.has_value();
  launch.narrow_index = form && form != Target::cpu;
  launch.last_item_first = backwards;
  launch.locals_hold_junk = has_vectors;
  return verifier::interpret(kernel, launch);
}

bool is_faulty(const verifier::Outcome& outcome) {
  return !outcome.faults.empty() || outcome.end == verifier::Outcome::End::contract_broken;
}

bool has_finished(const verifier::Outcome& outcome) {
  return outcome.end == verifier::Outcome::End::finished;
}

/// Groups of less than a sub-group have no primitives there, and are joined only without atomics.
bool differs_on_nvidia(const ir::Kernel& kernel) {
  return (kernel.group_size() >= subgroup_size || !codegen::contains<ir::Atomic>(kernel.body)) &&
         codegen::has_nvidia_form(kernel);
}

/// Fills in the fault or the error that one target's form shows.
void judge_form(const Trial& trial, Target target, Judgement& judgement) {
  std::optional<ir::Kernel> without_vectors;
  const codegen::Lowered lowered =
      codegen::lower(trial.kernel, target, [&](std::string_view pass, const ir::Kernel& kernel) {
        if (pass == "loop_form") without_vectors = kernel;
      });
  for (const PassNote& note : lowered.report.passes) {
    if (!note.text.starts_with("left out")) judgement.passes.insert(note.pass);
  }
  const bool has_vectors = target == Target::cpu && judgement.passes.contains("spell_out_vectors");
  judgement.verdict = lowered.report.verdict;
  const bool is_proved = judgement.verdict == Verdict::proved;
  judgement.forms += is_proved ? 1 : 0;
  ir::Kernel source = codegen::specialise(trial.kernel, target);
  if (is_proved) source.requirements = lowered.kernel.requirements;

  for (std::size_t k = 0; k < trial.launches.size(); ++k) {
    const corpus::Problem& problem = trial.launches[k];
    const auto fail = [&](const std::string& what) {
      judgement.error = fmt::format("{} form, launch {}: {}", name_of(target), k, what);
    };
    const verifier::Outcome meant = interpret(source, problem);
    if (is_faulty(meant)) {
      judgement.fault = corpus::first_fault(source, meant);
      if (is_proved) fail("wrongly proved: " + judgement.fault);
      return;
    }
    if (!is_proved || !has_finished(meant)) continue;

    const bool backwards = !trial.order_matters && k % 2 == 1;
    const auto compare = [&](const ir::Kernel& form, bool with_vectors) {
      const verifier::Outcome got = interpret(form, problem, target, backwards, with_vectors);
      if (is_faulty(got)) return fail("once lowered: " + corpus::first_fault(form, got));
      const bool must_agree = has_finished(got) && (!trial.order_matters || target != Target::cpu);
      if (must_agree &&
          corpus::results_of(source, problem, got) != corpus::results_of(source, problem, meant)) {
        fail("lowering changed the output");
      }
    };
    compare(lowered.kernel, has_vectors);
    if (has_vectors) compare(*without_vectors, false);
    if (!judgement.error.empty()) return;
  }
}

}  // namespace

Judgement judge(const Trial& trial) {
  Judgement judgement;
  try {
    for (const Target target : {Target::portable, Target::cpu, Target::nvidia}) {
      if (target == Target::nvidia && !differs_on_nvidia(trial.kernel)) continue;
      judge_form(trial, target, judgement);
      if (judgement.verdict != Verdict::proved || !judgement.error.empty()) break;
    }
  } catch (const std::exception& thrown) {
    judgement.error = std::string("thrown: ") + thrown.what();
  }
  return judgement;
}

bool races_as_lowered(const ir::Kernel& lowered, const std::vector<corpus::Problem>& launches) {
  return std::any_of(launches.begin(), launches.end(), [&](const corpus::Problem& problem) {
    return is_faulty(interpret(lowered, problem, Target::portable));
  });
}

std::string device_error(const Trial& trial) {
  static const cl::CommandQueue queue = default_queue();
  const Target own = LaunchOptions{}.target(queue);
  const Target other = own == Target::portable ? Target::cpu : Target::portable;
  // The 64-bit code is the same text, so the forms take turns at it.
  const bool wide = trial.kernel.symbols.size() % 2 == 0;
  for (const LaunchOptions options : {LaunchOptions{own, wide}, LaunchOptions{other, !wide}}) {
    const AnyLauncher launcher = corpus::build(queue, trial.kernel, options);
    const ir::Kernel source = codegen::specialise(trial.kernel, launcher.form().target);
    for (std::size_t k = 0; k < trial.launches.size(); ++k) {
      const corpus::Problem& problem = trial.launches[k];
      const verifier::Outcome meant = interpret(source, problem);
      if (!has_finished(meant)) continue;
      if (corpus::run(launcher, source, problem) != corpus::results_of(source, problem, meant)) {
        return fmt::format("{} form, launch {}: the device's output differs for\n{}",
                           name_of(*options.form), k, launcher.form().source);
      }
    }
  }
  return {};
}

}  // namespace evidence
