#include <algorithm>
#include <array>

#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "codegen/tools/blocks.hpp"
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
  /// What a value probably is, from the smallest kind to the largest.
  enum class Scale : std::uint8_t { counter, argument, position, launch_size };

  Scale scale_of(const ir::Node& leaf) const {
    if (leaf.op == Op::extent || leaf.op == Op::group_count) return Scale::launch_size;
    if (leaf.op == Op::group_id) return Scale::position;
    if (!is_read(leaf) || leaf.symbol >= kernel_.parameter_count) return Scale::counter;
    const bool sets_groups =
        std::any_of(kernel_.groups.begin(), kernel_.groups.end(),
                    [&](const ir::Expr& count) { return mentions(count, {leaf.symbol}); });
    return sets_groups ? Scale::launch_size : Scale::argument;
  }

  /// That of the largest terms.
  std::int64_t likely_sign(const Linear& sum) const {
    std::array<std::int64_t, 4> factors{};
    for (const Linear::Term& term : sum.terms) {
      Scale scale = Scale::counter;
      ir::for_each_node(term.part,
                        [&](const ir::Expr& e) { scale = std::max(scale, scale_of(*e)); });
      if (ranges_.of(term.part).high > widest_tile) factors[std::size_t(scale)] += term.factor;
    }
    const auto largest =
        std::find_if(factors.rbegin(), factors.rend(), [](std::int64_t f) { return f != 0; });
    return largest == factors.rend() ? 0 : *largest;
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
