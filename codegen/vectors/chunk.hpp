#pragma once

#include <bit>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "codegen/tools/blocks.hpp"
#include "codegen/tools/ranges.hpp"

namespace phasecl::codegen::vectors {

inline constexpr int widest = 16;
inline constexpr double impossible = std::numeric_limits<double>::infinity();

/// A bit for each lane.
using LaneSet = unsigned;

constexpr LaneSet lanes_between(int first, int end) { return (1U << end) - (1U << first); }
constexpr bool has_lane(LaneSet lanes, int lane) { return (lanes >> lane & 1) != 0; }

/// The trips of a loop that one vector runs. An idle lane repeats an active one, and stores
/// nothing.
struct Lanes {
  ir::Expr base;  // the counter's value for lane 0
  int width;
  LaneSet active;

  int count() const { return std::popcount(active); }
  bool are_all_active() const { return count() == width; }
  std::vector<int> list() const;
  /// The lane itself, if it is active.
  int stand_in(int lane) const;
};

/// Vector code in the making, for some trips of one independent loop.
struct Chunk {
  Chunk(ir::Kernel& kernel, const Ranges& ranges, const ir::Stmt& loop, Lanes lanes);

  ir::Kernel& kernel;
  const Ranges& ranges;
  ir::SymbolId counter;
  Symbols varying;
  Lanes lanes;

  ir::Block code;
  double cost = 0;                                 // in instructions, roughly
  std::map<ir::SymbolId, ir::SymbolId> vector_of;  // for each variable of the loop
  Symbols blocked;                                 // arrays that were reached by aligned blocks

  bool is_uniform(const ir::Expr& e) const { return !mentions(e, varying); }
  /// A scalar expression of the loop, as one lane's trip works it out.
  ir::Expr in_lane(const ir::Expr& e, int lane) const;
  /// The active lanes but those in which a condition is known not to be `value`.
  LaneSet lanes_where(const ir::Expr& condition, bool value) const;
  /// Declares a variable, unless the value is one already.
  ir::Expr keep(const ir::Expr& value, const std::string& name = "v");
};

/// A bool is held as an `int` that is 0 or -1, and an Index as a `long`.
ir::Type vector_type(ir::Scalar scalar, int width);
/// What comparing such vectors gives.
ir::Type mask_type(const ir::Type& vector);
/// Of lanes, or of the one scalar.
ir::Expr compose(std::vector<ir::Expr> lanes);
ir::Expr lane_of(const ir::Expr& vector, int lane);
/// `then` in the given lanes, `otherwise` in the rest.
ir::Expr mix(LaneSet lanes, const ir::Expr& then, const ir::Expr& otherwise);
/// `then` where the mask is set.
ir::Expr blend(const ir::Expr& mask, const ir::Expr& then, const ir::Expr& otherwise);

/// Leaves just some lanes active, for as long as it lives.
class Narrowed {
 public:
  Narrowed(Chunk& chunk, LaneSet lanes) : active_(chunk.lanes.active), before_(active_) {
    active_ = lanes;
  }
  Narrowed(const Narrowed&) = delete;
  Narrowed& operator=(const Narrowed&) = delete;
  ~Narrowed() { active_ = before_; }

 private:
  LaneSet& active_;
  LaneSet before_;
};

// values.cpp
/// A scalar expression of the loop, for all lanes.
ir::Expr widen(Chunk& chunk, const ir::Expr& e);
/// Whether lanes that a guard would have stopped may work this out too.
bool can_speculate(const Chunk& chunk, const ir::Expr& e);

// accesses.cpp
ir::Expr load(Chunk& chunk, const ir::Expr& place);
void store(Chunk& chunk, const ir::Expr& place, const ir::Expr& value);
/// Whether no two lanes mean the same element.
bool has_distinct_cells(const Chunk& chunk, const ir::Expr& place);
/// The length of the aligned pieces in which the rows of a small local array are moved, or 0.
int block_length(const ir::Symbol& array);

// statements.cpp
/// Adds a block of the loop to the chunk's code. `mask` is null where all lanes run it.
void add_statements(Chunk& chunk, const ir::Block& block, const ir::Expr& mask = nullptr);

}  // namespace phasecl::codegen::vectors
