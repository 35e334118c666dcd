#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace phasecl::ir {

enum class Scalar : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  index,       // exact; after `choose_widths`, it fits 32 bits in a small launch
  wide_index,  // exact; made by `choose_widths` for values that need 64 bits in any launch
  f32,
  f64,
};

constexpr bool is_float(Scalar s) { return s == Scalar::f32 || s == Scalar::f64; }
constexpr bool is_index(Scalar s) { return s == Scalar::index || s == Scalar::wide_index; }
constexpr bool is_integer(Scalar s) { return s != Scalar::boolean && !is_float(s); }
constexpr bool is_unsigned(Scalar s) {
  return s == Scalar::u8 || s == Scalar::u16 || s == Scalar::u32 || s == Scalar::u64;
}

constexpr int bits_of(Scalar s) {
  switch (s) {
    case Scalar::boolean:
    case Scalar::i8:
    case Scalar::u8: return 8;
    case Scalar::i16:
    case Scalar::u16: return 16;
    case Scalar::i32:
    case Scalar::u32:
    case Scalar::f32: return 32;
    default: return 64;
  }
}

struct Record;

/// A scalar, a vector (`lanes` > 1) or a struct (`record` is set).
struct Type {
  Scalar scalar = Scalar::boolean;
  int lanes = 1;
  std::shared_ptr<const Record> record;

  Type() = default;
  Type(Scalar scalar, int lanes = 1) : scalar(scalar), lanes(lanes) {}
  explicit Type(std::shared_ptr<const Record> record) : record(std::move(record)) {}

  bool is_scalar() const { return !record && lanes == 1; }
  bool is_vector() const { return lanes > 1; }
  /// Structs compare by identity: there is one `Record` for each C++ type.
  bool operator==(const Type&) const = default;
};

struct Field {
  std::string name;
  Type type;
};

struct Record {
  std::string name;
  std::vector<Field> fields;
};

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

inline std::size_t align_of(const Type& type) {
  if (!type.record)
    return std::size_t(bits_of(type.scalar) / 8) * (type.lanes == 3 ? 4 : type.lanes);
  std::size_t alignment = 1;
  for (const Field& field : type.record->fields) {
    if (align_of(field.type) > alignment) alignment = align_of(field.type);
  }
  return alignment;
}

inline std::size_t size_of(const Type& type) {
  if (!type.record) return align_of(type);
  std::size_t size = 0;
  for (const Field& field : type.record->fields) {
    size = round_up(size, align_of(field.type)) + size_of(field.type);
  }
  return round_up(size, align_of(type));
}

/// One scalar of a value. Each is an address of its own.
struct Leaf {
  Scalar scalar;
  std::size_t offset;  // in bytes
  bool operator==(const Leaf&) const = default;
};

inline std::vector<Leaf> leaves_of(const Type& type) {
  std::vector<Leaf> leaves;
  if (!type.record) {
    for (int lane = 0; lane < type.lanes; ++lane) {
      leaves.push_back({type.scalar, lane * size_of(type.scalar)});
    }
    return leaves;
  }
  std::size_t offset = 0;
  for (const Field& field : type.record->fields) {
    offset = round_up(offset, align_of(field.type));
    for (Leaf leaf : leaves_of(field.type)) leaves.push_back({leaf.scalar, offset + leaf.offset});
    offset += size_of(field.type);
  }
  return leaves;
}

/// How many leaves stand before a struct's field.
inline std::size_t first_leaf(const Record& record, std::size_t field) {
  std::size_t count = 0;
  for (std::size_t k = 0; k < field; ++k) count += leaves_of(record.fields[k].type).size();
  return count;
}

}  // namespace phasecl::ir
