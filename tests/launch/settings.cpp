// The opposite of each default, set as a program would that includes opencl.hpp first.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#define CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#include <CL/opencl.hpp>

#include "support.hpp"

using namespace phasecl;

TEST_CASE("with OpenCL 1.2 and cl::Error, launches run and errors are still LaunchErrors") {
  const cl::CommandQueue queue = default_queue();
  const Buffer<int> y(queue, 5);
  built::shift{queue}(Buffer<int>(queue, counting(5)), y, 0, 2);
  CHECK(y.read() == counting(5, 2));

  CHECK_REFUSED(Buffer<double>(queue, size_limit), "cannot allocate");
  launch::Program program = launch::describe<built::shift>();
  for (launch::Form& form : program.forms) form.source += "not_declared x;";
  CHECK_REFUSED(AnyLauncher(queue, program), "not_declared");
}
