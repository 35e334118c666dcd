#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <phasecl/launch/cache.hpp>
#include <phasecl/launch/device.hpp>
#include <phasecl/launch/program.hpp>
#include <phasecl/launch/queue.hpp>

// From a form's source to a kernel on one device.
namespace phasecl::launch {

/// Every form keeps to the device's limits, so that a kernel fits a device or not whatever its
/// form.
inline void check_fit(const Program& program, const Form& form, const cl::Device& device) {
  const auto refuse_because = [&](const auto&... reason) {
    refuse(program.name, " cannot run on ", name_of(device), ": ", reason...);
  };
  const std::size_t items = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
  if (std::cmp_greater(program.group_size, items)) {
    refuse_because("its group size is ", program.group_size, " items, and the device's limit is ",
                   items);
  }
  const auto limits = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  for (std::size_t d = 0; d < form.work_group_size.size(); ++d) {
    if (std::cmp_less_equal(form.work_group_size[d], limits[d])) continue;
    refuse_because("its group size in dimension ", d, " is ", form.work_group_size[d],
                   " items, and the device's limit is ", limits[d]);
  }
  const cl_ulong local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (form.local_bytes > local_bytes) {
    refuse_because("it needs ", form.local_bytes, " bytes of local memory, and the device has ",
                   local_bytes);
  }
  for (const std::string& extension : form.extensions) {
    if (!has_extension(device, extension)) refuse_because("it needs the extension ", extension);
  }
}

inline std::optional<cl::Program> from_binary(const Queue& queue, const std::string& binary,
                                              const std::string& options) {
  const cl::Device device = queue.device();
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status = CL_SUCCESS;
  cl::Program built(
      clCreateProgramWithBinary(queue.context(), 1, &device(), &size, &bytes, nullptr, &status));
  if (status != CL_SUCCESS) return std::nullopt;
  status = clBuildProgram(built(), 1, &device(), options.c_str(), nullptr, nullptr);
  return status == CL_SUCCESS ? std::optional(built) : std::nullopt;
}

inline cl::Program from_source(const Queue& queue, const Form& form, const std::string& options) {
  const cl::Device device = queue.device();
  const char* source = form.source.c_str();
  cl_int status = CL_SUCCESS;
  cl::Program built(clCreateProgramWithSource(queue.context(), 1, &source, nullptr, &status));
  check(status, "make a program of ", form.entry);
  status = clBuildProgram(built(), 1, &device(), options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    refuse("the driver of ", name_of(device), " cannot build ", form.entry, " (",
           status_name(status), "); its log:\n",
           text_of(built.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  }
  return built;
}

/// Empty if the driver gives none. The program was built for one of its context's devices.
inline std::string binary_of(const cl::Program& built) {
  std::vector<std::size_t> sizes(built.getInfo<CL_PROGRAM_NUM_DEVICES>());
  if (clGetProgramInfo(built(), CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof sizes[0],
                       sizes.data(), nullptr) != CL_SUCCESS) {
    return {};
  }
  const auto largest = std::max_element(sizes.begin(), sizes.end());
  std::vector<std::string> binaries;
  std::vector<char*> places;
  binaries.reserve(sizes.size());
  places.reserve(sizes.size());
  for (const std::size_t size : sizes) places.push_back(binaries.emplace_back(size, '\0').data());
  const cl_int status = clGetProgramInfo(built(), CL_PROGRAM_BINARIES,
                                         places.size() * sizeof(char*), places.data(), nullptr);
  return status == CL_SUCCESS ? binaries[largest - sizes.begin()] : std::string();
}

inline std::string cache_key(const cl::Device& device, const Form& form,
                             const std::string& options) {
  return join(description_of(device), '\n',
              text_of(platform_of(device).getInfo<CL_PLATFORM_VERSION>()), '\n',
              text_of(device.getInfo<CL_DEVICE_VERSION>()), '\n',
              text_of(device.getInfo<CL_DRIVER_VERSION>()), '\n', options, '\n', form.source);
}

inline cl::Kernel build(const Queue& queue, const Form& form, bool is_small,
                        bool keeps_binary = true) {
  const std::string options = join("-cl-std=CL1.2 -w ", is_small ? small_option : "");
  const CacheEntry cached(cache_folder(), cache_key(queue.device(), form, options));
  std::optional<cl::Program> built;
  if (const auto binary = cached.load()) built = from_binary(queue, *binary, options);
  if (!built) {
    built = from_source(queue, form, options);
    if (keeps_binary) cached.store([&] { return binary_of(*built); });
  }
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(clCreateKernel((*built)(), form.entry.c_str(), &status));
  check(status, "make the kernel ", form.entry);
  return kernel;
}

}  // namespace phasecl::launch
