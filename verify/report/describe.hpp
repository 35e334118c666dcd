#pragma once

#include <optional>
#include <string>

#include <phasecl/report.hpp>

#include "verify/proof/replay.hpp"

namespace phasecl::verifier {

FaultSite site_of(const ir::Kernel& kernel, const Access& access);

/// The fault in words: what happens, in which launch, and what to write instead.
Fault describe(const Summary& summary, const Suspect& suspect, const std::optional<Replay>& replay);

/// What to write instead.
std::string cure_for(const Summary& summary, const Suspect& suspect);

}  // namespace phasecl::verifier
