#pragma once

#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/for_each.hpp>
#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <phasecl/error.hpp>
#include <phasecl/ir/type.hpp>
#include <phasecl/vec.hpp>

namespace phasecl {

/// The type of ids, extents and loop counters: an integer that never wraps.
struct Index {
  Index() = delete;
};

/// A struct declared with BOOST_HANA_DEFINE_STRUCT or BOOST_HANA_ADAPT_STRUCT.
template <class T>
concept StructType = boost::hana::Struct<T>::value && std::is_trivially_copyable_v<T>;

/// What a buffer can hold.
template <class T>
concept ElementType = NumberType<T> || std::same_as<T, bool> || VectorType<T> || StructType<T>;

/// What an expression or a variable can hold.
template <class T>
concept DataType = std::same_as<T, Index> || ElementType<T>;

template <class T>
concept IntegerType = std::same_as<T, Index> || std::integral<T>;

template <DataType T>
const ir::Type& type_of();

namespace detail {

template <class T>
constexpr ir::Scalar scalar_of() {
  using enum ir::Scalar;
  if constexpr (std::same_as<T, Index>) return index;
  if constexpr (std::same_as<T, bool>) return boolean;
  if constexpr (std::floating_point<T>) return sizeof(T) == 4 ? f32 : f64;
  if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 1 ? i8 : sizeof(T) == 2 ? i16 : sizeof(T) == 4 ? i32 : i64;
  }
  return sizeof(T) == 1 ? u8 : sizeof(T) == 2 ? u16 : sizeof(T) == 4 ? u32 : u64;
}

/// The name without its namespaces and template arguments, which compilers spell differently.
template <class S>
std::string bare_name() {
  std::string_view signature = __PRETTY_FUNCTION__;
  signature.remove_prefix(signature.find("S = ") + 4);
  std::string name;
  int depth = 0;
  for (const char c : signature) {
    if (depth == 0 && (c == ';' || c == ']')) break;
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) name += c;
    if (c == '>' || c == ')') --depth;
    if (depth == 0 && c == ':') name.clear();
  }
  return name;
}

/// Calls `visit(name, member)` for each member of a struct.
template <StructType S, class Visit>
void for_each_member(const S& object, Visit visit) {
  boost::hana::for_each(boost::hana::accessors<S>(), [&](auto accessor) {
    visit(boost::hana::first(accessor).c_str(), boost::hana::second(accessor)(object));
  });
}

template <StructType S, class Member>
std::size_t offset_in(const S& object, const Member& member) {
  return reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&object);
}

template <StructType S>
ir::Type struct_type() {
  auto record = std::make_shared<ir::Record>(ir::Record{bare_name<S>(), {}});
  const S object{};
  std::size_t offset = 0;
  bool laid_out_alike = true;
  for_each_member(object, [&]<class Member>(const char* name, const Member& member) {
    static_assert(ElementType<Member>,
                  "phasecl: a struct's members must be numbers, Vecs or other Hana structs");
    record->fields.push_back({name, type_of<Member>()});
    offset = ir::round_up(offset, ir::align_of(type_of<Member>()));
    laid_out_alike = laid_out_alike && offset == offset_in(object, member);
    offset += sizeof(Member);
  });
  ir::Type type(record);
  if (!laid_out_alike || ir::size_of(type) != sizeof(S)) {
    throw UsageError("the struct " + record->name +
                     " is not laid out as OpenCL would: tell Hana of all its members, in order, "
                     "and use neither alignas nor packing");
  }
  return type;
}

}  // namespace detail

template <DataType T>
const ir::Type& type_of() {
  static const ir::Type type = [] {
    if constexpr (VectorType<T>) {
      return ir::Type(detail::scalar_of<typename T::Lane>(), T::width);
    } else if constexpr (StructType<T>) {
      return detail::struct_type<T>();
    } else {
      return ir::Type(detail::scalar_of<T>());
    }
  }();
  return type;
}

}  // namespace phasecl
