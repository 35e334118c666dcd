// What a checked launch costs, against bare setArg and enqueue calls on the same built kernel.
#include <launch_kernels.hpp>
#include <stdexcept>

#include "tests/benchmarks/harness/harness.hpp"

namespace {

constexpr int batch = 200;

struct Job {
  const char* name;
  bool waits;
  int offsets;  // with more than one, a size differs from each launch to the next
};

void compare_launches(const bench::Options& options, bench::Tables& tables) {
  const cl::CommandQueue queue = phasecl::default_queue();
  const phasecl::Buffer<int> x(queue, 64), y(queue, 128), bare_y(queue, 128);
  const built::shift run(queue);
  const phasecl::launch::Form& form = run.form();
  cl::Kernel kernel = phasecl::launch::build(phasecl::launch::Queue(queue), form, true);
  const cl::NDRange range(form.work_group_size[0], 1, 1);

  const auto checked = [&](int offset, int add) { run(x, y, offset, add); };
  const auto bare = [&](int offset, int add) {
    kernel.setArg(0, x.memory());
    kernel.setArg(1, cl_long{64});
    kernel.setArg(2, bare_y.memory());
    kernel.setArg(3, cl_long{128});
    kernel.setArg(4, cl_long{offset});
    kernel.setArg(5, add);
    if (form.target == phasecl::Target::cpu) {
      for (cl_uint d = 0; d < 3; ++d) kernel.setArg(6 + d, cl_long{1});
    }
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, range);
  };

  tables.fact("device", phasecl::launch::description_of(queue.getInfo<CL_QUEUE_DEVICE>()));
  tables.start("microseconds a launch", {"job", "bare", "phasecl", "ratio"});
  for (const Job job :
       {Job{"same sizes, enqueued", false, 1}, Job{"same sizes, finished", true, 1},
        Job{"new sizes, enqueued", false, 64}, Job{"new sizes, finished", true, 64}}) {
    if (!options.wants(job.name)) continue;
    const auto contender = [&](const auto& launch) -> bench::Contender {
      const auto run_batch = [&] {
        for (int k = 1; k <= batch; ++k) launch(k % job.offsets, k);
        if (job.waits) queue.finish();
      };
      return {run_batch, [&] { queue.finish(); }};
    };
    const std::vector<double> seconds =
        bench::median_seconds({contender(bare), contender(checked)}, options.seconds);
    if (y.read() != bare_y.read() || y.read()[batch % job.offsets] != batch) {
      throw std::runtime_error("the outputs are wrong");
    }
    tables.row(
        {job.name, seconds[0] * 1e6 / batch, seconds[1] * 1e6 / batch, seconds[1] / seconds[0]});
  }
}

}  // namespace

int main(int argc, char** argv) { return bench::run(argc, argv, "launch", compare_launches); }
