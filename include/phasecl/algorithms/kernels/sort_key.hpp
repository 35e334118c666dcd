#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <phasecl/phasecl.hpp>

// Maps keys to unsigned integers in the same order, whose bytes are the digits of a radix sort.
namespace phasecl::algorithms {

template <class K>
concept SortKey = NumberType<K> &&(sizeof(K) == 4 || sizeof(K) == 8);

inline constexpr int digit_bits = 8;
inline constexpr int digit_values = 1 << digit_bits;

template <SortKey K>
struct KeyOrder {
  using Bits = std::conditional_t<sizeof(K) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int top = sizeof(K) * 8 - 1;
  static constexpr int digits = (top + 1) / digit_bits;
  static constexpr Bits sign = Bits{1} << top;

  static Value<Bits> rank(const Value<K>& key) {
    const auto bits = as<Bits>(key);
    if constexpr (std::floating_point<K>) {
      // The NaNs with a sign bit would come first: the subtraction wraps them around to the end.
      const auto flipped = as<Bits>(as<std::make_signed_t<Bits>>(key) >> top) | sign;
      return (bits ^ flipped) - signed_nans();
    }
    return std::is_signed_v<K> ? bits ^ sign : bits;
  }

  static Value<unsigned> digit(const Value<K>& key, const Value<unsigned>& shift) {
    // To the prover a rotation is just some number, where a shift would be a hard division.
    return cast<unsigned>(rotate(rank(key), cast<Bits>(0U - shift))) & (digit_values - 1U);
  }

  /// `digit`, spelled so that a compiler works it out anew. It would otherwise keep each key's
  /// digit in a register from the first use, and fewer groups would fit on a compute unit.
  static Value<unsigned> digit_again(const Value<K>& key, const Value<unsigned>& shift) {
    constexpr unsigned rest = top + 1 - digit_bits;
    return cast<unsigned>(rotate(rank(key), cast<Bits>(rest - shift)) >> rest);
  }

  /// The key of the highest rank.
  static Value<K> last() {
    if constexpr (std::floating_point<K>) return as<K>(Value<Bits>(~(signed_nans() - 1)));
    return std::numeric_limits<K>::max();
  }

 private:
  static constexpr Bits signed_nans() {
    return (Bits{1} << (std::numeric_limits<K>::digits - 1)) - 1;
  }
};

}  // namespace phasecl::algorithms
