#include <algorithm>
#include <bit>
#include <set>

#include "codegen/tools/strides.hpp"
#include "codegen/vectors/chunk.hpp"
#include "ir/build.hpp"

// Three ways to reach memory, best first: aligned blocks of a small local array, shuffled, which a
// compiler keeps in registers; runs of consecutive elements; and lane by lane.
namespace phasecl::codegen::vectors {
namespace {

using ir::Expr;
using ir::Op;

constexpr std::size_t largest_blocked_array = std::size_t{16} << 10;

Expr run_from(const Expr& first, int length) {
  if (length == 1) return first;
  ir::Node run = *first;
  run.op = Op::read_run;
  run.type.lanes = length;
  return ir::make(std::move(run));
}

bool stays_in_row(const Chunk& chunk, const Expr& place) {
  return place->op == Op::read && !place->operands.empty() &&
         std::all_of(place->operands.begin(), place->operands.end() - 1,
                     [&](const Expr& row) { return chunk.is_uniform(row); });
}

/// Each lane's position in one row of a blocked array, if all are constants; else none.
std::vector<std::int64_t> columns_of(const Chunk& chunk, const Expr& place) {
  const ir::Symbol& array = chunk.kernel.symbols[ir::root_of(place)->symbol];
  if (!stays_in_row(chunk, place) || block_length(array) == 0 ||
      std::count(chunk.kernel.off_stack.begin(), chunk.kernel.off_stack.end(), place->symbol) !=
          0) {
    return {};
  }
  std::vector<std::int64_t> columns;
  for (int lane = 0; lane < chunk.lanes.width; ++lane) {
    const auto column = ir::constant_value(chunk.in_lane(place->operands.back(), lane));
    if (!column || *column < 0 || *column >= array.extents.back()) return {};
    columns.push_back(*column);
  }
  return columns;
}

/// Calls `visit(block, start)` for each aligned block that holds one of the columns.
template <class Visit>
void for_each_block(Chunk& chunk, const Expr& place, const std::vector<std::int64_t>& columns,
                    const Visit& visit) {
  const int length = block_length(chunk.kernel.symbols[place->symbol]);
  std::set<std::int64_t> starts;
  for (const std::int64_t column : columns) starts.insert(column / length * length);
  for (const std::int64_t start : starts) {
    std::vector<Expr> subscripts = place->operands;
    subscripts.back() = ir::index_constant(start);
    visit(run_from(ir::with_operands(place, std::move(subscripts)), length), start);
  }
  chunk.blocked.insert(place->symbol);
  chunk.cost += double(starts.size()) - 1;
}

// Two vectors at a time are one shuffle.
Expr load_blocks(Chunk& chunk, const Expr& place, const std::vector<std::int64_t>& columns) {
  std::vector<Expr> lanes(columns.size());
  int sources = 0;
  for_each_block(chunk, place, columns, [&](const Expr& block, std::int64_t start) {
    if (++sources > 2) {
      const Expr merged = chunk.keep(compose(lanes));
      for (int lane = 0; lane < std::ssize(lanes); ++lane) lanes[lane] = lane_of(merged, lane);
    }
    const Expr cells = chunk.keep(block);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      const std::int64_t offset = columns[lane] - start;
      if (offset >= 0) lanes[lane] = lane_of(cells, offset < block->type.lanes ? int(offset) : 0);
    }
  });
  return compose(std::move(lanes));
}

void store_blocks(Chunk& chunk, const Expr& place, const std::vector<std::int64_t>& columns,
                  const Expr& value) {
  for_each_block(chunk, place, columns, [&](const Expr& block, std::int64_t start) {
    std::vector<Expr> cells(block->type.lanes);
    for (const int lane : chunk.lanes.list()) {
      const std::int64_t offset = columns[lane] - start;
      if (offset >= 0 && offset < block->type.lanes) cells[offset] = lane_of(value, lane);
    }
    Expr old;
    for (int offset = 0; offset < block->type.lanes; ++offset) {
      if (cells[offset]) continue;
      if (!old) old = chunk.keep(block);
      cells[offset] = lane_of(old, offset);
    }
    chunk.code.push_back({ir::Assign{block, compose(std::move(cells))}});
  });
}

/// 1 or -1 if neighbouring lanes mean neighbouring elements, else 0.
int direction_of(const Chunk& chunk, const Expr& place) {
  if (!stays_in_row(chunk, place)) return 0;
  const auto stride = stride_of(chunk.kernel, *place, chunk.counter, chunk.varying);
  return stride == 1 ? 1 : stride == -1 ? -1 : 0;
}

/// Calls `visit(run, lanes)` for pieces of memory that cover the lanes, and may overlap. `lanes`
/// has the lane of each element of the piece.
template <class Visit>
void for_each_run(Chunk& chunk, const Expr& place, const Visit& visit) {
  const std::vector<int> active = chunk.lanes.list();
  const int count = chunk.lanes.count();
  const int direction = active.back() - active.front() < count ? direction_of(chunk, place) : 0;
  const int length = direction == 0 ? 1 : int(std::bit_floor(unsigned(count)));
  for (int next = 0; next < count; next += length) {
    const auto low = active.begin() + std::min(next, count - length);
    std::vector<int> lanes(low, low + length);
    if (direction < 0) std::reverse(lanes.begin(), lanes.end());
    const Expr first = chunk.in_lane(place, lanes[0]);
    visit(run_from(first, length), lanes);
    if (direction != 0) continue;
    ++chunk.cost;
    // Data in a subscript is worked out again, as a scalar.
    for (const Expr& subscript : ir::root_of(first)->operands) {
      ir::for_each_node(subscript, [&](const Expr& e) { chunk.cost += e->op == Op::lane ? 1 : 0; });
    }
  }
}

}  // namespace

int block_length(const ir::Symbol& array) {
  const bool suits = array.storage == ir::Storage::local && array.type.is_scalar() &&
                     array.type == vector_type(array.type.scalar, 1) && array.extents.back() >= 4 &&
                     size_of(array.type) * array.size() <= largest_blocked_array;
  return suits ? int(std::bit_floor(std::min<std::uint64_t>(array.extents.back(), widest))) : 0;
}

Expr load(Chunk& chunk, const Expr& place) {
  if (const auto columns = columns_of(chunk, place); !columns.empty()) {
    return load_blocks(chunk, place, columns);
  }
  std::vector<Expr> values(chunk.lanes.width);
  for_each_run(chunk, place, [&](const Expr& run, const std::vector<int>& lanes) {
    const Expr elements = run->type.is_scalar() ? run : chunk.keep(run);
    for (int k = 0; k < std::ssize(lanes); ++k) values[lanes[k]] = lane_of(elements, k);
  });
  for (int lane = 0; lane < chunk.lanes.width; ++lane) {
    values[lane] = values[chunk.lanes.stand_in(lane)];
  }
  return compose(std::move(values));
}

void store(Chunk& chunk, const Expr& place, const Expr& value) {
  const Expr kept = chunk.keep(value);
  ++chunk.cost;
  if (const auto columns = columns_of(chunk, place); !columns.empty()) {
    return store_blocks(chunk, place, columns, kept);
  }
  for_each_run(chunk, place, [&](const Expr& run, const std::vector<int>& lanes) {
    std::vector<Expr> elements;
    for (const int lane : lanes) elements.push_back(lane_of(kept, lane));
    chunk.code.push_back({ir::Assign{run, compose(std::move(elements))}});
    if (lanes.size() == 1) ++chunk.cost;
  });
}

bool has_distinct_cells(const Chunk& chunk, const Expr& place) {
  const std::vector<std::int64_t> columns = columns_of(chunk, place);
  return direction_of(chunk, place) != 0 ||
         std::ssize(std::set(columns.begin(), columns.end())) == chunk.lanes.count();
}

}  // namespace phasecl::codegen::vectors
