#include <phasecl/verify.hpp>

#include "codegen/lower.hpp"
#include "codegen/opencl/print.hpp"

namespace phasecl {

Report verify(const AnyKernel& kernel, Target target) {
  return codegen::lower(kernel.ir(), target).report;
}

std::string to_opencl(const AnyKernel& kernel, Target target) {
  const codegen::Lowered lowered = codegen::lower(kernel.ir(), target);
  if (lowered.report.verdict != Verdict::proved) throw ProofError(lowered.report.text());
  return codegen::print_opencl(lowered.kernel, lowered.report, target).text;
}

}  // namespace phasecl
