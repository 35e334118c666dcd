#include "codegen/generator/header.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "codegen/generator/names.hpp"

namespace phasecl::generator {
namespace {

/// Any bytes as a string literal, with a line of C++ for each line of text.
std::string literal(std::string_view text) {
  std::string out = "\"";
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    if (c == '\n') {
      out += k + 1 < text.size() ? "\\n\"\n      \"" : "\\n";
    } else if (c == '"' || c == '\\' || (c == '?' && out.back() == '?')) {
      out += {'\\', c};
    } else if (c < ' ' || c > '~') {
      out += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

template <class Items, class Print>
std::string list(const Items& items, const Print& print, std::string_view separator = ", ") {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(print(item));
  return fmt::to_string(fmt::join(parts, separator));
}

std::string host_type(const ir::Type& type) {
  if (type.record) {
    return fmt::format("::phasecl::launch::Struct<{}>",
                       list(type.record->fields, [](const ir::Field& field) {
                         return fmt::format("::phasecl::launch::Member<{}, {}>",
                                            literal(field.name), host_type(field.type));
                       }));
  }
  if (type.is_vector()) {
    return fmt::format("::phasecl::Vec<{}, {}>", host_type(type.scalar), type.lanes);
  }
  if (ir::is_float(type.scalar)) return type.scalar == ir::Scalar::f32 ? "float" : "double";
  return fmt::format("::std::{}int{}_t", ir::is_unsigned(type.scalar) ? "u" : "",
                     ir::bits_of(type.scalar));
}

std::string argument_type(const ir::Symbol& parameter) {
  const std::string element = host_type(parameter.type);
  return parameter.rank == 0
             ? fmt::format("::phasecl::launch::ValueOf<{}>", element)
             : fmt::format("::phasecl::launch::BufferOf<{}, {}>", element, parameter.rank);
}

std::string ir_type(const ir::Type& type) {
  if (!type.record) return fmt::format("{{ir::Scalar::{}, {}}}", spelling(type.scalar), type.lanes);
  return fmt::format("ir::Type(std::make_shared<ir::Record>(ir::Record{{{}, {{{}}}}}))",
                     literal(type.record->name),
                     list(type.record->fields, [](const ir::Field& field) {
                       return fmt::format("{{{}, {}}}", literal(field.name), ir_type(field.type));
                     }));
}

/// A node's members, but for those that have their default.
std::string node_members(const ir::Node& node, const std::string& operands) {
  std::string out =
      fmt::format(".op = ir::Op::{}, .type = {}", spelling(node.op), ir_type(node.type));
  if (!operands.empty()) out += fmt::format(", .operands = {{{}}}", operands);
  if (node.symbol >= 0) out += fmt::format(", .symbol = {}", node.symbol);
  if (node.integer > 0) out += fmt::format(", .integer = {}", node.integer);
  if (node.integer < 0) out += fmt::format(", .integer = ~{}LL", ~node.integer);
  if (const auto bits = std::bit_cast<std::uint64_t>(node.real); bits != 0) {
    out += fmt::format(", .real = std::bit_cast<double>({:#x}ULL)", bits);
  }
  if (node.op == ir::Op::call)
    out += fmt::format(", .builtin = ir::Builtin::{}", name_of(node.builtin));
  return out;
}

/// Prints the statements that make a `Program`.
class ProgramPrinter {
 public:
  std::string print(const launch::Program& program) {
    text_ = fmt::format("  Program program{{{}, {{}}, {}, {{}}}};\n", literal(program.name),
                        program.group_size);
    for (const launch::Parameter& p : program.parameters) {
      text_ += fmt::format("  program.parameters.push_back({{{}, {}, ir::Mode::{}, {}, {}}});\n",
                           literal(p.name), p.rank, spelling(p.mode), p.size, p.is_index);
    }
    for (const launch::Form& form : program.forms) add(form);
    return text_ + "  return program;\n";
  }

 private:
  void add(const launch::Form& form) {
    const std::string groups = list(form.groups, [&](const auto& f) { return formula(f); });
    const std::string requirements = list(form.requirements, [&](const launch::Requirement& r) {
      return fmt::format("{{{}, {}}}", formula(r.condition), literal(r.where));
    });
    text_ += fmt::format(
        R"(  program.forms.push_back({{
    .target = Target::{},
    .entry = {},
    .groups = {{{{{}}}}},
    .work_group_size = {{{}}},
    .groups_per_work_group = {{{}}},
    .local_bytes = {},
    .scratch_bytes = {},
    .alignments = {{{}}},
    .extensions = {{{}}},
    .requirements = {{{}}},
    .source =
      {}}});
)",
        spelling(form.target), literal(form.entry), groups, fmt::join(form.work_group_size, ", "),
        fmt::join(form.groups_per_work_group, ", "), form.local_bytes, form.scratch_bytes,
        fmt::join(form.alignments, ", "),
        list(form.extensions, [](const auto& e) { return "std::string(" + literal(e) + ")"; }),
        requirements, literal(form.source));
  }

  std::string formula(const launch::Formula& formula) {
    return fmt::format("{{{}, {}}}", variable_for(formula.expr), literal(formula.text));
  }

  /// Equal nodes get one variable.
  std::string variable_for(const ir::Expr& e) {
    const std::string members = node_members(
        *e, list(e->operands, [&](const ir::Expr& operand) { return variable_for(operand); }));
    const auto [entry, is_new] = variables_.emplace(members, fmt::format("e{}", variables_.size()));
    if (is_new) {
      text_ += fmt::format("  const ir::Expr {} = ir::make({{{}}});\n", entry->second, members);
    }
    return entry->second;
  }

  std::string text_;
  std::map<std::string, std::string> variables_;
};

}  // namespace

std::string print_launcher(const ir::Kernel& kernel, const launch::Program& program,
                           const std::string& name_space) {
  const std::vector parameters(kernel.symbols.begin(),
                               kernel.symbols.begin() + kernel.parameter_count);
  return fmt::format(
      R"(namespace {space} {{

class {name} : public ::phasecl::Launcher<{arguments}> {{
 public:
  explicit {name}(const ::cl::CommandQueue& queue, const ::phasecl::LaunchOptions& options = {{}});
}};

}}  // namespace {space}

template <>
inline phasecl::launch::Program phasecl::launch::describe<::{space}::{name}>() {{
{program}}}

inline {space}::{name}::{name}(const ::cl::CommandQueue& queue, const ::phasecl::LaunchOptions& options)
    : ::phasecl::Launcher<{arguments}>(queue, ::phasecl::launch::describe<{name}>(), options) {{}}
)",
      fmt::arg("space", name_space), fmt::arg("name", kernel.name),
      fmt::arg("arguments", list(parameters, argument_type, ",\n    ")),
      fmt::arg("program", ProgramPrinter().print(program)));
}

std::string print_header(const std::vector<std::string>& launchers) {
  return fmt::format(R"(// Generated by phasecl from kernels that it proved. Do not edit.
#pragma once

#include <bit>
#include <cstdint>

#include <phasecl/launch.hpp>

{})",
                     fmt::join(launchers, "\n"));
}

}  // namespace phasecl::generator
