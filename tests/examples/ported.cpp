// The porting guide's kernel, against the OpenCL C that it was ported from.
#include <doctest/doctest.h>

#include <fstream>
#include <phasecl/jit.hpp>
#include <sstream>

using namespace phasecl;

const auto smooth = kernel("smooth", in<float>("x"), out<float>("y"), [](Group& g, auto x, auto y) {
  g.launch(groups(ceil_div(x.size(), 64)), items(64));
  g.require(y.size() >= x.size());
  auto tile = g.local<float>("tile", 66);
  auto centre = g.per_item<float>("centre", 0);

  g.phase([&](Item i) {
    auto k = i.global();
    centre = x.at_or(k, 0);
    tile[i + 1] = centre;
    when(i == 0, [&] { tile[0] = x.at_or(k - 1, 0); });
    when(i == 63, [&] { tile[65] = x.at_or(k + 1, 0); });
  });
  g.phase([&](Item i) {
    auto k = i.global();
    when(k < x.size(), [&] { y[k] = (tile[i] + tile[i + 2]) * 0.25f + centre * 0.5f; });
  });
});

TEST_CASE("the ported kernel computes what the original does") {
  std::vector<float> numbers(150);
  for (int k = 0; k < 150; ++k) numbers[k] = static_cast<float>(k * k % 31);
  cl::CommandQueue queue = default_queue();
  const Buffer<float> x(queue, numbers), y(queue, 150), original_y(queue, 150);
  jit(smooth, queue)(x, y);

  std::ostringstream source;
  source << std::ifstream(ORIGINAL_KERNEL).rdbuf();
  const cl::Program original(queue.getInfo<CL_QUEUE_CONTEXT>(), source.str());
  REQUIRE(original.build("-cl-std=CL1.2") == CL_SUCCESS);
  cl::KernelFunctor<cl::Buffer, cl::Buffer, int>(original, "smooth")(
      cl::EnqueueArgs(queue, cl::NDRange(192), cl::NDRange(64)), x.memory(), original_y.memory(),
      150);
  CHECK(y.read() == original_y.read());
}
