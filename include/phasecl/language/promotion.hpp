#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include <phasecl/element.hpp>

// Which types mix, and what they give.
namespace phasecl::detail {

template <class...>
inline constexpr bool never = false;

template <class T>
struct LaneOf {
  using Type = T;
};
template <class T, int N>
struct LaneOf<Vec<T, N>> {
  using Type = T;
};
template <class T>
using Lane = typename LaneOf<T>::Type;

template <class T, class NewLane>
struct WithLaneOf {
  using Type = NewLane;
};
template <class T, int N, class NewLane>
struct WithLaneOf<Vec<T, N>, NewLane> {
  using Type = Vec<NewLane, N>;
};
template <class T, class NewLane>
using WithLane = typename WithLaneOf<T, NewLane>::Type;

template <class T>
inline constexpr int width = 1;
template <class T, int N>
inline constexpr int width<Vec<T, N>> = N;

/// Whether `To` holds every value of `From`.
template <class From, class To>
constexpr bool holds() {
  using Limits = std::numeric_limits<From>;
  if constexpr (std::same_as<From, To>) {
    return true;
  } else if constexpr (StructType<From> || StructType<To>) {
    return false;
  } else if constexpr (VectorType<From> || VectorType<To>) {
    return (width<From> == 1 || width<From> == width<To>)&&holds<Lane<From>, Lane<To>>();
  } else if constexpr (std::same_as<To, Index>) {
    return std::integral<From>;
  } else if constexpr (std::same_as<From, Index>) {
    return holds<std::int64_t, To>();
  } else {
    return (std::integral<From> || std::floating_point<To>)&&(
               !Limits::is_signed || std::is_signed_v<To>)&&Limits::digits <=
           std::numeric_limits<To>::digits;
  }
}

/// The type in which arithmetic on an `A` and a `B` is done.
template <class A, class B>
constexpr auto promoted() {
  if constexpr (StructType<A> || StructType<B>) {
    static_assert(never<A>, "phasecl: operators take no structs: use field(e, &S::member)");
  } else if constexpr (VectorType<A> && VectorType<B>) {
    static_assert(std::same_as<A, B>, "phasecl: these vectors differ in type: cast one of them");
    return std::type_identity<A>{};
  } else if constexpr (VectorType<A> || VectorType<B>) {
    return std::type_identity<std::conditional_t<VectorType<A>, A, B>>{};
  } else if constexpr (std::same_as<A, Index> || std::same_as<B, Index>) {
    using Other = std::conditional_t<std::same_as<A, Index>, B, A>;
    return std::type_identity<std::conditional_t<std::floating_point<Other>, Other, Index>>{};
  } else {
    return std::type_identity<decltype(A{} + B{})>{};
  }
}
template <class A, class B = A>
using Promoted = typename decltype(promoted<A, B>())::type;

/// The signed integer as wide as `T`.
template <class T>
using SignedLike = std::conditional_t<
    sizeof(T) == 1, std::int8_t,
    std::conditional_t<sizeof(T) == 2, std::int16_t,
                       std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>>;

/// What comparing two `T`s gives: a bool, or as in OpenCL a vector with -1 in each true lane.
template <class T>
using Truth = std::conditional_t<VectorType<T>, WithLane<T, SignedLike<Lane<T>>>, bool>;

}  // namespace phasecl::detail
