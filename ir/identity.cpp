#include "ir/identity.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <string_view>

namespace phasecl::ir {
namespace {

// Each struct is taken apart whole, so a new member does not compile until it is written here too.
#define PHASECL_WRITE_MEMBERS(Struct, ...) \
  void write(const Struct& whole) {        \
    const auto& [__VA_ARGS__] = whole;     \
    write_all(__VA_ARGS__);                \
  }

class IdentityWriter {
 public:
  std::string bytes;

  PHASECL_WRITE_MEMBERS(Kernel, name, where, symbols, parameters, groups, items, requirements,
                        budget, crowded, body, batch, off_stack)

 private:
  PHASECL_WRITE_MEMBERS(Symbol, name, type, storage, mode, rank, extents, where, pool)
  PHASECL_WRITE_MEMBERS(Requirement, condition, where)
  PHASECL_WRITE_MEMBERS(Declare, symbol, initial)
  PHASECL_WRITE_MEMBERS(Assign, place, value)
  PHASECL_WRITE_MEMBERS(Atomic, op, place, operands, result)
  PHASECL_WRITE_MEMBERS(If, condition, then, otherwise)
  PHASECL_WRITE_MEMBERS(For, counter, steps, begin, end, step, body, independent)
  PHASECL_WRITE_MEMBERS(While, header, condition, body)
  PHASECL_WRITE_MEMBERS(Phase, body)
  PHASECL_WRITE_MEMBERS(Primitive, op, result, operands)
  PHASECL_WRITE_MEMBERS(Contract, kind, operands)
  PHASECL_WRITE_MEMBERS(Barrier, local, global, subgroup_only, reason)
  PHASECL_WRITE_MEMBERS(Node, op, type, operands, symbol, integer, real, builtin, where)
  PHASECL_WRITE_MEMBERS(Type, scalar, lanes, record)
  PHASECL_WRITE_MEMBERS(Record, name, fields)
  PHASECL_WRITE_MEMBERS(Field, name, type)

  void write_all(const auto&... members) { (write(members), ...); }

  void write(const Stmt& stmt) {
    const auto& [node, where] = stmt;
    write_all(node.index(), where);
    std::visit([&](const auto& kind) { write(kind); }, node);
  }

  /// A file is spelled out once, and then numbered.
  void write(const Location& where) {
    const std::string_view file = where.file;
    const auto known = std::find(files_.begin(), files_.end(), file);
    write_all(known - files_.begin(), where.line);
    if (known == files_.end()) write(files_.emplace_back(file));
  }

  template <class Shared>
  void write(const std::shared_ptr<Shared>& pointer) {
    write(pointer != nullptr);
    if (pointer) write(*pointer);
  }

  void write(const std::ranges::sized_range auto& elements) {
    write(std::ranges::size(elements));
    for (const auto& element : elements) write(element);
  }

  void write(double real) { write(std::bit_cast<std::uint64_t>(real)); }

  /// Most numbers lie near zero, and take one byte.
  template <class Number>
  requires std::integral<Number> || std::is_enum_v<Number>
  void write(Number number) {
    std::uint64_t rest = static_cast<std::uint64_t>(number) + 1;
    for (; rest >= 128; rest /= 128) bytes += static_cast<char>(128 + rest % 128);
    bytes += static_cast<char>(rest);
  }

  std::vector<std::string_view> files_;
};

#undef PHASECL_WRITE_MEMBERS

}  // namespace

std::string identity_of(const Kernel& kernel) {
  IdentityWriter writer;
  writer.write(kernel);
  return std::move(writer.bytes);
}

}  // namespace phasecl::ir
