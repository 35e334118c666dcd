#include <utility>

#include "codegen/loop_form/cells.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "codegen/tools/guards.hpp"
#include "codegen/tools/strides.hpp"
#include "ir/build.hpp"

// Items do not interfere, so all may finish one statement before any starts the next. That lets an
// item loop sink through the statements that are the same for all items. What leaves the loop is
// worked out only where at least one item would have worked it out.
namespace phasecl::codegen::loop_form {
namespace {

using ir::Op;

constexpr std::size_t largest_copied_arm = 60;

/// Sinks one item loop.
class Sinker {
 public:
  Sinker(ir::Kernel& kernel, Ranges& ranges, Budget& budget, const ir::Stmt& loop)
      : kernel_(kernel),
        ranges_(ranges),
        budget_(budget),
        item_(loop.as<ir::For>()->counter),
        varying_(varying_in(loop)) {}

  int moved = 0;

  /// Statements that run `body` for the items of a span, which may be empty.
  ir::Block over(const Span& items, ir::Block body) {
    const ir::Expr has_items = simplify(ir::binary(Op::less, items.begin, items.end), ranges_);
    if (body.empty() || ir::constant_value(has_items) == 0) return {};
    if (ranges_.of(Linear(items.end) - Linear(items.begin)).high == 1) {
      substitute(body, item_, items.begin);
      return {{ir::If{has_items, std::move(body), {}}}};
    }
    ir::Block sunk = sink(items, std::move(body));
    if (sunk.size() == 1 && is_item_loop(sunk[0])) return sunk;
    return {{ir::If{has_items, std::move(sunk), {}}}};
  }

 private:
  enum class Role : std::uint8_t { stays, goes_ahead, encloses };

  std::int64_t cells() const { return std::int64_t(ranges_.of(ir::read(kernel_, item_)).high) + 1; }
  bool is_uniform(const ir::Expr& e) const { return !mentions(e, varying_); }
  std::optional<Span> span_of(const ir::Expr& e) const {
    return span_where(e, item_, varying_, ranges_);
  }

  /// As `over`, for a span that is not empty.
  ir::Block sink(const Span& items, ir::Block body) {
    give_cells(kernel_, body, crossing_variables(body), ir::read(kernel_, item_), cells());
    ir::Block result;
    ir::Block staying;
    const auto close_loop = [&] {
      if (staying.empty()) return;
      append(
          result,
          copy_of(kernel_, {item_loop(item_, items.begin, items.end, std::exchange(staying, {}))}));
    };
    for (ir::Stmt& stmt : body) {
      const Role role = role_of(stmt);
      if (role != Role::encloses) {
        (role == Role::stays ? staying : result).push_back(std::move(stmt));
        continue;
      }
      ++moved;
      close_loop();
      auto* branch = stmt.as<ir::If>();
      append(result, branch ? sink_into(items, *branch) : sink_into(items, *stmt.as<ir::For>()));
    }
    close_loop();
    return result;
  }

  /// Those that one of the body's item loops will declare and another will use.
  Symbols crossing_variables(ir::Block& body) {
    Symbols crossing;
    Symbols in_this_loop;
    Symbols in_earlier_loops;
    for (ir::Stmt& stmt : body) {
      const Role role = role_of(stmt);
      if (role == Role::encloses) in_earlier_loops.merge(in_this_loop);
      for (const ir::SymbolId used : mentioned_in(stmt)) {
        if (in_earlier_loops.contains(used)) crossing.insert(used);
      }
      if (role == Role::stays && stmt.as<ir::For>() == nullptr)
        in_this_loop.insert(declared_by(stmt));
    }
    return crossing;
  }

  /// Also brings the statement into the shape in which it encloses, and keeps to its first answer.
  Role role_of(ir::Stmt& stmt) {
    if (const auto* declare = stmt.as<ir::Declare>()) {
      if (kernel_.symbols[declare->symbol].mode != ir::Mode::in || !is_uniform(declare->initial)) {
        return Role::stays;
      }
      varying_.erase(declare->symbol);
      return Role::goes_ahead;
    }
    if (auto* branch = stmt.as<ir::If>())
      return expose_guard(*branch) ? Role::encloses : Role::stays;
    auto* loop = stmt.as<ir::For>();
    if (loop == nullptr || staying_loops_.contains(loop->counter)) return Role::stays;
    if (expose_loop(*loop)) return Role::encloses;
    staying_loops_.insert(loop->counter);
    return Role::stays;
  }

  /// Around `i == k`, the other arm is needed twice; copies of copies would grow without bound.
  bool gives_span(const ir::Expr& condition, const ir::Block& otherwise) const {
    return span_of(condition) &&
           (condition->op != Op::equal || node_count(otherwise) <= largest_copied_arm);
  }

  /// Leaves the branch with a condition that is uniform or gives a span, if it has such a part.
  bool expose_guard(ir::If& branch) const {
    if (is_uniform(branch.condition)) return true;
    if (branch.condition->op == Op::not_equal || branch.condition->op == Op::logical_not) {
      const std::vector<ir::Expr>& sides = branch.condition->operands;
      const ir::Expr opposite =
          sides.size() == 1 ? sides[0] : ir::binary(Op::equal, sides[0], sides[1]);
      if (!gives_span(opposite, branch.then)) return false;
      branch = {opposite, std::move(branch.otherwise), std::move(branch.then)};
    }
    if (gives_span(branch.condition, branch.otherwise)) return true;
    if (!branch.otherwise.empty()) return false;
    const std::vector<ir::Expr> conjuncts = conjuncts_of(branch.condition);
    for (const ir::Expr& outer : conjuncts) {
      const bool is_early = &outer == conjuncts.data() || ranges_.is_total(outer);
      if (!(is_uniform(outer) && is_early) && !span_of(outer)) continue;
      ir::Expr inner = ir::boolean_constant(true);
      for (const ir::Expr& other : conjuncts) {
        if (&other != &outer) inner = ir::binary(Op::logical_and, inner, other);
      }
      branch = {outer, {{ir::If{inner, std::move(branch.then), {}}}}, {}};
      return true;
    }
    return false;
  }

  /// Gives the loop uniform bounds, if it can have them and should stand outside the item loop.
  bool expose_loop(ir::For& loop) {
    if (!varying_.contains(loop.counter)) return true;
    if (!is_uniform(loop.end) || !is_uniform(loop.step)) return false;
    if (is_uniform(loop.begin)) {
      if (!gains_from_sinking(loop)) return false;
      varying_.erase(loop.counter);
      return true;
    }
    // The items stride through the data together: `base` takes the steps of item 0.
    const Linear begin(loop.begin);
    const ir::Expr base = begin.without(item_).expression();
    if (loop.steps != ir::Steps::range || begin.factor_of(item_) <= 0 || !is_uniform(base) ||
        !ranges_.is_total(base) || !ranges_.is_total(loop.end) || !ranges_.is_total(loop.step) ||
        ranges_.of(loop.step).high <= 1) {
      return false;
    }
    const ir::SymbolId counter = add_counter(kernel_, "base");
    const ir::Expr own =
        (Linear(ir::read(kernel_, counter)) + begin - begin.without(item_)).expression();
    substitute(loop.body, loop.counter, own);
    ir::Block trip{{ir::If{ir::binary(Op::less, own, loop.end), loop.body, {}}}};
    if (budget_.spend(2 * node_count(loop.body))) {
      // In all but the last trip, every item has work.
      const Linear last =
          Linear(ir::read(kernel_, counter)) + (cells() - 1) * begin.factor_of(item_);
      trip = {{ir::If{ir::binary(Op::less, last.expression(), loop.end), own_copy(loop.body),
                      std::move(trip)}}};
    }
    loop = {counter, loop.steps, base, loop.end, loop.step, std::move(trip)};
    ranges_.learn({ir::For{counter, loop.steps, base, loop.end, loop.step, {}}});
    return true;
  }

  /// It does not where each item walks along a row of its own.
  bool gains_from_sinking(const ir::For& loop) const {
    int score = 0;
    ir::for_each_node(loop.body, [&](const ir::Expr& e) {
      if (!is_read(*e) || e->operands.empty()) return;
      const auto across_items = stride_of(kernel_, *e, item_, {});
      if (across_items == 1) {
        ++score;
      } else if (across_items != 0 && stride_of(kernel_, *e, loop.counter, {}) != 0) {
        score -= 2;
      }
    });
    return score >= 0;
  }

  ir::Block sink_into(const Span& items, ir::For& loop) {
    loop.body = sink(items, std::move(loop.body));
    return {{std::move(loop)}};
  }

  ir::Block sink_into(const Span& items, ir::If& branch) {
    if (is_uniform(branch.condition)) {
      branch.then = sink(items, std::move(branch.then));
      branch.otherwise = sink(items, std::move(branch.otherwise));
      return {{std::move(branch)}};
    }
    const Span inside = *span_of(branch.condition);
    const auto part = [&](const ir::Expr& begin, const ir::Expr& end) {
      return Span{begin ? simplify(ir::binary(Op::max, items.begin, begin), ranges_) : items.begin,
                  end ? simplify(ir::binary(Op::min, items.end, end), ranges_) : items.end};
    };
    ir::Block result;
    if (inside.begin) result = over(part(nullptr, inside.begin), own_copy(branch.otherwise));
    append(result, over(part(inside.begin, inside.end), std::move(branch.then)));
    if (inside.end) append(result, over(part(inside.end, nullptr), std::move(branch.otherwise)));
    return result;
  }

  ir::Block own_copy(const ir::Block& block) {
    ir::Block copy = copy_of(kernel_, block);
    for (const ir::Stmt& stmt : copy) varying_.merge(varying_in(stmt));
    ir::for_each_stmt(copy, [&](const ir::Stmt& stmt) { ranges_.learn(stmt); });
    return copy;
  }

  ir::Kernel& kernel_;
  Ranges& ranges_;
  Budget& budget_;
  ir::SymbolId item_;
  Symbols varying_;
  Symbols staying_loops_;  // by counter
};

}  // namespace

int sink_item_loops(ir::Kernel& kernel) {
  Ranges ranges(kernel);
  Budget budget(kernel);
  int moved = 0;
  replace_statements(kernel.body, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
    if (!is_inner_item_loop(stmt)) return std::nullopt;
    ir::For& loop = *stmt.as<ir::For>();
    if (ranges.of(loop.end).high > most_cells) return std::nullopt;
    Sinker sinker(kernel, ranges, budget, stmt);
    ir::Block sunk = sinker.over({loop.begin, loop.end}, std::move(loop.body));
    moved += sinker.moved;
    return sunk;
  });
  tidy(kernel);
  return moved;
}

}  // namespace phasecl::codegen::loop_form
