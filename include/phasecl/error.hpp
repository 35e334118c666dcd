#pragma once

#include <stdexcept>

namespace phasecl {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel misuses the language.
struct UsageError : Error {
  using Error::Error;
};

/// A kernel was refuted, or could not be proved.
struct ProofError : Error {
  using Error::Error;
};

/// A launch breaks an assumption of the proof, or the device cannot run it.
struct LaunchError : Error {
  using Error::Error;
};

}  // namespace phasecl
