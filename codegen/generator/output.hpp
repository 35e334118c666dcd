#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "codegen/generator/outcome.hpp"

namespace phasecl::generator {

/// Turns each kernel whose name another has too into a failure.
void refuse_duplicates(std::vector<Outcome>& outcomes);

/// The folder of a library of kernels. It lists the files that were written into it, so that stale
/// ones can be removed and no others are.
class OutputFolder {
 public:
  OutputFolder(std::filesystem::path folder, const std::string& library);

  /// Removes what is about to go stale: the header, and the files that came from this bundle.
  void retract(const std::filesystem::path& bundle) const;

  /// Writes the kernels' files and, only if all are proved, the header.
  void publish(const std::vector<Outcome>& outcomes) const;

 private:
  /// For each file, the bundle that it came from.
  using Listing = std::map<std::string, std::string>;
  Listing listing() const;

  std::filesystem::path folder_;
  std::filesystem::path header_;
  std::filesystem::path listing_;
};

}  // namespace phasecl::generator
