#include <stdexcept>
#include <string>

#include "tests/corpus/kernels/kernels.hpp"

namespace corpus {

const std::vector<Entry>& entries() {
  static const std::vector<Entry> all = [] {
    std::vector<Entry> found;
    for (const auto family :
         {reductions, scans, sorts, transforms, matrices, stencils, irregular, numerics}) {
      for (Entry& entry : family()) found.push_back(std::move(entry));
    }
    return found;
  }();
  return all;
}

const Entry& entry(std::string_view name) {
  for (const Entry& candidate : entries()) {
    if (candidate.kernel.name == name) return candidate;
  }
  throw std::invalid_argument("the corpus has no kernel called " + std::string(name));
}

}  // namespace corpus
