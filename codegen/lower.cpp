// The way from a recorded kernel to one that is ready to print.
#include "codegen/lower.hpp"

#include <fmt/core.h>

#include <chrono>
#include <memory>

#include <phasecl/error.hpp>

#include "codegen/loop_form/loop_form.hpp"
#include "codegen/passes/choose_widths.hpp"
#include "codegen/passes/optimisations.hpp"
#include "codegen/passes/place_barriers.hpp"
#include "codegen/passes/specialise.hpp"
#include "codegen/vectors/spell_out_vectors.hpp"
#include "ir/walk.hpp"
#include "verify/prove.hpp"
#include "verify/recheck.hpp"

namespace phasecl::codegen {
namespace {

struct Summarised {
  Summarised(ir::Kernel given, logic::Solver& solver)
      : kernel(std::move(given)), summary(verifier::summarise(kernel, solver)) {}
  ir::Kernel kernel;
  verifier::Summary summary;
};

std::vector<PlacedBarrier> barriers_in(const ir::Kernel& kernel) {
  std::vector<PlacedBarrier> barriers;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    if (const auto* barrier = stmt.as<ir::Barrier>()) {
      const Fence fence = !barrier->global ? Fence::local
                          : barrier->local ? Fence::both
                                           : Fence::global;
      barriers.push_back({fence, barrier->reason, stmt.where});
    }
  });
  return barriers;
}

class Lowering {
 public:
  Lowering(Target target, const PassObserver& observe) : target_(target), observe_(observe) {}

  Lowered run(const ir::Kernel& recorded) {
    report_.kernel = recorded.name;
    advance("specialise", specialise(recorded, target_));
    if (!prove()) return {report_, current_->kernel};

    if (target_ == Target::cpu) improve("use_indices", use_indices);
    improve("drop_guards", drop_guards);
    improve("privatise", privatise);
    if (target_ != Target::cpu) {
      improve("hoist_loads", hoist_loads);
      if (target_ == Target::nvidia) improve("join_groups", join_groups);
      improve("buffer_twice", buffer_twice);
      improve("share_storage", share_storage);
    }
    advance("place_barriers", place_barriers(current_->summary, target_));
    recheck();
    report_.local_bytes = local_bytes(current_->kernel);

    ir::Kernel kernel = target_ == Target::cpu
                            ? checked_loop_form()
                            : shown("choose_widths", choose_widths(current_->kernel, solver_));
    report_.barriers = barriers_in(kernel);

    return {report_, std::move(kernel)};
  }

 private:
  ir::Kernel shown(std::string_view pass, ir::Kernel kernel) const {
    if (observe_) observe_(pass, kernel);
    return kernel;
  }

  void advance(std::string_view pass, ir::Kernel kernel) {
    current_ = std::make_unique<Summarised>(shown(pass, std::move(kernel)), solver_);
  }

  bool prove() {
    verifier::Proof proof = verifier::prove(current_->summary);
    for (const ir::Requirement& added : proof.added_requirements)
      current_->kernel.requirements.push_back(added);
    report_.verdict = proof.verdict;
    report_.faults = std::move(proof.faults);
    report_.assumptions = verifier::assumptions_of(current_->kernel);
    report_.not_proved = verifier::not_proved_in(current_->kernel);
    return proof.verdict == Verdict::proved;
  }

  /// Keeps a pass's result only if that is proved too. A fault that replays is the pass's bug.
  void improve(const char* pass, std::optional<Improved> (&function)(const verifier::Summary&)) {
    if (std::optional<Improved> improved = function(current_->summary)) {
      auto next = std::make_unique<Summarised>(std::move(improved->kernel), solver_);
      const verifier::Proof proof = verifier::prove(next->summary);
      if (proof.verdict == Verdict::refuted) fail(pass, proof.faults[0].message);
      if (proof.verdict == Verdict::proved && proof.added_requirements.empty()) {
        current_ = std::move(next);
        for (const std::string& note : improved->notes) report_.passes.push_back({pass, note});
      } else {
        report_.passes.push_back({pass, "left out, as its result could not be proved again"});
      }
    }
    if (observe_) observe_(pass, current_->kernel);
  }

  void recheck() const {
    const std::vector<std::string> missing = verifier::missing_barriers(current_->summary);
    if (!missing.empty()) fail("place_barriers", "no barrier stands where " + missing[0]);
  }

  /// One item has nothing to race with, but its subscripts and arithmetic are checked again. A CPU
  /// gains nothing from 32-bit indices, so this form has none.
  ir::Kernel checked_loop_form() {
    ir::Kernel loops = shown("loop_form", to_loop_form(current_->kernel, report_.passes));
    advance("spell_out_vectors", spell_out_vectors(std::move(loops), report_.passes));
    const auto [fault, are_all_proved] = verifier::check_operations(current_->summary);
    if (fault) fail("loop_form or spell_out_vectors", fault->message);
    report_.passes.push_back(
        {"recheck", are_all_proved
                        ? "each operation of this form is proved again"
                        : "no fault found in this form, but some operations are undecided"});
    return current_->kernel;
  }

  [[noreturn]] void fail(const char* pass, const std::string& problem) const {
    const ir::Kernel& kernel = current_->kernel;
    throw ProofError(fmt::format(
        "{}:{}: error: phasecl's pass {} broke kernel '{}', which is a bug in phasecl: {}",
        kernel.where.file, kernel.where.line, pass, kernel.name, problem));
  }

  Target target_;
  const PassObserver& observe_;
  logic::Solver solver_;
  std::unique_ptr<Summarised> current_;
  Report report_;
};

Lowered too_large(const ir::Kernel& kernel, const logic::TooLarge& error) {
  Lowered lowered{{}, kernel};
  lowered.report.kernel = kernel.name;
  lowered.report.faults.push_back({FaultKind::overflow,
                                   {{kernel.where, "fails", kernel.name, ""}},
                                   fmt::format("the kernel is not proved, as {}.", error.what()),
                                   "Cast such values to std::uint64_t, which wraps.",
                                   std::nullopt});
  return lowered;
}

}  // namespace

Lowered lower(const ir::Kernel& kernel, Target target, const PassObserver& observe) {
  const auto start = std::chrono::steady_clock::now();
  Lowered lowered;
  try {
    lowered = Lowering(target, observe).run(kernel);
  } catch (const logic::TooLarge& error) {
    lowered = too_large(kernel, error);
  }
  lowered.report.milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  return lowered;
}

bool has_nvidia_form(const ir::Kernel& kernel) {
  // Sub-group barriers and native atomics make a form of its own for all but the plainest kernels.
  bool differs = false;
  ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
    differs = differs || stmt.as<ir::Atomic>() != nullptr;
  });
  ir::for_each_node(kernel.body, [&](const ir::Expr& e) {
    differs = differs || e->op == ir::Op::on_target ||
              (ir::is_read(*e) && kernel.symbols[e->symbol].storage == ir::Storage::local);
  });
  return differs;
}

}  // namespace phasecl::codegen
