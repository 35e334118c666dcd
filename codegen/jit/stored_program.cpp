#include "codegen/jit/stored_program.hpp"

#include <nlohmann/json.hpp>

template <class Shared>
struct nlohmann::adl_serializer<std::shared_ptr<const Shared>> {
  static void to_json(json& out, const std::shared_ptr<const Shared>& pointer) {
    if (pointer) out = *pointer;
  }
  static void from_json(const json& in, std::shared_ptr<const Shared>& pointer) {
    if (!in.is_null()) pointer = std::make_shared<const Shared>(in.get<Shared>());
  }
};

namespace phasecl::ir {

void to_json(nlohmann::json& out, const Type& type);
void from_json(const nlohmann::json& in, Type& type);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, name, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, scalar, lanes, record)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Node, op, type, operands, symbol, integer, real, builtin)

}  // namespace phasecl::ir

namespace phasecl::launch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, rank, mode, size, is_index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula, expr, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Requirement, condition, where)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Form, target, entry, groups, work_group_size,
                                   groups_per_work_group, local_bytes, scratch_bytes, alignments,
                                   extensions, requirements, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, name, parameters, group_size, forms)

}  // namespace phasecl::launch

namespace phasecl::codegen {

// Unlike JSON's text, CBOR holds any name and any float.
std::string to_bytes(const launch::Program& program) {
  std::string bytes;
  nlohmann::json::to_cbor(program, bytes);
  return bytes;
}

launch::Program program_from(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<launch::Program>();
}

}  // namespace phasecl::codegen
