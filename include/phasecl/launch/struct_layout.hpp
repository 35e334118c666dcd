#pragma once

#include <algorithm>
#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/unpack.hpp>
#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <phasecl/element.hpp>

// A generated header cannot name the user's structs, so it describes them by their members.
namespace phasecl::launch {

template <std::size_t Size>
struct MemberName {
  char text[Size]{};
  constexpr MemberName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
};

template <MemberName Name, class T>
struct Member {
  using Type = T;
  static constexpr std::string_view name = Name.text;
};

/// Stands for any struct, declared with Hana, that has these members in this order.
template <class... Members>
struct Struct {};

template <class T, class Wanted>
inline constexpr bool matches_layout = std::same_as<T, Wanted>;

// `long` and `long long`, or `char` and `signed char`, are one type on the device.
template <NumberType T, NumberType Wanted>
inline constexpr bool matches_layout<T, Wanted> =
    detail::scalar_of<T>() == detail::scalar_of<Wanted>();

template <NumberType T, NumberType Wanted, int N>
inline constexpr bool matches_layout<Vec<T, N>, Vec<Wanted, N>> = matches_layout<T, Wanted>;

template <class T, class Accessor, class Wanted>
constexpr bool matches_member() {
  using Name = std::remove_cvref_t<decltype(boost::hana::first(std::declval<Accessor>()))>;
  using Type = decltype(boost::hana::second(std::declval<Accessor>())(std::declval<T&>()));
  return Name::c_str() == Wanted::name &&
         matches_layout<std::remove_cvref_t<Type>, typename Wanted::Type>;
}

template <StructType T, class... Members>
inline constexpr bool matches_layout<T, Struct<Members...>> =
    boost::hana::unpack(boost::hana::accessors<T>(), []<class... Accessor>(Accessor...) {
      if constexpr (sizeof...(Accessor) == sizeof...(Members)) {
        return (matches_member<T, Accessor, Members>() && ...);
      } else {
        return false;
      }
    });

template <class T, class Wanted>
concept LaidOutAs = matches_layout<T, Wanted>;

}  // namespace phasecl::launch
