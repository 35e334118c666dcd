#include "tests/corpus/interpret.hpp"

#include <fmt/format.h>

#include <phasecl/ir/evaluate.hpp>

#include "ir/print.hpp"

namespace corpus {

using namespace phasecl;

namespace {

/// Where each cell lies among its operand's bytes.
class Layout {
 public:
  explicit Layout(const ir::Kernel& kernel) {
    for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
      element_bytes_.push_back(ir::size_of(kernel.symbols[id].type));
      leaves_.push_back(ir::leaves_of(kernel.symbols[id].type));
    }
  }

  ir::Leaf of(const verifier::Cell& cell) const {
    const ir::Leaf leaf = leaves_[cell.symbol][cell.leaf];
    return {leaf.scalar, cell.element * element_bytes_[cell.symbol] + leaf.offset};
  }

 private:
  std::vector<std::size_t> element_bytes_;
  std::vector<std::vector<ir::Leaf>> leaves_;
};

}  // namespace

verifier::Launch launch_of(const ir::Kernel& kernel, const Problem& problem) {
  verifier::Launch launch;
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    const auto& [bytes, extents, check] = problem.at(id);
    launch.arguments.push_back({extents, extents.empty()
                                             ? ir::decode(kernel.symbols[id].type, bytes.data())
                                             : ir::Numbers{}});
  }
  launch.contents = [&problem, layout = Layout(kernel)](const verifier::Cell& cell) {
    const auto [scalar, offset] = layout.of(cell);
    return ir::decode(scalar, &problem[cell.symbol].bytes.at(offset));
  };
  return launch;
}

Results results_of(const ir::Kernel& kernel, const Problem& problem,
                   const verifier::Outcome& outcome) {
  Results results;
  for (const Operand& operand : problem) results.push_back(operand.bytes);
  const Layout layout(kernel);
  for (const auto& [cell, number] : outcome.written) {
    const auto [scalar, offset] = layout.of(cell);
    ir::encode(scalar, number, &results[cell.symbol].at(offset));
  }
  return results;
}

std::string first_error(const ir::Kernel& kernel, const Problem& problem, const Results& results) {
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    if (!problem[id].first_error) continue;
    if (const auto position = problem[id].first_error(results[id])) {
      return fmt::format("number {} of {} is wrong", *position, ir::name_of(kernel, id));
    }
  }
  return {};
}

std::string first_fault(const ir::Kernel& kernel, const verifier::Outcome& outcome) {
  static constexpr const char* ends[] = {"", "launch refused", "out of steps", "contract broken"};
  if (outcome.faults.empty()) return ends[static_cast<int>(outcome.end)];
  const auto text = [&](const verifier::Event& event) {
    return fmt::format("{} of {} by item {} of group ({})", event.writes ? "write" : "read",
                       ir::to_string(kernel, ir::make(*event.node)), event.item,
                       fmt::join(event.group, ", "));
  };
  const verifier::SeenFault& fault = outcome.faults.front();
  return fmt::format("{} at [{}]: {}{}", name_of(fault.kind), fmt::join(fault.subscripts, ", "),
                     text(fault.event), fault.earlier ? ", after " + text(*fault.earlier) : "");
}

}  // namespace corpus
