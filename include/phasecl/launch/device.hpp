#pragma once

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <phasecl/launch/opencl.hpp>
#include <phasecl/target.hpp>

namespace phasecl {
namespace launch {

inline std::string name_of(const cl::Device& device) {
  return text_of(device.getInfo<CL_DEVICE_NAME>());
}

inline cl::Platform platform_of(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>());
}

inline std::string description_of(const cl::Device& device) {
  return join(name_of(device), " (", text_of(platform_of(device).getInfo<CL_PLATFORM_NAME>()), ")");
}

inline bool is_pocl(const cl::Device& device) {
  return text_of(platform_of(device).getInfo<CL_PLATFORM_NAME>()) == "Portable Computing Language";
}

/// A simulator that claims every type counts as a GPU.
inline std::string type_of(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "accelerator";
}

inline bool has_extension(const cl::Device& device, const std::string& extension) {
  const std::string all = " " + text_of(device.getInfo<CL_DEVICE_EXTENSIONS>()) + " ";
  return all.find(" " + extension + " ") != std::string::npos;
}

inline std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

inline bool matches(const std::string& choice, const cl::Device& device, std::size_t number) {
  if (choice == "cpu" || choice == "gpu" || choice == "accelerator") {
    return choice == type_of(device);
  }
  if (choice.find_first_not_of("0123456789") == std::string::npos) return choice == join(number);
  return lower_case(description_of(device)).find(choice) != std::string::npos;
}

}  // namespace launch

/// Every device of every platform.
inline std::vector<cl::Device> all_devices() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    launch::refuse(
        "no OpenCL platform is installed: install your GPU's OpenCL driver, or PoCL for the CPU");
  }
  std::vector<cl_platform_id> platforms(count);
  launch::check(clGetPlatformIDs(count, platforms.data(), nullptr), "list the OpenCL platforms");

  std::vector<cl::Device> devices;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl_device_id> ids(count);
    launch::check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr),
                  "list a platform's devices");
    for (cl_device_id id : ids) devices.emplace_back(id);
  }
  if (devices.empty()) launch::refuse("no installed OpenCL platform has a device");
  return devices;
}

/// `choice` is a position in `all_devices()`; "cpu", "gpu" or "accelerator"; or a part of a
/// device's or a platform's name. An empty one takes the first GPU, or else the first device.
inline cl::Device find_device(const std::string& choice) {
  const std::vector<cl::Device> devices = all_devices();
  const std::string wanted = choice.empty() ? "gpu" : launch::lower_case(choice);
  std::string list;
  for (std::size_t k = 0; k < devices.size(); ++k) {
    if (launch::matches(wanted, devices[k], k)) return devices[k];
    list += launch::join("\n  ", k, ": ", launch::type_of(devices[k]), ", ",
                         launch::description_of(devices[k]));
  }
  if (choice.empty()) return devices.front();
  launch::refuse("no OpenCL device matches '", choice, "'; PHASECL_DEVICE can name one of:", list);
}

/// An in-order queue in a new context.
inline cl::CommandQueue make_queue(const cl::Device& device) {
  cl_int status = CL_SUCCESS;
  const cl::Context context(clCreateContext(nullptr, 1, &device(), nullptr, nullptr, &status));
  launch::check(status, "make a context on ", launch::name_of(device));
// This call's successor is missing from OpenCL 1.2 platforms.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  cl::CommandQueue queue(clCreateCommandQueue(context(), device(), 0, &status));
#pragma GCC diagnostic pop
  launch::check(status, "make a queue on ", launch::name_of(device));
  return queue;
}

/// The program's one shared queue on the device that `PHASECL_DEVICE` names, as for `find_device`.
inline cl::CommandQueue default_queue() {
  static std::mutex mutex;
  // Never destroyed: at exit, a driver may be gone before our destructors run.
  static auto& queues = *new std::map<std::string, cl::CommandQueue>;
  const char* setting = std::getenv("PHASECL_DEVICE");
  const std::string choice = setting != nullptr ? setting : "";
  const std::lock_guard lock(mutex);
  if (!queues.contains(choice)) queues.emplace(choice, make_queue(find_device(choice)));
  return queues.at(choice);
}

/// The form that suits a device.
inline Target target_for(const cl::Device& device) {
  if (launch::type_of(device) == "cpu") return Target::cpu;
  if (!launch::has_extension(device, "cl_nv_device_attribute_query")) return Target::portable;
  cl_uint major = 0;
  device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major);
  return major >= 8 ? Target::nvidia : Target::portable;
}

}  // namespace phasecl
