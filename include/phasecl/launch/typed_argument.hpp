#pragma once

#include <concepts>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include <phasecl/launch/argument.hpp>
#include <phasecl/launch/buffer.hpp>
#include <phasecl/launch/struct_layout.hpp>

// What a call takes for each kind of parameter. Each lives only as long as the call.
namespace phasecl::launch {

template <class T, int Rank>
class BufferOf {
 public:
  template <LaidOutAs<T> Given>
  BufferOf(const Buffer<Given, Rank>& buffer) : buffer_(&buffer) {}

  Argument erased(const Program&, std::size_t) const { return {buffer_}; }

 private:
  const AnyBuffer* buffer_;
};

/// A float or a vector converts as in C++.
template <class T>
class ValueOf {
 public:
  template <std::convertible_to<T> Given = T>
  ValueOf(const Given& value) : value_(static_cast<T>(value)) {}
  ValueOf(const T& value) : value_(value) {}

  Argument erased(const Program&, std::size_t) const {
    return {nullptr, std::as_bytes(std::span(&value_, 1))};
  }

 private:
  T value_;
};

/// Any integer fits in wherever its value does.
template <std::integral T>
class ValueOf<T> {
 public:
  template <class Given>
  requires std::integral<decltype(+std::declval<Given>())> ValueOf(Given value)
      : value_(static_cast<T>(value)) {
    if (std::cmp_not_equal(+value_, +value)) misfit_ = join(+value);
  }

  Argument erased(const Program& program, std::size_t position) const {
    if (!misfit_.empty()) {
      refuse(program.name, ": '", program.parameters[position].name, "' holds ",
             +std::numeric_limits<T>::min(), " to ", +std::numeric_limits<T>::max(),
             ", but is given ", misfit_);
    }
    return {nullptr, std::as_bytes(std::span(&value_, 1))};
  }

 private:
  T value_;
  std::string misfit_;
};

template <class... Members>
class ValueOf<Struct<Members...>> {
 public:
  template <LaidOutAs<Struct<Members...>> Given>
  ValueOf(const Given& value) : bytes_(std::as_bytes(std::span(&value, 1))) {}

  Argument erased(const Program&, std::size_t) const { return {nullptr, bytes_}; }

 private:
  std::span<const std::byte> bytes_;
};

}  // namespace phasecl::launch
