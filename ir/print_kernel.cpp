#include <fmt/format.h>

#include "ir/print.hpp"

namespace phasecl::ir {
namespace {

class KernelText {
 public:
  explicit KernelText(const Kernel& kernel) : kernel_(kernel) {}

  std::string whole() {
    std::vector<std::string> parameters;
    for (SymbolId id = 0; id < kernel_.parameter_count; ++id) parameters.push_back(parameter(id));
    line(fmt::format("kernel {}({}) {{", kernel_.name, fmt::join(parameters, ", ")));
    ++depth_;
    line(fmt::format("launch groups({}), items({})",
                     list({kernel_.groups.begin(), kernel_.groups.end()}),
                     fmt::join(kernel_.items, ", ")));
    for (const Requirement& requirement : kernel_.requirements) {
      line("require " + text(requirement.condition));
    }
    --depth_;
    block(kernel_.body, "}");
    return out_;
  }

  void operator()(const Declare& declare) {
    static constexpr const char* storages[] = {"value", "global",   "local",
                                               "group", "per_item", "item"};
    const Symbol& symbol = kernel_.symbols[declare.symbol];
    std::string said = fmt::format("{} {} {}", storages[static_cast<int>(symbol.storage)],
                                   to_string(symbol.type), name(declare.symbol));
    for (const std::int64_t extent : symbol.extents) said += fmt::format("[{}]", extent);
    if (symbol.pool >= 0) said += fmt::format(" in pool {}", symbol.pool);
    line(declare.initial ? said + " = " + text(declare.initial) : said);
  }

  void operator()(const Assign& assign) { line(text(assign.place) + " = " + text(assign.value)); }

  void operator()(const Atomic& atomic) {
    std::vector<Expr> operands = atomic.operands;
    operands.insert(operands.begin(), atomic.place);
    line(fmt::format("{}{}({})", atomic.result < 0 ? "" : name(atomic.result) + " = ",
                     name_of(atomic.op), list(operands)));
  }

  void operator()(const If& branch) {
    line("when " + text(branch.condition) + " {");
    if (!branch.otherwise.empty()) block(branch.then, "} otherwise {");
    block(branch.otherwise.empty() ? branch.then : branch.otherwise, "}");
  }

  void operator()(const For& loop) {
    std::string steps = "range(" + list({loop.begin, loop.end, loop.step});
    if (loop.steps == Steps::doubling) steps = "doubling(" + list({loop.begin, loop.end});
    if (loop.steps == Steps::halving) steps = "halving(" + text(loop.begin);
    line(fmt::format("loop {} in {}) {{", name(loop.counter), steps));
    block(loop.body, "}");
  }

  void operator()(const While& loop) {
    line("loop {");
    block(loop.header, "} while " + text(loop.condition) + " {");
    block(loop.body, "}");
  }

  void operator()(const Phase& phase) {
    line("phase {");
    block(phase.body, "}");
  }

  void operator()(const Primitive& primitive) {
    static constexpr const char* names[] = {"shuffle", "ballot", "match", "tile_product"};
    line(fmt::format("{} = {}({})", text(primitive.result), names[static_cast<int>(primitive.op)],
                     list(primitive.operands)));
  }

  void operator()(const Contract& contract) {
    line(fmt::format("contract {}({})",
                     contract.kind == ContractKind::prefix_sum ? "prefix_sum" : "broadcast",
                     list(contract.operands)));
  }

  void operator()(const Barrier& barrier) {
    line(fmt::format("barrier{}{}{}  // {}", barrier.local ? " local" : "",
                     barrier.global ? " global" : "", barrier.subgroup_only ? " sub-group" : "",
                     barrier.reason));
  }

 private:
  std::string name(SymbolId symbol) const { return name_of(kernel_, symbol); }
  std::string text(const Expr& e) const { return to_string(kernel_, e); }

  std::string list(const std::vector<Expr>& operands) const {
    std::vector<std::string> texts;
    for (const Expr& operand : operands) texts.push_back(operand ? text(operand) : "?");
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  std::string parameter(SymbolId id) const {
    static constexpr const char* modes[] = {"in", "out", "inout"};
    const Symbol& symbol = kernel_.symbols[id];
    return fmt::format("{}<{}{}> {}", symbol.rank == 0 ? "value" : modes[int(symbol.mode)],
                       to_string(symbol.type),
                       symbol.rank > 1 ? fmt::format(", {}", symbol.rank) : "", name(id));
  }

  void line(const std::string& text) { out_ += std::string(2 * depth_, ' ') + text + "\n"; }

  void block(const Block& statements, const std::string& closing) {
    ++depth_;
    for (const Stmt& stmt : statements) std::visit(*this, stmt.node);
    --depth_;
    line(closing);
  }

  const Kernel& kernel_;
  std::string out_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string to_string(const Kernel& kernel) { return KernelText(kernel).whole(); }

}  // namespace phasecl::ir
