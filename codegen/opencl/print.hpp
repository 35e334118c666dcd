#pragma once

#include <array>
#include <string>
#include <vector>

#include <phasecl/report.hpp>
#include <phasecl/target.hpp>

#include "ir/kernel.hpp"

namespace phasecl::codegen {

/// One form of a kernel, as self-contained OpenCL C 1.2.
///
/// Its arguments are, for each parameter in order, a buffer's pointer followed by one `long` for
/// each extent, or the scalar (`value<Index>` is a `long`). The cpu form then takes the three group
/// counts as `long`s. Built with `-DPHASECL_SMALL`, a barrier form is right for small launches
/// alone.
///
/// In dimension `d`, launch `ceil_div(groups[d], groups_per_work_group[d])` work groups of
/// `work_group_size[d]` work items.
///
/// A cpu form whose arrays are too large for a stack has `scratch_bytes` > 0. It is launched in one
/// dimension, with any number of work groups (one for each compute unit is best), which share out
/// the groups. Its last argument is a buffer with `scratch_bytes` for each of them.
struct OpenClSource {
  std::string text;
  std::string entry;
  std::array<int, 3> work_group_size{1, 1, 1};
  std::array<int, 3> groups_per_work_group{1, 1, 1};
  std::vector<std::string> extensions;  // that the device must have, such as "cl_khr_fp64"
  std::size_t scratch_bytes = 0;
};

/// `kernel` and `report` are what `lower` gave for the same target.
OpenClSource print_opencl(const ir::Kernel& kernel, const Report& report, Target target);

}  // namespace phasecl::codegen
