#pragma once

// The language and the prover. Launching is in <phasecl/jit.hpp>.
#include <phasecl/export.hpp>
#include <phasecl/language/atomic.hpp>
#include <phasecl/language/kernel.hpp>
#include <phasecl/language/vectors.hpp>
#include <phasecl/verify.hpp>
