#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <phasecl/ir/evaluate.hpp>
#include <phasecl/launch/any_buffer.hpp>

namespace phasecl::tuning {

/// A buffer that the candidates write. It keeps what the buffer held at first.
class Output {
 public:
  Output(std::size_t position, const AnyBuffer& buffer, const ir::Type& type, ir::Mode mode)
      : position_(position),
        buffer_(buffer),
        leaves_(leaves_of(type)),
        is_read_(mode == ir::Mode::inout),
        original_(contents()) {}

  std::size_t position() const { return position_; }  // among the parameters
  bool is_read() const { return is_read_; }
  void restore() const { buffer_.write_bytes(original_); }

  /// Where the buffer now differs from what it held at the first call, such as "[3] is 1, not 2".
  /// Floats may differ by `tolerance` times their own size, or that of a typical one.
  std::optional<std::string> difference_from_first(double tolerance) {
    const Bytes now = contents();
    if (!first_) first_ = now;
    if (now == *first_) return std::nullopt;
    for (const ir::Leaf leaf : leaves_) {
      const double typical = is_float(leaf.scalar) ? mean_size(leaf) : 0;
      for (std::size_t element = 0; element < buffer_.size(); ++element) {
        const ir::Number a = number(now, element, leaf);
        const ir::Number b = number(*first_, element, leaf);
        if (a.integer == b.integer && is_close(a.real, b.real, typical, tolerance)) continue;
        return launch::join("[", element, "] is ", text_of(leaf, a), ", not ", text_of(leaf, b));
      }
    }
    return std::nullopt;
  }

 private:
  using Bytes = std::vector<std::byte>;

  Bytes contents() const {
    Bytes bytes(buffer_.bytes());
    buffer_.read_bytes(bytes);
    return bytes;
  }

  ir::Number number(const Bytes& bytes, std::size_t element, ir::Leaf leaf) const {
    return ir::decode(leaf.scalar, &bytes[element * buffer_.element_size() + leaf.offset]);
  }

  double mean_size(ir::Leaf leaf) const {
    double mean = 0;
    for (std::size_t element = 0; element < buffer_.size(); ++element) {
      const double value = number(*first_, element, leaf).real;
      if (std::isfinite(value)) mean += std::fabs(value) / double(buffer_.size());
    }
    return mean;
  }

  static bool is_close(double a, double b, double typical, double tolerance) {
    if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
    return std::fabs(a - b) <= tolerance * std::max(std::fabs(b), typical);
  }

  static std::string text_of(ir::Leaf leaf, ir::Number n) {
    if (is_float(leaf.scalar)) return launch::join(n.real);
    return is_unsigned(leaf.scalar) ? launch::join(std::uint64_t(n.integer))
                                    : launch::join(n.integer);
  }

  std::size_t position_;
  AnyBuffer buffer_;
  std::vector<ir::Leaf> leaves_;
  bool is_read_;
  Bytes original_;
  std::optional<Bytes> first_;
};

}  // namespace phasecl::tuning
