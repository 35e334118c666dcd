#include "codegen/opencl/print.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "codegen/opencl/context.hpp"
#include "codegen/tools/guards.hpp"

#include "ir/walk.hpp"

namespace phasecl::codegen {
namespace opencl {
namespace {

using ir::Op;

/// The first axis that the requirements make as long as this one. With one name for both, a
/// compiler sees which checks and offsets are the same.
Axis first_equal_axis(const ir::Kernel& kernel, Axis axis) {
  for (const ir::Requirement& requirement : kernel.requirements) {
    for (const ir::Expr& e : conjuncts_of(requirement.condition)) {
      if (e->op != Op::equal || e->operands[0]->op != Op::extent ||
          e->operands[1]->op != Op::extent)
        continue;
      const Axis a(e->operands[0]->symbol, e->operands[0]->integer);
      const Axis b(e->operands[1]->symbol, e->operands[1]->integer);
      if (a != b && std::max(a, b) == axis) return first_equal_axis(kernel, std::min(a, b));
    }
  }
  return axis;
}

/// Writes the kernel's signature, and all that stands around its statements.
class KernelWriter {
 public:
  KernelWriter(const ir::Kernel& kernel, Target target)
      : kernel_(kernel), context_(kernel, target) {
    survey();
  }

  OpenClSource write(const Report& report) {
    const std::string entry = context_.names.global(kernel_.name);
    context_.names.open_scope();
    name_parameters();
    for (ir::SymbolId symbol = 0; symbol < kernel_.parameter_count; ++symbol) parameter(symbol);
    const std::string body = context_.target == Target::cpu ? loop_form() : barrier_form();
    const std::string function =
        fmt::format("__kernel __attribute__((reqd_work_group_size({})))\nvoid {}({}{}) {{\n{}}}\n",
                    fmt::join(kernel_.items, ", "), entry, parameters_.empty() ? "void" : "\n    ",
                    fmt::join(parameters_, ",\n    "), body);
    return {.text = opening_comment(context_, report, meanings_) +
                    context_.preamble.text(context_.target) + function,
            .entry = entry,
            .work_group_size = kernel_.items,
            .groups_per_work_group = {kernel_.groups_per_work_group, 1, 1},
            .extensions = context_.preamble.extensions(),
            .scratch_bytes = scratch_bytes(kernel_)};
  }

 private:
  void use_extent(Axis axis) { context_.extents[first_equal_axis(kernel_, axis)]; }

  void survey() {
    context_.changed = ir::changed_in(kernel_.body);
    ir::for_each_stmt(kernel_.body, [&](const ir::Stmt& stmt) {
      const auto* barrier = stmt.as<ir::Barrier>();
      has_global_barrier_ = has_global_barrier_ || (barrier != nullptr && barrier->global);
      const auto* atomic = stmt.as<ir::Atomic>();
      const auto* assign = stmt.as<ir::Assign>();
      if (assign != nullptr && may_stream(context_, assign->place)) {
        streams_ = true;
        use_extent({assign->place->symbol, 0});
      }
      if (atomic != nullptr) has_atomics_.insert(ir::root_of(atomic->place)->symbol);
      if ((atomic && atomic->place->op == Op::lane) || (assign && assign->place->op == Op::lane)) {
        context_.changed_by_lane.insert(ir::changed_by(stmt));
      }
    });
    ir::for_each_node(kernel_.body, [&](const ir::Expr& e) {
      const int axis = static_cast<int>(e->integer);
      if (e->op >= Op::item_id && e->op <= Op::group_count) context_.launch_values[{e->op, axis}];
      if (const auto dimension = global_id_dimension(kernel_, e)) context_.global_ids[*dimension];
      if (e->op == Op::extent) use_extent({e->symbol, axis});
      if (!is_read(*e) || context_.symbol_of(e).storage != ir::Storage::global) return;
      for (int inner = 1; inner < context_.symbol_of(e).rank; ++inner) {
        use_extent({e->symbol, inner});
      }
    });
  }

  /// The user's names go first, so that they are kept.
  void name_parameters() {
    for (ir::SymbolId symbol = 0; symbol < kernel_.parameter_count; ++symbol) {
      context_.variables[symbol] = context_.names.scoped(kernel_.symbols[symbol].name);
    }
  }

  void argument(const std::string& declaration, const std::string& meaning) {
    meanings_.push_back(fmt::format("{:>2}  {}: {}", parameters_.size(), declaration, meaning));
    parameters_.push_back(declaration);
  }

  /// Sizes come as `long`s, and are used as `index_t`s, which only in the cpu form are the same.
  void size_argument(const std::string& name, const std::string& meaning, bool is_used) {
    is_used = is_used && context_.target != Target::cpu;
    const std::string wide = is_used ? context_.names.scoped(name + "_64") : name;
    argument("long " + wide, meaning);
    if (is_used) define(name, "(index_t)" + wide);
  }

  void define(const std::string& name, const std::string& value) {
    line(fmt::format("const index_t {} = {};", name, value));
  }

  void line(const std::string& text) { opening_ += std::string(2 * depth_, ' ') + text + '\n'; }

  /// `restrict` lets a compiler move accesses over barriers and keep values in registers, so it is
  /// wrong for a buffer through which items talk. Two buffers that are only read may be one.
  bool may_restrict(ir::SymbolId buffer) const {
    return !has_atomics_.contains(buffer) &&
           (!has_global_barrier_ || !context_.changed.contains(buffer));
  }

  void parameter(ir::SymbolId id) {
    const ir::Symbol& symbol = kernel_.symbols[id];
    const std::string name = context_.variables[id];
    if (symbol.type == ir::Type(ir::Scalar::index)) return size_argument(name, "at least 0", true);
    const std::string type = context_.preamble.type(symbol.type);
    if (symbol.storage == ir::Storage::argument) return argument(type + ' ' + name, "a value");

    static constexpr const char* modes[] = {"read", "written", "read and written"};
    argument(fmt::format("{}__global {}* {}{}", symbol.mode == ir::Mode::in ? "const " : "", type,
                         may_restrict(id) ? "restrict " : "", name),
             modes[static_cast<int>(symbol.mode)]);
    for (int axis = 0; axis < symbol.rank; ++axis) {
      const bool is_flat = symbol.rank == 1;
      const std::string extent =
          context_.names.scoped(is_flat ? name + "_size" : fmt::format("{}_extent{}", name, axis));
      size_argument(
          extent,
          is_flat ? symbol.name + ".size()" : fmt::format("{}.extent({})", symbol.name, axis),
          context_.extents.contains({id, axis}));
      const Axis first = first_equal_axis(kernel_, {id, axis});
      context_.extents[{id, axis}] = first == Axis(id, axis) ? extent : context_.extents.at(first);
    }
  }

  const std::string& name_launch_value(Op op, int dimension) {
    const char* stem = op == Op::item_id ? "item" : op == Op::group_id ? "group" : "groups";
    return context_.launch_values[{op, dimension}] =
               context_.names.scoped(fmt::format("{}_{}", stem, "xyz"[dimension]));
  }

  std::string body() {
    const std::string text = statements(context_, kernel_.body, depth_);
    std::string closing;
    while (--depth_ > 0) closing += std::string(2 * depth_, ' ') + "}\n";
    if (streams_) closing += "  " + finish_lines(context_).text + ";\n";
    return opening_ + (opening_.empty() ? "" : "\n") + text + closing;
  }

  std::string barrier_form() {
    for (const auto& [value, name] : context_.launch_values) {
      const auto [op, dimension] = value;
      const char* query = op == Op::item_id    ? "local_id"
                          : op == Op::group_id ? "group_id"
                                               : "num_groups";
      std::string id = fmt::format("(index_t)get_{}({})", query, dimension);
      if (op == Op::item_id && context_.target == Target::nvidia) {
        // Told of the id's range, NVIDIA's compiler keeps local addresses out of 64-bit shifts.
        id += fmt::format(" & {}", std::bit_ceil(unsigned(kernel_.items[dimension])) - 1);
      }
      define(name_launch_value(op, dimension), id);
    }
    for (auto& [d, name] : context_.global_ids) {
      name = context_.names.scoped(fmt::format("global_{}", "xyz"[d]));
      define(name, fmt::format("{} * {} + {}", context_.launch_values.at({Op::group_id, d}),
                               kernel_.items[d], context_.launch_values.at({Op::item_id, d})));
    }
    for (const std::string& declaration : declare_locals(context_, "")) line(declaration);
    return body();
  }

  std::string loop_form() {
    std::array<std::string, 3> counts;
    std::array<std::string, 3> ids;
    for (int d = 0; d < 3; ++d) {
      context_.launch_values[{Op::item_id, d}] = "(index_t)0";
      counts[d] = name_launch_value(Op::group_count, d);
      ids[d] = name_launch_value(Op::group_id, d);
      size_argument(counts[d], fmt::format("groups in dimension {}", d), true);
    }
    if (kernel_.off_stack.empty()) {
      for (const std::string& declaration : declare_locals(context_, "")) line(declaration);
      open_consecutive_groups(counts[0], ids);
    } else {
      open_shared_out_groups(counts, ids);
    }
    return body();
  }

  void open_consecutive_groups(const std::string& count, const std::array<std::string, 3>& ids) {
    const int run = kernel_.groups_per_work_group;
    for (int d = run > 1 ? 1 : 0; d < 3; ++d) {
      define(ids[d], fmt::format("(index_t)get_group_id({})", d));
    }
    if (run == 1) return;
    const std::string first = context_.names.scoped("first_group");
    const std::string end = context_.names.scoped("end_group");
    define(first, fmt::format("(index_t)get_group_id(0) * {}", run));
    define(end, fmt::format("{0} - {1} < {2} ? {0} : {1} + {2}", count, first, run));
    line(fmt::format("for (index_t {0} = {1}; {0} < {2}; ++{0}) {{", ids[0], first, end));
    ++depth_;
  }

  void open_shared_out_groups(const std::array<std::string, 3>& counts,
                              const std::array<std::string, 3>& ids) {
    const std::string scratch = context_.names.scoped("scratch");
    const std::size_t bytes = scratch_bytes(kernel_);
    argument("__global uchar* restrict " + scratch, fmt::format("{} bytes a work group", bytes));
    line(fmt::format("{} += get_group_id(0) * {};", scratch, bytes));
    for (const std::string& declaration : declare_locals(context_, scratch)) line(declaration);
    const std::string n = context_.names.scoped("group");
    line(fmt::format("for (long {0} = get_group_id(0); {0} < {1}; {0} += get_num_groups(0)) {{", n,
                     fmt::join(counts, " * ")));
    ++depth_;
    define(ids[0], fmt::format("(index_t)({} % {})", n, counts[0]));
    define(ids[1], fmt::format("(index_t)({} / {} % {})", n, counts[0], counts[1]));
    define(ids[2], fmt::format("(index_t)({} / {} / {})", n, counts[0], counts[1]));
  }

  const ir::Kernel& kernel_;
  Context context_;
  bool has_global_barrier_ = false;
  bool streams_ = false;
  std::set<ir::SymbolId> has_atomics_;
  std::vector<std::string> parameters_;
  std::vector<std::string> meanings_;
  std::string opening_;  // the lines before the kernel's own statements
  int depth_ = 1;
};

}  // namespace
}  // namespace opencl

OpenClSource print_opencl(const ir::Kernel& kernel, const Report& report, Target target) {
  return opencl::KernelWriter(kernel, target).write(report);
}

}  // namespace phasecl::codegen
