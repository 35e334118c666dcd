#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "verify/interpreter/interpreter.hpp"

// What the interpreter saw in a sample launch, cut down to what a page can show.
namespace phasecl::codegen::page {

struct Touch {
  verifier::Event event;
  verifier::Cell cell;
};

/// An element at which an item takes part in a fault.
struct Mark {
  ir::SymbolId buffer;
  std::int64_t element;
  int item;
};

/// One run of a phase by one group.
struct Trip {
  verifier::GroupId group{};
  int number = 0;  // from 1, within its group
  std::vector<Touch> touches{};
  std::vector<Mark> marks{};
  bool is_cut_short = false;
};

/// The first few trips of each phase, and those in which a fault happened.
using Trace = std::map<const ir::Stmt*, std::vector<Trip>>;

Trace trace(const ir::Kernel& kernel, const verifier::Launch& launch);

}  // namespace phasecl::codegen::page
