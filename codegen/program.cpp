#include "codegen/program.hpp"

#include <algorithm>

#include "codegen/opencl/print.hpp"
#include "ir/print.hpp"
#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace {

/// The barrier forms may move a run of elements as one aligned vector.
std::size_t alignment_assumed(const ir::Kernel& kernel, ir::SymbolId buffer, Target target) {
  std::size_t alignment = ir::align_of(kernel.symbols[buffer].type);
  if (target == Target::cpu) return alignment;
  ir::for_each_node(kernel.body, [&](const ir::Expr& e) {
    if (e->op == ir::Op::read_run && e->symbol == buffer) {
      alignment = std::max(alignment, ir::align_of(e->type));
    }
  });
  return alignment;
}

launch::Formula formula_of(const ir::Kernel& kernel, const ir::Expr& e) {
  return {e, ir::to_string(kernel, e)};
}

}  // namespace

launch::Program program_for(const ir::Kernel& kernel) {
  launch::Program program{kernel.name, {}, kernel.group_size(), {}};
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    const ir::Symbol& symbol = kernel.symbols[id];
    program.parameters.push_back(
        {.name = symbol.name,
         .rank = symbol.rank,
         .mode = symbol.mode,
         .size = ir::size_of(symbol.type),
         .is_index = symbol.type.is_scalar() && ir::is_index(symbol.type.scalar)});
  }
  return program;
}

void add_form(launch::Program& program, const Lowered& lowered, Target target) {
  const ir::Kernel& kernel = lowered.kernel;
  OpenClSource source = print_opencl(kernel, lowered.report, target);
  launch::Form& form = program.forms.emplace_back();
  form.target = target;
  form.entry = std::move(source.entry);
  form.work_group_size = source.work_group_size;
  form.groups_per_work_group = source.groups_per_work_group;
  form.local_bytes = lowered.report.local_bytes;
  form.scratch_bytes = source.scratch_bytes;
  form.extensions = std::move(source.extensions);
  form.source = std::move(source.text);
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    form.alignments.push_back(alignment_assumed(kernel, id, target));
  }
  for (std::size_t d = 0; d < 3; ++d) form.groups[d] = formula_of(kernel, kernel.groups[d]);
  for (const auto& [condition, where] : kernel.requirements) {
    form.requirements.push_back(
        {formula_of(kernel, condition), ir::file_and_line(where.line != 0 ? where : kernel.where)});
  }
}

}  // namespace phasecl::codegen
