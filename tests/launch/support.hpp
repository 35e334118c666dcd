#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <launch_kernels.hpp>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#define CHECK_REFUSED(call, text) \
  CHECK_THROWS_WITH_AS(call, doctest::Contains(text), phasecl::LaunchError)

using Ints = std::vector<int>;

inline Ints counting(int size, int first = 0) {
  Ints numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

inline cl::Context test_context() { return phasecl::default_queue().getInfo<CL_QUEUE_CONTEXT>(); }
inline cl::Device test_device() { return phasecl::default_queue().getInfo<CL_QUEUE_DEVICE>(); }

inline cl::Buffer sub_buffer(cl::Buffer parent, std::size_t origin, std::size_t bytes) {
  const cl_buffer_region region{origin, bytes};
  return parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

class ScopedSetting {
 public:
  ScopedSetting(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedSetting() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};
