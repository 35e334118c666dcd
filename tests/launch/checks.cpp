#include "support.hpp"

using namespace phasecl;

TEST_CASE("a failed requirement is named with its values, and nothing runs") {
  const cl::CommandQueue queue = default_queue();
  const Buffer<int> x(queue, counting(100, 1)), y(queue, 102);
  const built::shift run(queue);
  CHECK_REFUSED(run(x, y, 3, 0), "(kernels.cpp:");
  CHECK_REFUSED(run(x, y, 3, 0), "y.size() = 102");
  CHECK_REFUSED(run(x, y, 3, 0), "offset = 3");
  CHECK(y.read() == Ints(102, 0));

  const Buffer<float, 2> a(queue, shape(5, 4));
  CHECK_REFUSED(
      built::dot_rows{queue}(a, a, Buffer<float>(queue, 4)), "g.count() = 5, a.extent(0) = 5");
}

TEST_CASE("a launch is checked again whenever its sizes differ from the last one's") {
  const cl::CommandQueue queue = default_queue();
  const Buffer<int> x(queue, counting(100)), y(queue, 100);
  const built::shift run(queue);
  run(Buffer<int>(queue, 1), y, 0, 0);
  run(x, y, 0, 0);
  CHECK(y.read() == counting(100));
  for (int repeat = 0; repeat < 2; ++repeat) CHECK_REFUSED(run(x, y, 1, 0), "offset = 1");
  run(x, y, 0, 0);
  CHECK_REFUSED(run(x, Buffer<int>(queue, 99), 0, 0), "y.size() = 99");
}

TEST_CASE("an integer argument must fit its parameter") {
  const cl::CommandQueue queue = default_queue();
  const Buffer<int> x(queue, 1), y(queue, 2);
  const built::shift run(queue);
  CHECK_REFUSED(run(x, y, -1, 0), "'offset' is an Index, which must be from 0 to 2^40, but is -1");
  CHECK_REFUSED(run(x, y, size_limit + 1, 0), "from 0 to 2^40");
  CHECK_REFUSED(run(x, y, SIZE_MAX, 0), "18446744073709551615");
  CHECK_REFUSED(run(x, y, 0, 1LL << 32), "'add' holds -2147483648 to 2147483647");
  run(x, y, std::size_t{1}, std::int64_t{-5});
  CHECK(y.read() == Ints{0, -5});
}

TEST_CASE("the range is exact, or the launch is refused") {
  const built::min run(default_queue());  // a * b / c - 1 groups of 64
  CHECK(run(1, 1, 1).wait() == CL_SUCCESS);
  CHECK_REFUSED(run(0, 1, 1), "is -1");
  CHECK_REFUSED(run(1, 1, 0), "c = 0");
  CHECK_REFUSED(run(1LL << 32, 1LL << 32, 1LL << 40), "overflows");
  CHECK_REFUSED(run(1LL << 35, 1, 1), "at most 2^40 items");
}

TEST_CASE("arguments may overlap only if none of them is written") {
  const cl::CommandQueue queue = default_queue();
  const built::shift run(queue);
  const std::size_t unit = test_device().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
  const int count = static_cast<int>(2 * unit / sizeof(int));
  const Buffer<int> whole(queue, counting(2 * count));
  const auto part = [&](std::size_t first) {
    return Buffer<int>(queue, sub_buffer(whole.memory(), first * unit, 2 * unit));
  };

  CHECK_REFUSED(run(whole, whole, 0, 0), "'x' and 'y' overlap");
  CHECK_REFUSED(run(part(2), whole, 0, 0), "overlap");
  CHECK_REFUSED(run(part(0), part(1), 0, 0), ("in " + std::to_string(unit) + " bytes").c_str());
  const Buffer<int> low = part(0), high = part(2);
  run(low, high, 0, 1);
  CHECK(high.read() == counting(count, 1));

  const Buffer<float, 2> a(queue, std::vector<float>{1, 2, 3, 4}, shape(1, 4));
  const Buffer<float> dot(queue, 1);
  built::dot_rows{queue}(a, a, dot);
  CHECK(dot.read().at(0) == 30);
}

TEST_CASE("buffers over the program's own memory must be apart and aligned") {
  const cl::CommandQueue queue = default_queue();
  alignas(128) static int host[256];
  const auto over = [&](int first) {
    return cl::Buffer(test_context(), CL_MEM_USE_HOST_PTR, std::size_t{256}, host + first);
  };
  CHECK_REFUSED(
      built::shift{queue}(Buffer<int>(queue, over(0)), Buffer<int>(queue, over(32)), 0, 0),
      "overlap in 128 bytes");
  const Buffer<float, 2> crooked(queue, over(1), shape(1, 4));
  const Buffer<float> dot(queue, 1);
  CHECK_REFUSED(
      built::dot_rows(queue, {.form = Target::portable})(crooked, crooked, dot),
      "multiple of 16 bytes");
  crooked.write(std::vector<float>{1, 2, 3, 4});
  built::dot_rows(queue, {.form = Target::cpu})(crooked, crooked, dot);
  CHECK(dot.read().at(0) == 30);
}

TEST_CASE("a buffer of another context, or with the wrong access, is refused") {
  const cl::CommandQueue queue = default_queue();
  const built::shift run(queue);
  const Buffer<int> x(queue, 4);
  const auto with = [&](cl_mem_flags flags) {
    return Buffer<int>(queue, cl::Buffer(test_context(), flags, 16));
  };
  CHECK_REFUSED(
      run(x, Buffer<int>(make_queue(test_device()), 4), 0, 0),
      "'y' is a buffer of another context");
  CHECK_REFUSED(run(x, with(CL_MEM_READ_ONLY), 0, 0), "'y' is written");
  CHECK_REFUSED(run(with(CL_MEM_WRITE_ONLY), x, 0, 0), "'x' is read");
  CHECK_REFUSED((void)run.on(make_queue(test_device())), "another context");
}

TEST_CASE("what the device lacks is named") {
  const cl::CommandQueue queue = default_queue();
  launch::Program program = launch::describe<built::shift>();
  program.forms.resize(1);
  launch::Form& form = program.forms[0];
  SUBCASE("an extension") {
    form.extensions = {"cl_khr_fp6"};
    CHECK_REFUSED(AnyLauncher(queue, program), "needs the extension cl_khr_fp6");
  }
  SUBCASE("local memory") {
    form.local_bytes = 1'000'000'000;
    CHECK_REFUSED(AnyLauncher(queue, program), "needs 1000000000 bytes of local memory");
  }
  SUBCASE("items") {
    program.group_size = 1'000'000;
    CHECK_REFUSED(AnyLauncher(queue, program), "group size is 1000000 items");
  }
  SUBCASE("a build failure comes with the driver's log") {
    form.source += "int f(void) { return not_declared; }";
    CHECK_REFUSED(AnyLauncher(queue, program), "not_declared");
  }
}

TEST_CASE("a launch takes 32-bit indices only while every size is small") {
  const launch::Program program = launch::describe<built::min>();
  const auto is_small = [&](std::int64_t a, std::int64_t c) {
    const launch::ValueOf<std::int64_t> values[] = {a, 1, c};
    const launch::Argument arguments[] = {
        values[0].erased(program, 0), values[1].erased(program, 1), values[2].erased(program, 2)};
    return launch::RangeFinder(program, program.forms[0], arguments).find().is_small;
  };
  CHECK(is_small(small_size_limit, small_size_limit));
  CHECK_FALSE(is_small(small_size_limit + 1, small_size_limit));
  CHECK(is_small(small_size_limit / 64 + 1, 1));
  CHECK_FALSE(is_small(small_size_limit / 64 + 2, 1));
}
