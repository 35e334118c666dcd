#include "codegen/generator/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "codegen/generator/names.hpp"

namespace phasecl::generator {
namespace {

using Json = nlohmann::ordered_json;

Json type_json(const ir::Type& type) {
  if (type.is_scalar()) return spelling(type.scalar);
  if (type.is_vector()) return {{"vector", spelling(type.scalar)}, {"lanes", type.lanes}};
  Json fields = Json::array();
  std::size_t offset = 0;
  for (const ir::Field& field : type.record->fields) {
    offset = ir::round_up(offset, ir::align_of(field.type));
    fields.push_back({{"name", field.name}, {"type", type_json(field.type)}, {"offset", offset}});
    offset += ir::size_of(field.type);
  }
  return {{"struct", type.record->name}, {"fields", fields}};
}

Json constant_json(const ir::Node& node) {
  if (node.type.scalar == ir::Scalar::u64) return static_cast<std::uint64_t>(node.integer);
  if (!ir::is_float(node.type.scalar)) return node.integer;
  if (std::isfinite(node.real)) return node.real;
  return std::to_string(node.real);  // JSON has no number for "inf", "-inf" or "nan"
}

Json expr_json(const ir::Expr& e) {
  Json out = {{"op", spelling(e->op)}, {"type", type_json(e->type)}};
  if (e->symbol >= 0) out["argument"] = e->symbol;
  if (e->op == ir::Op::constant) out["value"] = constant_json(*e);
  if (e->op == ir::Op::extent) out["axis"] = e->integer;
  if (e->op == ir::Op::group_count) out["dimension"] = e->integer;
  if (e->op == ir::Op::field) out["field"] = e->integer;
  if (e->op == ir::Op::call) out["function"] = name_of(e->builtin);
  for (const ir::Expr& operand : e->operands) out["operands"].push_back(expr_json(operand));
  return out;
}

Json formula_json(const launch::Formula& formula) {
  return {{"text", formula.text}, {"expression", expr_json(formula.expr)}};
}

Json argument_json(const launch::Parameter& parameter, const ir::Type& type) {
  Json out = {{"name", parameter.name},
              {"type", type_json(type)},
              {"bytes", parameter.size},
              {"rank", parameter.rank}};
  if (parameter.rank > 0) out["mode"] = spelling(parameter.mode);
  return out;
}

Json form_json(const std::string& kernel, const launch::Form& form) {
  Json out = {{"file", source_file(kernel, form.target)},
              {"entry", form.entry},
              {"work_group_size", form.work_group_size},
              {"groups_per_work_group", form.groups_per_work_group},
              {"local_bytes", form.local_bytes},
              {"scratch_bytes", form.scratch_bytes},
              {"alignments", form.alignments},
              {"extensions", form.extensions},
              {"requirements", Json::array()}};
  for (const launch::Requirement& requirement : form.requirements) {
    out["requirements"].push_back(formula_json(requirement.condition));
    out["requirements"].back()["where"] = requirement.where;
  }
  for (const launch::Formula& groups : form.groups) out["groups"].push_back(formula_json(groups));
  return out;
}

}  // namespace

std::string print_json(const ir::Kernel& kernel, const Report& report,
                       const launch::Program& program) {
  Json out = Json::parse(report.json());
  out["arguments"] = Json::array();
  for (std::size_t k = 0; k < program.parameters.size(); ++k) {
    out["arguments"].push_back(argument_json(program.parameters[k], kernel.symbols[k].type));
  }
  out["items"] = kernel.items;
  out["size_limit"] = size_limit;
  out["small_size_limit"] = small_size_limit;
  out["small_option"] = launch::small_option;
  for (const launch::Form& form : program.forms) {
    out["forms"][spelling(form.target)] = form_json(kernel.name, form);
  }
  return out.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace phasecl::generator
