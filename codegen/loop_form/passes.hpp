#pragma once

#include "ir/kernel.hpp"

// The passes of the loop form, in their order. Each gives the number of changes that it made.
//
// From `fuse_phases` to `place_arrays`, arrays have no declarations, every other symbol has just
// one, and `Mode::in` marks exactly the variables that nothing assigns. An "item loop" is a `For`
// that is marked independent: its trips may run in any order, and their statements may be
// interleaved.
namespace phasecl::codegen::loop_form {

/// Gives each lane and field of a variable or local buffer a symbol of its own, so that the CPU's
/// vectors can run across items.
int split_into_scalars(ir::Kernel& kernel);

/// Joins phases with no barrier between them, and drops the barriers.
int fuse_phases(ir::Kernel& kernel);

/// Makes one item loop of a loop whose trips the items deal out among themselves.
int join_shared_loops(ir::Kernel& kernel);

/// Makes each phase a nest of item loops, and what items keep across phases an array.
int loop_over_items(ir::Kernel& kernel);

/// Unrolls short loops, so that `i < s` has a constant bound and an item loop is innermost.
int unroll_loops(ir::Kernel& kernel);

/// Puts in the constants that variables such as a stride hold, and unrolls the short `while` loops
/// that they control.
int follow_variables(ir::Kernel& kernel);

/// Gives each nest a copy without edge checks, for the groups that lie wholly inside the data.
int copy_for_whole_tiles(ir::Kernel& kernel);

/// Sends stores that run down the columns of a global buffer through a tile, and then along its
/// rows.
int store_along_rows(ir::Kernel& kernel);

/// Splits an item loop that takes its counter apart with `/`, `%` or bit masks into a nest.
int nest_by_period(ir::Kernel& kernel);

/// Moves what is the same for all items out of an item loop, and makes guards its bounds.
int sink_item_loops(ir::Kernel& kernel);

/// Makes one atomic of those that the items of a loop do on one global cell.
int combine_atomics(ir::Kernel& kernel);

/// Adds up in a local array what the items of a loop add to a few global bins.
int tally_privately(ir::Kernel& kernel);

/// Splits off the items that clamp or wrap around.
int peel_edges(ir::Kernel& kernel);

/// Leaves the independent mark on just the loops that have no atomic or counted loop inside.
int mark_vector_loops(ir::Kernel& kernel);

/// One item at a time needs no atomics on local memory.
int drop_local_atomics(ir::Kernel& kernel);

/// Declares the arrays, and puts all else in one phase. Gives how many do not fit a stack.
int place_arrays(ir::Kernel& kernel);

/// Gives a work group enough groups to hide what starting it costs, and says how many.
int batch_groups(ir::Kernel& kernel);

}  // namespace phasecl::codegen::loop_form
