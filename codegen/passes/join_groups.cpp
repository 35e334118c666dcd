#include <fmt/core.h>

#include <cmath>

#include "codegen/passes/optimisations.hpp"
#include "codegen/tools/blocks.hpp"
#include "codegen/tools/work.hpp"
#include "ir/build.hpp"

// A GPU starts about one work group a clock cycle, and a short group ends before others replace it.
namespace phasecl::codegen {
namespace {

using ir::Expr;
using ir::Op;

constexpr int joined_groups = 4;
/// Of all items. A longer group hides its start, and its loads overlap better without the loop.
constexpr double longest_joined_work = 16'000;
/// With more, a second copy would leave room for fewer groups at once.
constexpr std::size_t most_joined_bytes_an_item = 32;

/// A group that uses atomics may be waiting for another.
bool is_short(const ir::Kernel& kernel) {
  bool reads_count = false;
  ir::for_each_node(kernel.body, [&](const Expr& e) { reads_count |= e->op == Op::group_count; });
  return !reads_count && !contains<ir::Atomic>(kernel.body) &&
         work_in(kernel) * kernel.group_size() <= longest_joined_work &&
         local_bytes(kernel) <= most_joined_bytes_an_item * kernel.group_size();
}

/// Whether a launch has enough groups to fill the device after they are joined.
Expr is_crowded(const ir::Kernel& kernel) {
  std::vector<Expr> counts;
  double least = double(kernel.crowded_items) / kernel.group_size();
  for (const Expr& count : kernel.groups) {
    if (const auto fixed = ir::constant_value(count)) {
      least /= double(std::max<std::int64_t>(*fixed, 1));
    } else {
      counts.push_back(count);
    }
  }
  const Expr each = ir::index_constant(std::llround(std::pow(least, 1 / double(counts.size()))));
  Expr crowded = ir::boolean_constant(true);
  for (const Expr& count : counts)
    crowded = ir::binary(Op::logical_and, crowded, ir::binary(Op::less_equal, each, count));
  return crowded;
}

}  // namespace

std::optional<Improved> join_groups(const verifier::Summary& summary) {
  ir::Kernel kernel = summary.kernel;
  const Expr count = kernel.groups[0];
  if (count->op == Op::constant || !is_short(kernel)) return std::nullopt;
  const auto replacing = [](Op op, const Expr& value) {
    return [=](const Expr& e) { return e->op == op && e->integer == 0 ? value : e; };
  };
  for (ir::Requirement& requirement : kernel.requirements) {
    requirement.condition = ir::rewrite(requirement.condition, replacing(Op::group_count, count));
  }
  const auto add_variable = [&](const char* name) {
    return ir::read(kernel, kernel.add({.name = name,
                                        .type = ir::Scalar::index,
                                        .storage = ir::Storage::group,
                                        .mode = ir::Mode::in}));
  };
  const Expr first = add_variable("first_group");
  const Expr turn = add_variable("turn");
  ir::rewrite(kernel.body, replacing(Op::group_id, ir::binary(Op::add, first, turn)));

  const Expr crowded = is_crowded(kernel);
  const Expr share = ir::index_constant(joined_groups);
  const Expr id = ir::launch_value(Op::group_id, 0);
  const Expr turns =
      ir::select(crowded, ir::binary(Op::min, share, ir::binary(Op::subtract, count, first)),
                 ir::index_constant(1));
  kernel.body = {
      {ir::Declare{first->symbol, ir::select(crowded, ir::binary(Op::multiply, id, share), id)}},
      counted_loop(turn->symbol, ir::index_constant(0), turns, std::move(kernel.body))};
  for (ir::Stmt& stmt : kernel.body) stmt.where = kernel.where;
  kernel.groups[0] = ir::select(crowded, ir::binary(Op::ceil_divide, count, share), count);
  return Improved{
      std::move(kernel),
      {fmt::format("in a launch of many groups, each work group runs {} in turn", joined_groups)}};
}

}  // namespace phasecl::codegen
