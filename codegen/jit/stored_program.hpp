#pragma once

#include <string>

#include <phasecl/launch/program.hpp>

// A program as the cache holds it. Only the same sources of phasecl read what they wrote.
namespace phasecl::codegen {

std::string to_bytes(const launch::Program& program);
launch::Program program_from(const std::string& bytes);

/// A hash of phasecl's own sources, which the build writes.
extern const char* const sources_hash;

}  // namespace phasecl::codegen
