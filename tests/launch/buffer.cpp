#include "support.hpp"

using namespace phasecl;

TEST_CASE("a new buffer is zeroed, even in memory that was used before") {
  const cl::CommandQueue queue = default_queue();
  for (const int size : {1, 3, 4096, 4099}) {
    Buffer<std::uint8_t>(queue, std::vector<std::uint8_t>(size, 0xff)).read();
    CHECK(Buffer<std::uint8_t>(queue, size).read() == std::vector<std::uint8_t>(size, 0));
  }
}

TEST_CASE("a buffer keeps its data and its shape") {
  const Buffer<int, 2> grid(default_queue(), counting(6), shape(2, 3));
  CHECK(grid.size() == 6);
  CHECK(grid.extent(0) == 2);
  CHECK(grid.extent(1) == 3);
  CHECK_REFUSED(grid.extent(2), "rank 2 has no axis 2");

  grid.write_part(4, Ints{40, 50});
  CHECK(grid.read() == Ints{0, 1, 2, 3, 40, 50});
  Ints part(2);
  grid.read_part(3, part);
  CHECK(part == Ints{3, 40});
  CHECK_REFUSED(grid.read_part(5, part), "2 elements from position 5");
  CHECK_REFUSED(grid.write(counting(5)), "5 elements, but the buffer's shape is 2 x 3");
  CHECK(Buffer<int>(default_queue(), {7}).read() == Ints{7});
}

TEST_CASE("a buffer may be empty") {
  const cl::CommandQueue queue = default_queue();
  CHECK(Buffer<int>(queue, 0).read().empty());
  CHECK(Buffer<int>(queue, Ints{}).empty());
  CHECK(Buffer<int>().read().empty());
  CHECK(Buffer<int, 3>(queue, shape(size_limit, size_limit, 0)).empty());
}

TEST_CASE("a buffer that was moved from still has the memory that its size claims") {
  Buffer<int> first(default_queue(), counting(3));
  const Buffer<int> second = std::move(first);  // NOLINT(performance-move-const-arg)
  CHECK(first.read() == second.read());         // NOLINT(bugprone-use-after-move)
}

TEST_CASE("a shape past the limits is refused") {
  const cl::CommandQueue queue = default_queue();
  CHECK_REFUSED(Buffer<int>(queue, -1), "is -1");
  CHECK_REFUSED(Buffer<int>(queue, SIZE_MAX), "from 0 to 2^40");
  CHECK_REFUSED((Buffer<int, 2>(queue, shape(1LL << 32, 1LL << 32))), "at most 2^40 elements");
  CHECK_REFUSED(Buffer<double>(queue, size_limit), "cannot allocate 8796093022208 bytes");
  CHECK_REFUSED(Buffer<int>(cl::CommandQueue(), 1), "queue is null");
}

TEST_CASE("a buffer wraps the program's own memory") {
  const cl::CommandQueue queue = default_queue();
  Ints data = counting(10);
  const cl::Buffer own(test_context(), CL_MEM_COPY_HOST_PTR, std::size_t{40}, data.data());
  CHECK(Buffer<int>(queue, own).read() == data);
  CHECK(Buffer<int, 2>(queue, own, shape(2, 2)).read() == counting(4));
  CHECK_REFUSED(
      (Buffer<int, 2>(queue, own, shape(3, 4))),
      "3 x 4 elements needs 48 bytes, which is larger than its buffer of 40 bytes");
  CHECK_REFUSED(Buffer<int>(make_queue(test_device()), own), "another context");
}
