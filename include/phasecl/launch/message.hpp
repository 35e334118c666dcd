#pragma once

#include <concepts>
#include <sstream>
#include <string>

#include <phasecl/error.hpp>

namespace phasecl::launch {

template <class T>
concept Printable = requires(std::ostream& out, const T& value) {
  out << value;
};

std::string join(const Printable auto&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

[[noreturn]] void refuse(const Printable auto&... parts) { throw LaunchError(join(parts...)); }

}  // namespace phasecl::launch
