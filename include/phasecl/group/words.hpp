#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <phasecl/phasecl.hpp>

// Takes a value of any type apart into 32-bit words, which is what sub-groups and atomics move.
namespace phasecl::detail {

/// Calls `visit(part)` for each lane or member. `part(whole)` is that part of a value or a place.
template <class T, class Visit>
requires VectorType<T> || StructType<T>
void for_each_part(const Visit& visit) {
  if constexpr (VectorType<T>) {
    for (int k = 0; k < T::width; ++k) {
      visit([k]<class Whole>(Whole&& whole) { return lane_of(std::forward<Whole>(whole), k); });
    }
  } else {
    std::size_t count = 0;
    for_each_member(T{}, [&]<class Member>(const char*, const Member&) {
      visit([k = count++]<class Whole>(Whole&& whole) {
        return Part<Whole, Member>(member(bare_term(std::forward<Whole>(whole)), k, {}));
      });
    });
  }
}

using Word = Value<std::uint32_t>;

/// `value`, with `change` applied to each of its words in order.
template <ElementType T>
Value<T> map_words(const Value<T>& value, const std::function<Word(const Word&)>& change) {
  if constexpr (VectorType<T> || StructType<T>) {
    std::vector<Term> parts;
    for_each_part<T>([&](auto part) { parts.push_back(map_words(part(value), change).term()); });
    return Value<T>(compose(type_of<T>(), parts));
  } else if constexpr (sizeof(T) == 8) {
    return as<T>(map_words(as<Vec<std::uint32_t, 2>>(value), change));
  } else if constexpr (sizeof(T) == 4) {
    return as<T>(change(as<std::uint32_t>(value)));
  } else {
    return cast<T>(change(cast<std::uint32_t>(value)));
  }
}

template <ElementType T>
int word_count() {
  int count = 0;
  for (const ir::Leaf& leaf : ir::leaves_of(type_of<T>())) {
    count += ir::bits_of(leaf.scalar) == 64 ? 2 : 1;
  }
  return count;
}

template <ElementType T>
std::vector<Word> words_of(const Value<T>& value) {
  std::vector<Word> words;
  map_words(value, [&](const Word& word) { return words.emplace_back(word); });
  return words;
}

/// The value whose words are `word(0)`, `word(1)`, ...
template <ElementType T>
Value<T> from_words(const std::function<Word(int)>& word) {
  int count = 0;
  return map_words(Value<T>(T{}), [&](const Word&) { return word(count++); });
}

}  // namespace phasecl::detail
