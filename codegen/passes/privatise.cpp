#include <fmt/core.h>

#include <deque>
#include <map>
#include <set>

#include "codegen/passes/optimisations.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "verify/logic/enumerate.hpp"
#include "verify/proof/collisions.hpp"

namespace phasecl::codegen {
namespace {

using logic::Term;

// A larger array would leave a GPU's registers for memory that is slower than local memory.
constexpr std::int64_t private_element_limit = 16;

/// Where an item keeps the element with row-major number `n`: at `n / divisor % slots`.
struct Layout {
  std::int64_t divisor;
  std::int64_t slots;
};

std::optional<Layout> private_layout(const verifier::Summary& summary, const ir::Symbol& symbol,
                                     const verifier::Accesses& accesses) {
  logic::Terms numbers;
  for (const verifier::Access* access : accesses) {
    Term number = 0;
    for (int axis = 0; axis < symbol.rank; ++axis)
      number = number * symbol.extents[axis] + access->spans[axis].start;
    numbers.push_back(number);
  }
  const auto always = [&](const std::function<Term(Term)>& claim) {
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      if (!summary.proves(accesses[k]->path.guard, claim(numbers[k]), logic::Budget::optional))
        return false;
    }
    return true;
  };

  // One cell for each item, wherever it lies.
  const Term cell = numbers[0];
  const logic::Terms unknowns = logic::unknowns_of({cell});
  const auto is_id = [&](Term unknown) { return mentions(summary.flat_item, unknown); };
  if (std::all_of(unknowns.begin(), unknowns.end(), is_id) && determined_by(cell, unknowns) &&
      always([&](Term number) { return equal(number, cell); })) {
    verifier::Accesses whole_elements;
    std::deque<verifier::Access> copies;
    for (const verifier::Access* access : accesses) {
      copies.emplace_back(*access).spans.pop_back();
      whole_elements.push_back(&copies.back());
    }
    bool is_shared = false;
    for_each_collision(summary, whole_elements, whole_elements, {},
                       [&](const verifier::Collision&) { return !(is_shared = true); });
    return is_shared ? std::nullopt : std::optional(Layout{1, 1});
  }

  // A row for each item, or every `items`th cell.
  const std::int64_t items = summary.kernel.group_size();
  const std::int64_t slots = (symbol.size() + items - 1) / items;
  if (slots > private_element_limit) return std::nullopt;
  if (always([&](Term number) { return equal(quotient(number, slots), summary.flat_item); }))
    return Layout{1, slots};
  if (always([&](Term number) { return equal(residue(number, items), summary.flat_item); }))
    return Layout{items, slots};
  return std::nullopt;
}

void make_private(ir::Kernel& kernel, ir::SymbolId id, Layout layout) {
  ir::Symbol& symbol = kernel.symbols[id];
  ir::rewrite(kernel.body, [&](const ir::Expr& e) {
    if (e->op != ir::Op::read || e->symbol != id) return e;
    if (layout.slots == 1) return ir::with_operands(e, {});
    ir::Expr number = ir::index_constant(0);
    for (int axis = 0; axis < symbol.rank; ++axis) {
      number = ir::binary(ir::Op::multiply, number, ir::index_constant(symbol.extents[axis]));
      number = ir::binary(ir::Op::add, number, e->operands[axis]);
    }
    return ir::with_operands(
        e, {layout.divisor == 1
                ? ir::binary(ir::Op::remainder, number, ir::index_constant(layout.slots))
                : ir::binary(ir::Op::divide, number, ir::index_constant(layout.divisor))});
  });
  ir::edit_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
    auto* declare = stmt.as<ir::Declare>();
    if (declare != nullptr && declare->symbol == id) declare->initial = ir::zero(symbol.type);
  });
  symbol.storage = ir::Storage::per_item;
  symbol.rank = layout.slots == 1 ? 0 : 1;
  symbol.extents.assign(symbol.rank, layout.slots);
}

}  // namespace

std::optional<Improved> privatise(const verifier::Summary& summary) {
  // Atomics, runs of elements and reads between phases need a buffer.
  std::set<ir::SymbolId> must_stay;
  ir::for_each_stmt(summary.kernel.body, [&](const ir::Stmt& stmt) {
    if (const auto* atomic = stmt.as<ir::Atomic>())
      must_stay.insert(ir::root_of(atomic->place)->symbol);
    const auto* declare = stmt.as<ir::Declare>();
    const ir::SymbolId set = declare != nullptr ? declare->symbol : ir::changed_by(stmt);
    const bool is_for_group = set >= 0 && summary.kernel.symbols[set].storage == ir::Storage::group;
    for (const ir::Expr& e : ir::expressions_of(stmt)) {
      ir::for_each_node(e, [&](const ir::Expr& node) {
        if (is_for_group || node->op == ir::Op::read_run) must_stay.insert(node->symbol);
      });
    }
  });
  std::map<ir::SymbolId, verifier::Accesses> locals;
  for (const verifier::Access& access : summary.accesses) {
    if (summary.kernel.symbols[access.symbol].storage == ir::Storage::local &&
        !must_stay.contains(access.symbol)) {
      locals[access.symbol].push_back(&access);
    }
  }
  std::optional<Improved> result;
  for (const auto& [id, accesses] : locals) {
    const ir::Symbol& symbol = summary.kernel.symbols[id];
    const std::optional<Layout> layout = private_layout(summary, symbol, accesses);
    if (!layout) continue;
    if (!result) result = {summary.kernel, {}};
    make_private(result->kernel, id, *layout);
    result->notes.push_back(fmt::format(
        "each cell of '{}' belongs to one item, so it is private: {} bytes less local memory",
        symbol.name, symbol.size() * ir::size_of(symbol.type)));
  }
  return result;
}

}  // namespace phasecl::codegen
