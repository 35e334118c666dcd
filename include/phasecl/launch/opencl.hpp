#pragma once

// The CL_HPP_* settings are the program's. Only those without which opencl.hpp would complain are
// filled in, with the values that it would take itself.
#ifndef CL_HPP_TARGET_OPENCL_VERSION
#ifdef CL_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#else
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
#endif
#if CL_HPP_TARGET_OPENCL_VERSION < 200 && !defined(CL_HPP_MINIMUM_OPENCL_VERSION)
#define CL_HPP_MINIMUM_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#endif

#include <CL/opencl.hpp>
#include <string>

#include <phasecl/launch/message.hpp>

static_assert(CL_HPP_TARGET_OPENCL_VERSION >= 120, "phasecl needs OpenCL 1.2 or later");

// OpenCL-CLHPP's classes own and query every object. Calls that can fail go through the C API,
// which reports an error in one way whether the program has enabled `cl::Error` or not.
namespace phasecl::launch {

inline std::string status_name(cl_int status) {
#define PHASECL_STATUS(name) \
  case name: return #name;
  switch (status) {
    PHASECL_STATUS(CL_DEVICE_NOT_AVAILABLE)
    PHASECL_STATUS(CL_COMPILER_NOT_AVAILABLE)
    PHASECL_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    PHASECL_STATUS(CL_OUT_OF_RESOURCES)
    PHASECL_STATUS(CL_OUT_OF_HOST_MEMORY)
    PHASECL_STATUS(CL_BUILD_PROGRAM_FAILURE)
    PHASECL_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET)
    PHASECL_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    PHASECL_STATUS(CL_INVALID_VALUE)
    PHASECL_STATUS(CL_INVALID_CONTEXT)
    PHASECL_STATUS(CL_INVALID_COMMAND_QUEUE)
    PHASECL_STATUS(CL_INVALID_MEM_OBJECT)
    PHASECL_STATUS(CL_INVALID_KERNEL_NAME)
    PHASECL_STATUS(CL_INVALID_WORK_GROUP_SIZE)
    PHASECL_STATUS(CL_INVALID_EVENT_WAIT_LIST)
    PHASECL_STATUS(CL_INVALID_OPERATION)
    PHASECL_STATUS(CL_INVALID_BUFFER_SIZE)
    PHASECL_STATUS(CL_INVALID_GLOBAL_WORK_SIZE)
    default: return join("OpenCL error ", status);
  }
#undef PHASECL_STATUS
}

/// `action` completes "cannot ...".
void check(cl_int status, const Printable auto&... action) {
  if (status != CL_SUCCESS) refuse("cannot ", action..., ": ", status_name(status));
}

/// A text that OpenCL gave, without the terminators that some drivers count in.
std::string text_of(const auto& info) { return info.c_str(); }

}  // namespace phasecl::launch
