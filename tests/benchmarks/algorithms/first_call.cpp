#include "first_call.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

std::optional<double> in_new_process(const std::function<std::optional<double>()>& time,
                                     const std::filesystem::path& folder) {
  const std::filesystem::path result = folder / "seconds";
  const pid_t child = fork();
  if (child == 0) {
    for (const char* cache : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) {
      setenv(cache, folder.c_str(), 1);
    }
    try {
      if (const auto seconds = time()) std::ofstream(result) << *seconds;
      std::_Exit(0);
    } catch (const std::exception& error) {
      fmt::print(stderr, "error: {}\n", error.what());
      std::_Exit(1);
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("a first call failed");
  }
  double seconds = 0;
  return std::ifstream(result) >> seconds ? std::optional(seconds) : std::nullopt;
}

}  // namespace

std::optional<FirstCall> in_new_processes(const std::function<std::optional<double>()>& time) {
  std::string folder = std::filesystem::temp_directory_path() / "phasecl-first-call-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  const auto cold = in_new_process(time, folder);
  const auto warm = cold ? in_new_process(time, folder) : std::nullopt;
  std::filesystem::remove_all(folder);
  if (!cold || !warm) return std::nullopt;
  return FirstCall{*cold, *warm};
}

}  // namespace bench
