#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <phasecl/element.hpp>
#include <phasecl/ir/symbol.hpp>
#include <phasecl/location.hpp>

namespace phasecl {

/// The user's name for something, and the line that gives it.
struct SourceName {
  std::string text;
  Location where;

  template <std::convertible_to<std::string_view> Text>
  SourceName(const Text& text, Location where = Location::here())
      : text(std::string_view(text)), where(where) {}
};

template <class T, int Rank, ir::Mode M>
struct BufferParameter {
  static_assert(ElementType<T> && !std::same_as<T, bool>,
                "phasecl: a global buffer holds numbers, Vecs or Hana structs, but no bool or "
                "Index: use std::uint8_t or std::int64_t");
  static_assert(Rank >= 1 && Rank <= 3, "phasecl: a buffer has one, two or three axes");
  using Type = T;
  static constexpr int rank = Rank;
  static constexpr ir::Mode mode = M;
  static constexpr ir::Storage storage = ir::Storage::global;
  SourceName name;
};

template <class T>
struct ValueParameter {
  static_assert(DataType<T> && !std::same_as<T, bool>,
                "phasecl: an argument is a number, an Index, a Vec or a Hana struct, but no bool: "
                "use int");
  using Type = T;
  static constexpr int rank = 0;
  static constexpr ir::Mode mode = ir::Mode::in;
  static constexpr ir::Storage storage = ir::Storage::argument;
  SourceName name;
};

template <class P>
concept Parameter = std::same_as<P, ValueParameter<typename P::Type>> ||
    std::same_as<P, BufferParameter<typename P::Type, P::rank, P::mode>>;

/// A global buffer that the kernel only reads.
template <class T, int Rank = 1>
BufferParameter<T, Rank, ir::Mode::in> in(const SourceName& name) {
  return {name};
}

/// A global buffer that the kernel only writes. What it does not write keeps its value.
template <class T, int Rank = 1>
BufferParameter<T, Rank, ir::Mode::out> out(const SourceName& name) {
  return {name};
}

template <class T, int Rank = 1>
BufferParameter<T, Rank, ir::Mode::inout> inout(const SourceName& name) {
  return {name};
}

template <class T>
ValueParameter<T> value(const SourceName& name) {
  return {name};
}

}  // namespace phasecl
