#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <span>
#include <vector>

// The arguments of one launch, with what a host reference expects of each afterwards.
namespace corpus {

using Size = std::int64_t;
using Extents = std::vector<Size>;
using Bytes = std::vector<std::byte>;

struct Operand {
  Bytes bytes;        // before the launch
  Extents extents{};  // none for a scalar
  /// The position of the first wrong number after the launch. Inputs have no check.
  std::function<std::optional<Size>(const Bytes&)> first_error{};
};

using Problem = std::vector<Operand>;

enum class Order { fixed, any };

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
Operand scalar(T value) {
  return {bytes_of(std::vector{value})};
}

template <class T>
Operand input(const std::vector<T>& values, const Extents& extents = {}) {
  return {bytes_of(values), extents.empty() ? Extents{std::ssize(values)} : extents};
}

template <class T>
bool is_close(T got, T expected) {
  if constexpr (std::is_integral_v<T>) return got == expected;
  return std::fabs(double(got) - double(expected)) <= 1e-6 + 1e-3 * std::fabs(double(expected));
}

template <class T>
Operand update(const std::vector<T>& before, std::vector<T> after, const Extents& extents = {},
               Order order = Order::fixed) {
  if (order == Order::any) std::sort(after.begin(), after.end());
  Operand operand = input(before, extents);
  operand.first_error = [after = std::move(after), order](const Bytes& bytes) {
    std::vector<T> got(after.size());
    std::copy(bytes.begin(), bytes.end(), std::as_writable_bytes(std::span(got)).begin());
    if (order == Order::any) std::sort(got.begin(), got.end());
    const auto wrong = std::mismatch(got.begin(), got.end(), after.begin(), is_close<T>).first;
    return wrong == got.end() ? std::nullopt : std::optional<Size>(wrong - got.begin());
  };
  return operand;
}

/// A buffer that starts as zeros.
template <class T>
Operand output(const std::vector<T>& expected, const Extents& extents = {},
               Order order = Order::fixed) {
  return update(std::vector<T>(expected.size()), expected, extents, order);
}

/// Whole numbers from `low` to `high`, so that sums of floats are exact in any order.
template <class T>
std::vector<T> random_values(Size count, int low, int high, unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = T(low + Size(random() % (high - low + 1)));
  return values;
}

constexpr Size tiles(Size count, Size tile) { return (count + tile - 1) / tile; }

/// A nearly square matrix of about `size` elements.
struct Shape {
  explicit Shape(Size size) : rows(Size(std::sqrt(double(size)))), columns(size / rows) {}
  Size size() const { return rows * columns; }
  Extents extents() const { return {rows, columns}; }

  Size rows;
  Size columns;
};

}  // namespace corpus
