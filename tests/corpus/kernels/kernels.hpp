#pragma once

#include <phasecl/phasecl.hpp>

#include "tests/corpus/corpus.hpp"

namespace corpus {

using namespace phasecl;

std::vector<Entry> reductions();
std::vector<Entry> scans();
std::vector<Entry> sorts();
std::vector<Entry> transforms();
std::vector<Entry> matrices();
std::vector<Entry> stencils();
std::vector<Entry> irregular();
std::vector<Entry> numerics();

}  // namespace corpus
