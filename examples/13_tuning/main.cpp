// Lesson 13: letting the device choose a kernel's sizes.
#include <iostream>
#include <phasecl/tune.hpp>

#include "../check.hpp"
using namespace phasecl;

// Each group moves one square tile, `rows` of its rows at a time.
auto tiled_transpose(int side, int rows) {
  return kernel("transpose", in<float, 2>("a"), out<float, 2>("t"), [=](Group& g, auto a, auto t) {
    g.launch(groups(ceil_div(a.extent(1), side), ceil_div(a.extent(0), side)), items(side, rows));
    g.require(t.extent(0) == a.extent(1) && t.extent(1) == a.extent(0));
    auto tile = g.local<float>("tile", side, side + 1);
    auto top = let("top", g.id(1) * side);
    auto left = let("left", g.id(0) * side);
    g.phase([&](Item i) {
      loop(range(i.y, side, rows), [&](auto y) { tile(y, i.x) = a.at_or(top + y, left + i.x, 0); });
    });
    g.phase([&](Item i) {
      loop(range(i.y, side, rows), [&](auto y) {
        when(left + y < t.extent(0) && top + i.x < t.extent(1), [&] {
          t(left + y, top + i.x) = tile(i.x, y);
        });
      });
    });
  });
}

int main() {
  constexpr int height = 1000;
  constexpr int width = 1500;
  std::vector<float> values(height * width);
  std::vector<float> expected(height * width);
  for (int k = 0; k < height * width; ++k) {
    values[k] = expected[k % width * height + k / width] = static_cast<float>(k);
  }

  const cl::CommandQueue queue = default_queue();
  const Buffer<float, 2> a(queue, values, shape(height, width));
  const Buffer<float, 2> t(queue, shape(width, height));
  const auto tuned = tune(queue, combinations({16, 32}, {4, 16}), tiled_transpose, a, t);
  const auto [side, rows] = tuned.best;
  tuned.run(a, t);

  std::cout << "The best tile is " << side << " wide, moved " << rows << " rows at a time.\n";
  check("transpose", t.read(), expected);
}
