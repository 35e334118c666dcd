#include <algorithm>

#include "codegen/loop_form/blocks.hpp"
#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

using ir::Op;

/// The most by which a checked value may differ inside one tile.
constexpr std::int64_t widest_tile = std::int64_t{1} << 20;

/// Answers as for a group in the middle of a large launch, and keeps what that takes.
class MiddleGroup {
 public:
  MiddleGroup(const ir::Kernel& kernel, const Ranges& ranges, Symbols varying)
      : kernel_(kernel), ranges_(ranges), varying_(std::move(varying)) {}

  std::optional<bool> is_natural(const Linear& sum) {
    Linear fixed;
    Linear moving = sum.constant;
    for (const Linear::Term& term : sum.terms)
      (mentions(term.part, varying_) ? moving : fixed).add(term);
    const Interval offsets = ranges_.of(moving);
    const std::int64_t sign = likely_sign(fixed);
    if (sign == 0 || moving.is_constant() || !offsets.is_within(-widest_tile, widest_tile) ||
        !ranges_.is_total(fixed.expression())) {
      return std::nullopt;
    }
    need(sign > 0 ? fixed + std::int64_t(offsets.low)
                  : fixed * -1 - std::int64_t(offsets.high) - 1);
    return sign > 0;
  }

  /// True where all the answers are.
  ir::Expr condition() const {
    ir::Expr all = ir::boolean_constant(true);
    for (const Linear& natural : needed_) {
      const ir::Expr test = ir::binary(Op::less_equal, ir::index_constant(-natural.constant),
                                       (natural - natural.constant).expression());
      all = ir::binary(Op::logical_and, all, test);
    }
    return all;
  }

 private:
  /// Sizes outweigh a group's position, and that outweighs all else.
  std::int64_t likely_sign(const Linear& sum) const {
    std::int64_t sizes = 0;
    std::int64_t positions = 0;
    for (const auto& [part, factor] : sum.terms) {
      const bool is_position = ir::any_node(part, [&](const ir::Node& node) {
        return node.op == Op::group_id || (is_read(node) && node.symbol >= kernel_.parameter_count);
      });
      if (ranges_.of(part).high > widest_tile) (is_position ? positions : sizes) += factor;
    }
    return sizes != 0 ? sizes : positions;
  }

  void need(const Linear& natural) {
    const auto like = std::find_if(needed_.begin(), needed_.end(), [&](const Linear& known) {
      return (known - natural).is_constant();
    });
    if (like == needed_.end()) return needed_.push_back(natural);
    like->constant = std::min(like->constant, natural.constant);
  }

  const ir::Kernel& kernel_;
  const Ranges& ranges_;
  Symbols varying_;
  std::vector<Linear> needed_;  // each must be at least zero
};

}  // namespace

int copy_for_whole_tiles(ir::Kernel& kernel) {
  Ranges ranges(kernel);
  Budget budget(kernel);
  int copied = 0;
  replace_statements(kernel.body, [&](ir::Stmt& nest) -> std::optional<ir::Block> {
    if (!is_item_loop(nest)) return std::nullopt;
    ir::Block whole = copy_of(kernel, {nest});
    MiddleGroup middle(kernel, ranges, varying_in(whole[0]));
    tidy(kernel, whole, ranges, [&](const Linear& sum) { return middle.is_natural(sum); });
    const ir::Expr is_whole = middle.condition();
    if (is_whole->op == Op::constant || !budget.spend(node_count(whole))) return ir::Block{nest};
    ++copied;
    return ir::Block{{ir::If{is_whole, std::move(whole), {nest}}}};
  });
  return copied;
}

}  // namespace phasecl::codegen::loop_form
