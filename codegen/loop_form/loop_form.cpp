#include "codegen/loop_form/loop_form.hpp"

#include <fmt/core.h>

#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

void mark_unchanged_variables(ir::Kernel& kernel) {
  const std::set<ir::SymbolId> changed = ir::changed_in(kernel.body);
  for (auto id = kernel.parameter_count; id < std::ssize(kernel.symbols); ++id) {
    ir::Symbol& symbol = kernel.symbols[id];
    symbol.mode = symbol.rank > 0 || changed.contains(id) ? ir::Mode::inout : ir::Mode::in;
  }
}

}  // namespace

ir::Kernel to_loop_form(ir::Kernel kernel, std::vector<PassNote>& notes) {
  using namespace loop_form;
  const auto run = [&](const char* name, int (*pass)(ir::Kernel&), const char* counted) {
    const int count = pass(kernel);
    if (count > 0) notes.push_back({name, fmt::format("{}: {}", counted, count)});
  };
  mark_unchanged_variables(kernel);
  run("split_into_scalars", split_into_scalars, "vectors and structs split");
  tidy(kernel);
  run("fuse_phases", fuse_phases, "phases joined to the one before");
  run("join_shared_loops", join_shared_loops, "loops that the items share, made one loop");
  run("loop_over_items", loop_over_items, "phases made loops over the items");
  run("unroll_loops", unroll_loops, "loops unrolled");
  run("follow_variables", follow_variables, "while loops unrolled");
  run("copy_for_whole_tiles", copy_for_whole_tiles, "phases with a path free of edge checks");
  run("store_along_rows", store_along_rows, "stores down columns sent through a tile");
  run("nest_by_period", nest_by_period, "item loops split by a period of the id");
  run("sink_item_loops", sink_item_loops, "guards and loops moved out of an item loop");
  run("combine_atomics", combine_atomics, "item loops with one atomic for all items");
  run("tally_privately", tally_privately, "item loops with bins of their own");
  run("peel_edges", peel_edges, "item loops with their edge items split off");
  run("mark_vector_loops", mark_vector_loops, "loops that may run as vectors");
  run("drop_local_atomics", drop_local_atomics, "local atomics made plain");
  run("place_arrays", place_arrays, "arrays kept off the stack");
  run("batch_groups", batch_groups, "groups for each work group");
  return kernel;
}

}  // namespace phasecl::codegen
