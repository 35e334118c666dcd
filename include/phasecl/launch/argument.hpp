#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <phasecl/launch/any_buffer.hpp>
#include <phasecl/launch/program.hpp>

namespace phasecl::launch {

/// Refers to a buffer, or to a scalar's bytes.
struct Argument {
  const AnyBuffer* buffer = nullptr;
  std::span<const std::byte> bytes{};

  std::int64_t index() const {
    std::int64_t value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }
};

using Arguments = std::span<const Argument>;

inline void check_scalar(const Program& program, const Parameter& parameter,
                         const Argument& argument) {
  if (argument.bytes.size() != parameter.size) {
    refuse(program.name, ": '", parameter.name, "' takes a value of ", parameter.size, " bytes");
  }
  if (parameter.is_index && (argument.index() < 0 || argument.index() > size_limit)) {
    refuse(program.name, ": '", parameter.name,
           "' is an Index, which must be from 0 to 2^40, but is ", argument.index());
  }
}

inline void check_buffer(const Program& program, const Parameter& parameter,
                         const AnyBuffer* buffer, std::size_t alignment, cl_context context) {
  const auto refuse_because = [&](const auto&... reason) {
    refuse(program.name, ": '", parameter.name, "' ", reason...);
  };
  if (buffer == nullptr || buffer->element_size() != parameter.size ||
      std::cmp_not_equal(buffer->extents().size(), parameter.rank)) {
    refuse(program.name, ": '", parameter.name, "' takes a buffer of rank ", parameter.rank,
           " with elements of ", parameter.size, " bytes");
  }
  if (buffer->home().context() != context && buffer->home().context() != nullptr) {
    refuse_because("is a buffer of another context than the kernel's queue");
  }
  if (parameter.mode != ir::Mode::in && (buffer->flags() & CL_MEM_READ_ONLY) != 0) {
    refuse_because("is written, but its buffer is CL_MEM_READ_ONLY");
  }
  if (parameter.mode != ir::Mode::out && (buffer->flags() & CL_MEM_WRITE_ONLY) != 0) {
    refuse_because("is read, but its buffer is CL_MEM_WRITE_ONLY");
  }
  if (const std::size_t excess = buffer->region().begin & (alignment - 1); excess != 0) {
    refuse_because("must start at a multiple of ", alignment, " bytes, but its memory starts ",
                   excess, " bytes past one");
  }
}

/// Buffers may share memory only if the kernel writes neither.
inline void check_apart(const Program& program, Arguments arguments, std::size_t a, std::size_t b) {
  const Parameter& first = program.parameters[a];
  const Parameter& second = program.parameters[b];
  if (first.rank == 0 || (first.mode == ir::Mode::in && second.mode == ir::Mode::in)) return;
  const Region& x = arguments[a].buffer->region();
  const Region& y = arguments[b].buffer->region();
  if (!x.overlaps(y)) return;
  const std::size_t shared =
      std::min(x.begin + x.bytes, y.begin + y.bytes) - std::max(x.begin, y.begin);
  refuse(program.name, ": the arguments '", first.name, "' and '", second.name, "' overlap in ",
         shared, " bytes, and the kernel writes '",
         (second.mode != ir::Mode::in ? second : first).name, "'");
}

/// Checks what every proof assumes of the arguments.
inline void check_arguments(const Program& program, const Form& form, Arguments arguments,
                            cl_context context) {
  if (arguments.size() != program.parameters.size()) {
    refuse(program.name, " takes ", program.parameters.size(), " arguments, but got ",
           arguments.size());
  }
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const Parameter& parameter = program.parameters[k];
    if (parameter.rank == 0) {
      check_scalar(program, parameter, arguments[k]);
      continue;
    }
    check_buffer(program, parameter, arguments[k].buffer, form.alignments[k], context);
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      check_apart(program, arguments, earlier, k);
    }
  }
}

}  // namespace phasecl::launch
