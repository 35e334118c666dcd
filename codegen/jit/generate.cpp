#include <phasecl/error.hpp>
#include <phasecl/launch/cache.hpp>
#include <phasecl/launch/generate.hpp>

#include "codegen/jit/stored_program.hpp"
#include "codegen/program.hpp"
#include "ir/identity.hpp"

namespace phasecl::launch {

Program generate(const ir::Kernel& kernel, Target target) {
  if (target == Target::nvidia && !codegen::has_nvidia_form(kernel)) target = Target::portable;
  const CacheEntry cached(
      cache_folder(),
      join(codegen::sources_hash, '\n', static_cast<int>(target), '\n', ir::identity_of(kernel)));
  if (const auto bytes = cached.load()) return codegen::program_from(*bytes);

  const codegen::Lowered lowered = codegen::lower(kernel, target);
  if (lowered.report.verdict != Verdict::proved) throw ProofError(lowered.report.text());
  Program program = codegen::program_for(kernel);
  codegen::add_form(program, lowered, target);
  cached.store([&] { return codegen::to_bytes(program); });
  return program;
}

}  // namespace phasecl::launch
