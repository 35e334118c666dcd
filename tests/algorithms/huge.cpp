// These need 20 GB on the device, and run with `test_algorithms --no-skip -ts=huge`.
#include <doctest/doctest.h>

#include <phasecl/algorithms.hpp>

using namespace phasecl;

namespace {

constexpr std::int64_t huge_size = (std::int64_t{1} << 31) + 1009;

/// Element k is `last - k`.
Buffer<unsigned> count_down(const cl::CommandQueue& queue) {
  const Buffer<unsigned> x(queue, uninitialized, huge_size);
  jit(kernel("count_down", out<unsigned>("x"),
             [](Group& g, auto to) {
               g.launch(groups(ceil_div(to.size(), 256)), items(256));
               g.phase([&](Item i) {
                 when(i.global() < to.size(),
                      [&] { to[i.global()] = cast<unsigned>(to.size() - 1 - i.global()); });
               });
             }),
      queue)(x);
  return x;
}

template <class T, int Rank>
T element_at(const Buffer<T, Rank>& buffer, std::size_t position) {
  T element{};
  buffer.read_part(position, std::span(&element, 1));
  return element;
}

}  // namespace

TEST_CASE("the algorithms work past 2^31 elements" * doctest::test_suite("huge") *
          doctest::skip()) {
  const auto queue = default_queue();
  const Buffer<unsigned> x = count_down(queue);
  const auto sum = static_cast<unsigned>(huge_size * (huge_size - 1) / 2);
  CHECK(reduce(queue, x) == sum);
  {
    const Buffer<unsigned> y(queue, uninitialized, huge_size), counts(queue, 256);
    inclusive_scan(queue, x, y);
    CHECK(element_at(y, huge_size - 1) == sum);
    CHECK(copy_if(queue, x, y, [](auto v) { return v >= 5U; }) == huge_size - 5);
    CHECK(element_at(y, huge_size - 6) == 5);

    histogram(queue, Buffer<std::uint8_t>(queue, x.memory(), shape(huge_size)), counts);
    CHECK(reduce(queue, counts) == static_cast<unsigned>(huge_size));

    const std::int64_t half = huge_size / 2;
    const Buffer<unsigned, 2> at(queue, y.memory(), shape(half, 2));
    transpose(queue, Buffer<unsigned, 2>(queue, x.memory(), shape(2, half)), at);
    CHECK(element_at(at, 2 * half - 2) == element_at(x, half - 1));
  }
  sort(queue, x);
  CHECK(reduce(queue, x) == sum);
  for (std::int64_t k = huge_size - 1; k >= 0; k -= 100'000'007) CHECK(element_at(x, k) == k);
}
