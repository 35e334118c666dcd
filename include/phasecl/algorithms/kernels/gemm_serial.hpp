#pragma once

#include <vector>

#include <phasecl/algorithms/kernels/matrix.hpp>

namespace phasecl::algorithms {

/// One group's block of a product, for a CPU. A panel of `b` stays in the first cache while a few
/// rows of `a` at a time are multiplied with it, their sums in registers.
template <std::floating_point T>
class SerialBlock {
 public:
  SerialBlock(const Group& g, const Product<T>& product, const GemmTuning& tuning)
      : g_(g), p_(product), tuning_(tuning) {}

  void record() const {
    g_.once([&] {
      clear(panel_);
      clear(block_);
      loop(range(0, p_.a.extent(1), tuning_.depth), [&](auto begin) {
        const auto depth = let("depth", min(p_.a.extent(1) - begin, tuning_.depth));
        for_each_element(depth,
                         [&](auto k, auto x) { panel_(k, x) = p_.b(begin + k, p_.left + x); });
        loop(range(0, rows_, tuning_.share.rows),
             [&](auto first) { add_rows(first, begin, depth); });
      });
      for_each_element(rows_,
                       [&](auto y, auto x) { p_.c(p_.top + y, p_.left + x) = block_(y, x); });
    });
  }

 private:
  static constexpr int width = lanes_of<T>;
  using Wide = Vec<T, width>;

  void clear(const Local<T, 2>& array) const {
    loop(range(array.extent(0)), [&](auto y) {
      loop(range(0, array.extent(1), width), [&](auto x) { store(array, y, x, Wide{}); });
    });
  }

  void for_each_element(const Value<Index>& rows, const auto& visit) const {
    loop(range(rows), [&](auto y) { loop(range(columns_), [&](auto x) { visit(y, x); }); });
  }

  /// Rows past the matrix repeat its last one.
  void add_rows(const Value<Index>& first, const Value<Index>& begin,
                const Value<Index>& depth) const {
    const int across = tuning_.share.columns / width;
    const int count = tuning_.share.rows * across;
    for (int s = 0; s < count; ++s)
      sums_[s] = load<width>(block_, first + s / across, s % across * width);
    loop(range(depth), [&](auto k) {
      std::vector<Value<Wide>> right;
      for (int v = 0; v < across; ++v)
        right.push_back(let("right", load<width>(panel_, k, v * width)));
      for (int r = 0; r < tuning_.share.rows; ++r) {
        const auto left = let("left", p_.a(p_.top + min(first + r, rows_ - 1), begin + k));
        for (int v = 0; v < across; ++v) sums_[r * across + v] += left * right[v];
      }
    });
    for (int s = 0; s < count; ++s) store(block_, first + s / across, s % across * width, sums_[s]);
  }

  const Group& g_;
  const Product<T>& p_;
  GemmTuning tuning_;
  Value<Index> rows_ = let("rows", min(p_.c.extent(0) - p_.top, tuning_.group.rows));
  Value<Index> columns_ = let("columns", min(p_.c.extent(1) - p_.left, tuning_.group.columns));
  Local<T, 2> panel_ = g_.local<T>("panel", tuning_.depth, tuning_.group.columns);
  Local<T, 2> block_ = g_.local<T>("block", tuning_.group.rows, tuning_.group.columns);
  PerItemArray<Wide> sums_ =
      g_.per_item_array<Wide>("sums", tuning_.share.rows* tuning_.share.columns / width, 0);
};

template <std::floating_point T>
auto gemm_serial(GemmTuning tuning) {
  return kernel(
      "gemm_serial", in<T, 2>("a"), in<T, 2>("b"), out<T, 2>("c"),
      [&](Group& g, auto a, auto b, auto c) {
        SerialBlock<T>(g, launch_product(g, a, b, c, tuning.group, 1, {}), tuning).record();
      });
}

}  // namespace phasecl::algorithms
