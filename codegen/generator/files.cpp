#include "codegen/generator/files.hpp"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace phasecl::generator {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  std::ostringstream contents;
  contents << in.rdbuf();
  return contents.str();
}

void write_file(const std::filesystem::path& path, const std::string& contents) {
  if (path.has_parent_path()) create_directories(path.parent_path());
  const std::filesystem::path draft = path.string() + ".draft";
  std::ofstream out(draft, std::ios::binary);
  out << contents;
  out.close();
  if (!out) {
    const int reason = errno;
    std::error_code ignored;
    remove(draft, ignored);
    throw std::system_error(reason, std::generic_category(), "cannot write " + path.string());
  }
  rename(draft, path);
}

void update_file(const std::filesystem::path& path, const std::string& contents) {
  if (!is_regular_file(path) || read_file(path) != contents) write_file(path, contents);
}

}  // namespace phasecl::generator
