#pragma once

#include <tuple>
#include <utility>

#include <phasecl/language/place.hpp>

namespace phasecl {
namespace detail {

template <std::size_t K, class... References>
decltype(auto) take(std::tuple<References...>& list) {
  return std::get<K>(std::move(list));
}

/// Calls `use(subscripts, last)` on a list that ends in something other than a subscript.
template <int Rank, class Use, class... Rest>
auto split_last(const Use& use, const Subscript& first, Rest&&... rest) {
  static_assert(sizeof...(Rest) == Rank,
                "phasecl: give one subscript for each axis of the buffer, and then the value");
  std::tuple<Rest&&...> list(std::forward<Rest>(rest)...);
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return use(Terms{first.term, Subscript(take<K>(list), first.where).term...},
               take<sizeof...(K)>(list));
  }
  (std::make_index_sequence<sizeof...(Rest) - 1>{});
}

template <int Rank, class... More>
constexpr void check_subscripts() {
  static_assert(sizeof...(More) + 1 == Rank,
                "phasecl: give one subscript for each axis of the buffer: b[i], b(y, x) or "
                "b(z, y, x)");
}

}  // namespace detail

/// A handle to a global, local or per-item array. Copies name the same array.
template <DataType T, int Rank, ir::Storage S, ir::Mode M>
class ArrayHandle {
 public:
  using Type = T;
  static constexpr int rank = Rank;

  explicit ArrayHandle(detail::Term term) : term_(term) {}
  ArrayHandle(const ArrayHandle&) = default;
  ~ArrayHandle() = default;

  void operator=(const ArrayHandle&) const {
    static_assert(detail::never<T>,
                  "phasecl: buffer handles cannot be assigned or swapped, as a body is recorded "
                  "once: give one buffer another axis and choose with b(k % 2, i)");
  }

  Ref<T, M> operator[](detail::Subscript subscript) const { return (*this)(subscript); }

  template <Operand... More>
  Ref<T, M> operator()(detail::Subscript first, More&&... more) const {
    detail::check_subscripts<Rank, More...>();
    return Ref<T, M>(detail::element(
        term_, {first.term, detail::Subscript(std::forward<More>(more), first.where).term...},
        first.where));
  }

  /// `at_or(subscripts..., fallback)`: the element, or `fallback` out of bounds.
  template <Operand... Rest>
  Value<T> at_or(detail::Subscript first, Rest&&... rest) const {
    static_assert(M != ir::Mode::out, "phasecl: an out buffer cannot be read: declare it inout");
    const auto read = [&]<class A>(detail::Terms subscripts, A&& fallback) {
      return detail::element_or(term_, subscripts, detail::term_as<T>(std::forward<A>(fallback)),
                                first.where);
    };
    return Value<T>(detail::split_last<Rank>(read, first, std::forward<Rest>(rest)...));
  }

  Value<Index> size() const { return Value<Index>(detail::element_count(term_)); }

  Value<Index> extent(int axis, Location where = Location::here()) const {
    return Value<Index>(detail::extent(term_, axis, where));
  }

  detail::Term term() const { return term_; }

 private:
  detail::Term term_;
};

template <ElementType T, int Rank = 1>
using In = ArrayHandle<T, Rank, ir::Storage::global, ir::Mode::in>;
template <ElementType T, int Rank = 1>
using Out = ArrayHandle<T, Rank, ir::Storage::global, ir::Mode::out>;
template <ElementType T, int Rank = 1>
using InOut = ArrayHandle<T, Rank, ir::Storage::global, ir::Mode::inout>;
template <ElementType T, int Rank = 1>
using Local = ArrayHandle<T, Rank, ir::Storage::local, ir::Mode::inout>;
template <DataType T, int Rank = 1>
using PerItemArray = ArrayHandle<T, Rank, ir::Storage::per_item, ir::Mode::inout>;

/// `N` consecutive elements of the last axis.
template <int N, NumberType T, int Rank, ir::Storage S, ir::Mode M, Operand... More>
Value<Vec<T, N>> load(const ArrayHandle<T, Rank, S, M>& array, detail::Subscript first,
                      More&&... more) {
  static_assert(M != ir::Mode::out, "phasecl: an out buffer cannot be read: declare it inout");
  detail::check_subscripts<Rank, More...>();
  return Value<Vec<T, N>>(detail::run(
      array.term(), N,
      {first.term, detail::Subscript(std::forward<More>(more), first.where).term...}, first.where));
}

/// `store(array, subscripts..., vector)`: to consecutive elements of the last axis.
template <NumberType T, int Rank, ir::Storage S, ir::Mode M, Operand... Rest>
void store(const ArrayHandle<T, Rank, S, M>& array, detail::Subscript first, Rest&&... rest) {
  static_assert(M != ir::Mode::in, "phasecl: an in buffer cannot be written: declare it inout");
  const auto write = [&]<class A>(detail::Terms subscripts, A&& vector) {
    static_assert(VectorType<detail::TypeOf<A>>,
                  "phasecl: store takes a Vec: assign a single element");
    constexpr int width = detail::width<detail::TypeOf<A>>;
    const detail::Term value = detail::term_as<Vec<T, width>>(std::forward<A>(vector));
    detail::assign(detail::run(array.term(), width, subscripts, first.where), value, first.where);
  };
  detail::split_last<Rank>(write, first, std::forward<Rest>(rest)...);
}

}  // namespace phasecl
