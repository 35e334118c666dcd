#pragma once

#include <string_view>
#include <vector>

#include "ir/kernel.hpp"
#include "tests/corpus/problem.hpp"

// Textbook kernels, written the way people write them, each with a host reference.
namespace corpus {

struct Entry {
  phasecl::ir::Kernel kernel;
  /// The arguments, with about `size` >= 1 elements in the main buffer.
  std::function<Problem(Size size)> problem;
};

const std::vector<Entry>& entries();
const Entry& entry(std::string_view name);

}  // namespace corpus
