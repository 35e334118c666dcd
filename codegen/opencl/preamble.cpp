#include "codegen/opencl/preamble.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

namespace phasecl::codegen::opencl {

std::string Preamble::type(const ir::Type& type) {
  if (type.record) return declared(*type.record).name;
  if (type.scalar == ir::Scalar::f64) enable("cl_khr_fp64");
  static constexpr const char* scalars[] = {"bool", "char",  "uchar", "short", "ushort",
                                            "int",  "uint",  "long",  "ulong", "index_t",
                                            "long", "float", "double"};
  const std::string scalar = scalars[static_cast<int>(type.scalar)];
  return type.is_vector() ? scalar + std::to_string(type.lanes) : scalar;
}

std::string Preamble::stored_type(const ir::Type& type) {
  return type == ir::Type(ir::Scalar::boolean) ? "uchar" : this->type(type);
}

std::string Preamble::member(const ir::Type& record, std::size_t number) {
  return declared(*record.record).members[number];
}

const Preamble::Struct& Preamble::declared(const ir::Record& record) {
  if (const auto found = structs_.find(&record); found != structs_.end()) return found->second;
  Struct made{names_.global(record.name.empty() ? "Struct" : record.name), {}};
  Names member_names;
  std::string text = "typedef struct {\n";
  for (const ir::Field& field : record.fields) {
    made.members.push_back(member_names.global(field.name));
    text += fmt::format("  {} {};\n", stored_type(field.type), made.members.back());
  }
  definitions_ += fmt::format("{}}} {};\n\n", text, made.name);
  return structs_[&record] = std::move(made);
}

std::string Preamble::define(const std::string& wanted, const std::string& text) {
  std::string& name = defined_[text];
  if (name.empty()) {
    name = names_.global(wanted);
    definitions_ += boost::replace_all_copy(text, "@", name) + "\n\n";
  }
  return name;
}

std::string Preamble::text(Target target) const {
  std::string text;
  for (const std::string& extension : extensions_) {
    text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
  }
  if (!text.empty()) text += '\n';
  const std::string wide = "typedef long index_t;\ntypedef ulong uindex_t;\n";
  const std::string narrow = "typedef int index_t;\ntypedef uint uindex_t;\n";
  text += target == Target::cpu ? wide
                                : "#ifdef PHASECL_SMALL\n" + narrow + "#else\n" + wide + "#endif\n";
  return text + '\n' + definitions_;
}

}  // namespace phasecl::codegen::opencl
