#include <unistd.h>

#include <fstream>
#include <thread>

#include "support.hpp"

using namespace phasecl;

namespace {

cl::CommandQueue own_queue(cl_command_queue_properties properties = 0) {
  return {test_context(), test_device(), properties};
}

bool is_complete(const cl::Event& event) {
  return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
}

/// Passes numbers back and forth between two buffers of `home`, adding one each time.
void check_relay(const cl::CommandQueue& home, const built::shift& there, const auto& back) {
  const Buffer<int> a(home, counting(50'000)), b(home, 50'000);
  for (int trip = 0; trip < 20; ++trip) {
    there(a, b, 0, 1);
    back(b, a, 0, 1);
  }
  CHECK(a.read() == counting(50'000, 40));
}

std::size_t resident_bytes() {
  std::size_t total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

TEST_CASE("a call gives an event that follows its kernel, and on a profiling queue times it") {
  for (const cl_command_queue_properties properties : {0, CL_QUEUE_PROFILING_ENABLE}) {
    const cl::CommandQueue queue(test_context(), test_device(), properties);
    const Buffer<int> x(queue, counting(3)), y(queue, 3);
    cl::UserEvent gate(test_context());
    const std::vector<cl::Event> gates{gate};
    queue.enqueueBarrierWithWaitList(&gates);
    const cl::Event done = built::shift(queue)(x, y, 0, 5);
    CHECK_FALSE(is_complete(done));
    gate.setStatus(CL_COMPLETE);
    CHECK(done.wait() == CL_SUCCESS);
    CHECK(y.read() == counting(3, 5));
    if (properties != 0) CHECK(done.getInfo<CL_EVENT_COMMAND_TYPE>() == CL_COMMAND_NDRANGE_KERNEL);
  }
}

TEST_CASE("plain calls keep their order on an out-of-order queue") {
  const cl::CommandQueue queue = own_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const built::shift run(queue);
  check_relay(queue, run, run);
}

TEST_CASE("plain calls keep their order across queues") {
  const built::shift run(own_queue());
  check_relay(own_queue(), run, run.on(own_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)));
}

TEST_CASE("a launch waits for the events that it is given, and for no others") {
  const cl::CommandQueue queue = own_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const built::shift run(queue);
  const Buffer<int> x(queue, counting(10)), y(queue, 10), z(queue, 10), apart(queue, 10);
  cl::UserEvent gate(test_context());

  const cl::Event first = run.after({gate})(x, y, 0, 1);
  const cl::Event second = run.after({first})(y, z, 0, 1);
  const cl::Event nothing = run.after({gate})(Buffer<int>(), z, 0, 1);
  run.after({})(x, apart, 0, 7).wait();
  CHECK_FALSE(is_complete(second));
  CHECK_FALSE(is_complete(nothing));

  gate.setStatus(CL_COMPLETE);
  CHECK(z.read() == counting(10, 2));
  CHECK(apart.read() == counting(10, 7));
  CHECK(is_complete(second));
}

TEST_CASE("threads share one launcher") {
  const built::shift run(default_queue());
  std::vector<Ints> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([&, t] {
        const Buffer<int> a(default_queue(), counting(100 + t)), b(default_queue(), 100 + t);
        const built::shift own(own_queue());
        for (int trip = 0; trip < 200; ++trip) {
          run(a, b, 0, t);
          (t % 2 == 0 ? run : own)(b, a, 0, 1);
        }
        results[t] = a.read();
      });
    }
  }
  for (int t = 0; t < 4; ++t) CHECK(results[t] == counting(100 + t, 200 * (t + 1)));
}

TEST_CASE("100000 launches leak nothing") {
  const cl::CommandQueue queue = own_queue();
  const built::shift run(queue);
  const Buffer<int> x(queue, counting(1)), y(queue, 1);
  const auto launch_many = [&](int count) {
    for (int k = 1; k <= count; ++k) {
      run(x, y, 0, k);
      if (k % 100 == 0) queue.finish();
    }
  };
  launch_many(1000);
  const std::size_t before = resident_bytes();
  launch_many(100'000);
  CHECK(y.read().at(0) == 100'000);
#ifdef __SANITIZE_ADDRESS__
  (void)before;  // it holds freed memory back, and reports leaks itself
#else
  CHECK(resident_bytes() < before + 2'000'000);  // the smallest allocation, leaked, is 3.2 MB
#endif
}
