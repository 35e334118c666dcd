#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace phasecl {

template <class T>
concept NumberType = std::is_arithmetic_v<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

/// One of OpenCL's vectors, with its size and alignment: three lanes take the room of four.
template <NumberType T, int N>
requires(N == 2 || N == 3 || N == 4 || N == 8 ||
         N == 16) struct alignas(sizeof(T) * (N == 3 ? 4 : N)) Vec {
  using Lane = T;
  static constexpr int width = N;

  T lanes[N];

  constexpr T& operator[](std::size_t k) { return lanes[k]; }
  constexpr const T& operator[](std::size_t k) const { return lanes[k]; }
  constexpr T& lane(std::size_t k) { return lanes[k]; }
  constexpr const T& lane(std::size_t k) const { return lanes[k]; }

  // clang-format off
  constexpr T& x() { return lanes[0]; }
  constexpr T& y() { return lanes[1]; }
  constexpr T& z() requires(N >= 3) { return lanes[2]; }
  constexpr T& w() requires(N >= 4) { return lanes[3]; }
  constexpr const T& x() const { return lanes[0]; }
  constexpr const T& y() const { return lanes[1]; }
  constexpr const T& z() const requires(N >= 3) { return lanes[2]; }
  constexpr const T& w() const requires(N >= 4) { return lanes[3]; }
  // clang-format on

  constexpr bool operator==(const Vec&) const = default;
};

namespace detail {
template <class T>
inline constexpr bool is_vec = false;
template <class T, int N>
inline constexpr bool is_vec<Vec<T, N>> = true;
}  // namespace detail

template <class T>
concept VectorType = detail::is_vec<T>;

}  // namespace phasecl
