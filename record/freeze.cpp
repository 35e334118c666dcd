#include "record/freeze.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace phasecl::detail {
namespace {

// A statement's time is its position in pre-order, which is the order of recording.
class Freezer {
 public:
  Freezer(ir::Kernel& kernel, const Births& births) : kernel_(kernel), births_(births) {
    int time = 0;
    ir::for_each_stmt(kernel.body,
                      [&](const ir::Stmt& stmt) { writes_[ir::changed_by(stmt)].insert(time++); });
  }

  /// `test` is a loop's condition, which is evaluated at the end of the block.
  void freeze(ir::Block& block, int repeats_until, bool in_phase, ir::Expr* test = nullptr) {
    frames_.push_back({{}, repeats_until, in_phase});
    for (ir::Stmt& stmt : block) {
      const int time = clock_++;
      freeze(stmt, time);
      frames_.back().statements.emplace(time + 1, std::move(stmt));
    }
    if (test != nullptr) *test = value(*test, clock_, frames_.size());
    block.clear();
    for (auto& [time, stmt] : frames_.back().statements) block.push_back(std::move(stmt));
    frames_.pop_back();
  }

 private:
  struct Frame {
    std::multimap<int, ir::Stmt> statements;  // by how many statements have started after each
    int repeats_until;                        // the end of its loop or phase, or 0
    bool in_phase;
  };

  void freeze(ir::Stmt& stmt, int time) {
    int end = time;
    ir::for_each_stmt(stmt, [&](const ir::Stmt&) { ++end; });
    const bool in_phase = frames_.back().in_phase || stmt.as<ir::Phase>() != nullptr;
    if (auto* loop = stmt.as<ir::While>()) {
      freeze(loop->header, end, in_phase, &loop->condition);
      freeze(loop->body, end, in_phase);
      return;
    }
    const std::vector<ir::Expr*> expressions = ir::expressions_of(stmt);
    const bool has_place = ir::changed_by(stmt) >= 0 || stmt.as<ir::Atomic>() != nullptr;
    for (ir::Expr* e : expressions) {
      *e = has_place && e == expressions.back() ? place(*e, time) : value(*e, time, frames_.size());
    }
    for (ir::Block* block : ir::blocks_of(stmt)) {
      freeze(*block, stmt.as<ir::If>() != nullptr ? 0 : end, in_phase);
    }
  }

  ir::Expr place(const ir::Expr& e, int time) {
    std::vector<ir::Expr> operands = e->operands;
    for (ir::Expr& operand : operands) {
      const bool is_whole = !ir::is_read(*e) && &operand == operands.data();
      operand = is_whole ? place(operand, time) : value(operand, time, frames_.size());
    }
    return ir::with_operands(e, std::move(operands));
  }

  /// `e`, as evaluated at `time` inside the first `depth` frames.
  ir::Expr value(const ir::Expr& e, int time, std::size_t depth) {
    const auto birth = births_.find(e);
    if (birth == births_.end() || !is_stale(e, birth->second, time, depth)) {
      return with_frozen_operands(e, time, depth);
    }
    if (!saved_.contains(e)) save(e, birth->second);
    return saved_[e];
  }

  ir::Expr with_frozen_operands(const ir::Expr& e, int time, std::size_t depth) {
    std::vector<ir::Expr> operands = e->operands;
    for (ir::Expr& operand : operands) operand = value(operand, time, depth);
    return ir::with_operands(e, std::move(operands));
  }

  bool is_stale(const ir::Expr& e, Birth birth, int time, std::size_t depth) {
    for (std::size_t inner = birth.depth + 1; inner < depth; ++inner) {
      time = std::max(time, frames_[inner].repeats_until);
    }
    return birth.time < time && ir::any_node(e, [&](const ir::Node& node) {
             if (!ir::is_read(node)) return false;
             const std::set<int>& times = writes_[node.symbol];
             const auto next = times.lower_bound(birth.time);
             return next != times.end() && *next < time;
           });
  }

  void save(const ir::Expr& e, Birth birth) {
    const ir::Expr initial = with_frozen_operands(e, birth.time, birth.depth + 1);
    Frame& frame = frames_[birth.depth];
    const ir::SymbolId saved =
        kernel_.add({.name = "old",
                     .type = e->type,
                     .storage = frame.in_phase ? ir::Storage::item : ir::Storage::group,
                     .mode = ir::Mode::in,
                     .where = birth.where});
    frame.statements.emplace(birth.time, ir::Stmt{ir::Declare{saved, initial}, birth.where});
    saved_[e] = ir::read(kernel_, saved);
  }

  ir::Kernel& kernel_;
  const Births& births_;
  std::map<ir::SymbolId, std::set<int>> writes_;
  std::vector<Frame> frames_;
  std::unordered_map<ir::Expr, ir::Expr> saved_;
  int clock_ = 0;
};

}  // namespace

void freeze_stale_reads(ir::Kernel& kernel, const Births& births) {
  Freezer(kernel, births).freeze(kernel.body, 0, false);
}

}  // namespace phasecl::detail
