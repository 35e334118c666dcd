#include <phasecl/error.hpp>
#include <phasecl/launch/generate.hpp>

#include "codegen/program.hpp"

namespace phasecl::launch {

Program generate(const ir::Kernel& kernel, Target target) {
  if (target == Target::nvidia && !codegen::has_nvidia_form(kernel)) target = Target::portable;
  const codegen::Lowered lowered = codegen::lower(kernel, target);
  if (lowered.report.verdict != Verdict::proved) throw ProofError(lowered.report.text());
  Program program = codegen::program_for(kernel);
  codegen::add_form(program, lowered, target);
  return program;
}

}  // namespace phasecl::launch
