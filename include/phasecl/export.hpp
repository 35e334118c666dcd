#pragma once

#include <vector>

#include <phasecl/language/kernel.hpp>
#include <phasecl/location.hpp>

namespace phasecl {

/// A kernel that was handed to the build step. It is made only when asked for.
struct Export {
  AnyKernel (*make)();
  Location where;
};

inline std::vector<Export>& exports() {
  static std::vector<Export> all;
  return all;
}

}  // namespace phasecl

#define PHASECL_PASTE_(a, b) a##b
#define PHASECL_PASTE(a, b) PHASECL_PASTE_(a, b)

/// Hands a kernel to `phasecl_add_kernels`. Its files and its class take the kernel's name.
#define PHASECL_EXPORT(...)                                                               \
  [[maybe_unused]] static const bool PHASECL_PASTE(phasecl_export_, __COUNTER__) =        \
      (::phasecl::exports().push_back(                                                    \
           {[]() -> ::phasecl::AnyKernel { return __VA_ARGS__; }, {__FILE__, __LINE__}}), \
       true)
