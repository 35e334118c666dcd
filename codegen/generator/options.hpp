#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include <phasecl/target.hpp>

namespace phasecl::generator {

struct Options {
  bool list = false;
  std::vector<std::string> kernels;  // all, if empty
  std::string dump_after;            // a pass
  Target dump_target = Target::portable;
  unsigned jobs = 1;

  std::filesystem::path output;
  std::string library = "kernels";
  std::string name_space;
  bool html = true;
  std::filesystem::path sarif;
  std::filesystem::path source_root;

  // The steps of `phasecl_add_kernels`.
  std::filesystem::path retract;
  std::filesystem::path bundle;
  std::vector<std::filesystem::path> gather;
};

/// The options, or the status to exit with after help or an error was printed.
std::variant<Options, int> parse_options(int argc, const char* const* argv);

}  // namespace phasecl::generator
