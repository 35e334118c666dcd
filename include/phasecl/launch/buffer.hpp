#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include <phasecl/element.hpp>
#include <phasecl/launch/any_buffer.hpp>

namespace phasecl {

/// Asks for a new buffer that is not zeroed.
inline constexpr struct Uninitialized {
} uninitialized;

/// Device memory with an element type and extents, row-major. Copies refer to the same memory.
template <ElementType T, int Rank = 1>
class Buffer : public AnyBuffer {
  static_assert(!std::same_as<T, bool>, "phasecl: a Buffer holds no bool: use std::uint8_t");

 public:
  using value_type = T;

  /// Empty.
  Buffer() : AnyBuffer(sizeof(T), std::array<std::int64_t, Rank>{}) {}

  Buffer(const cl::CommandQueue& queue, Uninitialized, const BufferShape<Rank>& shape)
      : AnyBuffer(queue, sizeof(T), shape.extents) {}

  /// Zeroed.
  Buffer(const cl::CommandQueue& queue, const BufferShape<Rank>& shape)
      : Buffer(queue, uninitialized, shape) {
    zero();
  }

  Buffer(const cl::CommandQueue& queue, std::span<const T> data, const BufferShape<Rank>& shape)
      : Buffer(queue, uninitialized, shape) {
    write(data);
  }

  Buffer(const cl::CommandQueue& queue, std::span<const T> data) requires(Rank == 1)
      : Buffer(queue, data, data.size()) {}

  Buffer(const cl::CommandQueue& queue, std::initializer_list<T> data) requires(Rank == 1)
      : Buffer(queue, std::span(data), data.size()) {}

  /// Wraps the start of the program's own buffer or sub-buffer.
  Buffer(const cl::CommandQueue& queue, const cl::Buffer& memory, const BufferShape<Rank>& shape)
      : AnyBuffer(queue, memory, sizeof(T), shape.extents) {}

  /// Wraps all of it.
  Buffer(const cl::CommandQueue& queue, const cl::Buffer& memory) requires(Rank == 1)
      : Buffer(queue, memory, bytes_in(memory) / sizeof(T)) {}

  /// Waits for all that is in the buffer's queue.
  std::vector<T> read() const {
    std::vector<T> data(size());
    read_part(0, data);
    return data;
  }

  void write(std::span<const T> data) const {
    if (data.size() != size()) {
      launch::refuse("the data has ", data.size(), " elements, but the buffer's shape is ",
                     launch::shape_text(extents()));
    }
    write_part(0, data);
  }

  /// `first` counts elements in row-major order.
  void read_part(std::size_t first, std::span<T> data) const {
    read_bytes(std::as_writable_bytes(data), first);
  }
  void write_part(std::size_t first, std::span<const T> data) const {
    write_bytes(std::as_bytes(data), first);
  }
};

template <ElementType T>
Buffer(const cl::CommandQueue&, const std::vector<T>&) -> Buffer<T>;

template <ElementType T, int Rank>
Buffer(const cl::CommandQueue&, const std::vector<T>&, BufferShape<Rank>) -> Buffer<T, Rank>;

}  // namespace phasecl
