#include "codegen/vectors/spell_out_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "codegen/vectors/chunk.hpp"
#include "codegen/vectors/costs.hpp"
#include "ir/build.hpp"
#include "ir/trips.hpp"

namespace phasecl::codegen {
namespace vectors {
namespace {

using ir::Expr;
using ir::Op;

// In instructions, for a whole kernel. Past the first, loops stay loops; past the second, they are
// left to the device's compiler, which must keep up.
constexpr double most_unrolled = 4000;
constexpr double most_written = 6000;

class Speller {
 public:
  explicit Speller(ir::Kernel& kernel) : kernel_(kernel), ranges_(kernel) {}

  /// Gives the number of loops.
  int spell() {
    int spelled = 0;
    replace_statements(kernel_.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      if (!is_item_loop(stmt)) return std::nullopt;
      ir::For& loop = *stmt.as<ir::For>();
      const bool may_pay =
          ir::trips_of(loop) || ranges_.of(loop.end).high - ranges_.of(loop.begin).low > widest;
      if (auto code = may_pay ? as_vectors(stmt) : std::nullopt) {
        ++spelled;
        return code;
      }
      loop.independent = may_pay && compiler_gains(kernel_, stmt);
      return ir::Block{stmt};
    });
    replace_statements(kernel_.body, [&](ir::Stmt& stmt) { return as_block_store(stmt); });
    for (const ir::SymbolId id : blocked_) {
      ir::Symbol& array = kernel_.symbols[id];
      array.extents.back() = std::int64_t(ir::round_up(array.extents.back(), block_length(array)));
    }
    return spelled;
  }

 private:
  /// The code of some chunks of one loop, and what they gain.
  struct Attempt {
    ir::Block code;
    double gain = 0;
    double size = 0;
    Symbols blocked;
  };

  ir::Block chunk_code(const ir::Stmt& stmt, const Lanes& lanes, double runs, Attempt& attempt) {
    const ir::Block& body = stmt.as<ir::For>()->body;
    Chunk chunk(kernel_, ranges_, stmt, lanes);
    add_statements(chunk, body);
    attempt.gain += runs * (0.7 * scalar_cost(body) * lanes.count() - chunk.cost);
    attempt.size += chunk.cost;
    attempt.blocked.merge(chunk.blocked);
    return std::move(chunk.code);
  }

  std::optional<ir::Block> as_vectors(const ir::Stmt& stmt) {
    const ir::For& loop = *stmt.as<ir::For>();
    const std::int64_t trips = ir::trips_of(loop).value_or(size_limit);
    if (written_ + scalar_cost(loop.body) > most_written) return std::nullopt;
    const bool unrolls = trips <= widest || (written_ < most_unrolled && is_short(kernel_, stmt));
    Attempt attempt;
    if (unrolls) {
      add_unrolled(stmt, attempt);
    } else {
      add_loop(stmt, attempt);
    }
    if (attempt.gain <= 0 || written_ + attempt.size > most_written) return std::nullopt;
    written_ += attempt.size;
    blocked_.merge(attempt.blocked);
    return std::move(attempt.code);
  }

  /// Chunks start at multiples of their width, where they meet an array's blocks without a shuffle.
  void add_unrolled(const ir::Stmt& stmt, Attempt& attempt) {
    const ir::For& loop = *stmt.as<ir::For>();
    const std::int64_t begin = loop.begin->integer;
    const std::int64_t end = loop.end->integer;
    const auto trips = std::uint64_t(end - begin);
    const int width = int(std::bit_ceil(std::clamp<std::uint64_t>(trips, 2, widest)));
    const std::int64_t first = trips <= widest ? begin : begin & -width;
    for (std::int64_t base = first; base < end; base += width) {
      const Lanes lanes{ir::index_constant(base), width,
                        lanes_between(int(std::max<std::int64_t>(begin - base, 0)),
                                      int(std::min<std::int64_t>(end - base, width)))};
      append(attempt.code, chunk_code(stmt, lanes, 1, attempt));
    }
  }

  /// Whole vectors, and then the trips that are left over.
  void add_loop(const ir::Stmt& stmt, Attempt& attempt) {
    const ir::For& loop = *stmt.as<ir::For>();
    const auto trips = ir::trips_of(loop);
    const Expr middle = trips ? ir::index_constant(loop.end->integer - *trips % widest)
                              : declare_middle(loop, attempt.code);
    const Lanes all{ir::read(kernel_, loop.counter), widest, lanes_between(0, widest)};
    ir::Block body = chunk_code(stmt, all, double(trips.value_or(widest)) / widest, attempt);
    attempt.code.push_back({ir::For{loop.counter, ir::Steps::range, loop.begin, middle,
                                    ir::index_constant(widest), std::move(body)}});
    if (!trips) {
      append(attempt.code,
             copy_of(kernel_, {counted_loop(loop.counter, middle, loop.end, loop.body)}));
    } else if (*trips % widest != 0) {
      const Lanes rest{middle, widest, lanes_between(0, int(*trips % widest))};
      append(attempt.code, chunk_code(stmt, rest, 1, attempt));
    }
  }

  /// Where the whole vectors end.
  Expr declare_middle(const ir::For& loop, ir::Block& code) {
    const Expr trips = ir::binary(Op::subtract, loop.end, loop.begin);
    const Expr left_over = ir::binary(Op::remainder, trips, ir::index_constant(widest));
    const ir::SymbolId middle = add_counter(kernel_, "middle");
    code.push_back({ir::Declare{middle, ir::binary(Op::subtract, loop.end, left_over)}});
    return ir::read(kernel_, middle);
  }

  /// A CPU cannot hand a scalar store on to the load of a block around it, and would wait.
  std::optional<ir::Block> as_block_store(const ir::Stmt& stmt) {
    const auto* assign = stmt.as<ir::Assign>();
    if (is_item_loop(stmt)) return ir::Block{stmt};
    if (assign == nullptr || assign->place->op != Op::read ||
        !blocked_.contains(assign->place->symbol) ||
        assign->place->operands.back()->op != Op::constant) {
      return std::nullopt;
    }
    const Expr zero = ir::index_constant(0);
    const ir::Stmt once = counted_loop(add_counter(kernel_, ""), zero, zero, {});
    Chunk chunk(kernel_, ranges_, once, {zero, 1, lanes_between(0, 1)});
    store(chunk, assign->place, assign->value);
    return std::move(chunk.code);
  }

  ir::Kernel& kernel_;
  const Ranges ranges_;
  Symbols blocked_;
  double written_ = 0;
};

}  // namespace
}  // namespace vectors

ir::Kernel spell_out_vectors(ir::Kernel kernel, std::vector<PassNote>& notes) {
  if (const int loops = vectors::Speller(kernel).spell(); loops > 0) {
    notes.push_back({"spell_out_vectors", fmt::format("loops written with vectors: {}", loops)});
  }
  return kernel;
}

}  // namespace phasecl::codegen
