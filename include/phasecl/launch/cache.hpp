#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include <phasecl/launch/message.hpp>

namespace phasecl::launch {

/// `PHASECL_CACHE_DIR`, or else phasecl/ in the user's cache folder. Empty means no cache.
inline std::filesystem::path cache_folder() {
  if (const char* folder = std::getenv("PHASECL_CACHE_DIR")) return folder;
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/') {
    return std::filesystem::path(folder) / "phasecl";
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    return std::filesystem::path(home) / ".cache" / "phasecl";
  }
  return {};
}

/// A proved program or a driver's binary, on disk. The file holds the whole key and a checksum, so
/// a file that is damaged, or another key's, is only a miss. No failure to read or write is an
/// error.
class CacheEntry {
 public:
  CacheEntry(const std::filesystem::path& folder, std::string key) : key_(std::move(key)) {
    if (!folder.empty()) path_ = folder / (digest(key_) + ".bin");
  }

  std::optional<std::string> load() const {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path_, error)) return std::nullopt;
    std::ostringstream contents;
    contents << std::ifstream(path_, std::ios::binary).rdbuf();
    const std::string file = contents.str();
    const std::size_t header_size = header({}).size();
    if (file.size() <= header_size) return std::nullopt;
    std::string binary = file.substr(header_size);
    if (!file.starts_with(header(binary))) return std::nullopt;
    return binary;
  }

  /// `make_binary` is called only if there is somewhere to keep its result.
  void store(const std::invocable auto& make_binary) const {
    if (path_.empty()) return;
    std::error_code error;
    std::filesystem::create_directories(path_.parent_path(), error);
    // Other processes see the whole file or none of it.
    const std::filesystem::path draft = join(path_.string(), ".", std::random_device()());
    std::ofstream out(draft, std::ios::binary);
    if (!out) return;
    const std::string binary = make_binary();
    out << header(binary) << binary;
    out.close();
    if (out) std::filesystem::rename(draft, path_, error);
    std::filesystem::remove(draft, error);
  }

 private:
  static std::string digest(std::string_view bytes) {
    std::size_t hash = std::hash<std::string_view>()(bytes);
    std::string digits(2 * sizeof hash, '0');
    for (char& digit : digits) {
      digit = "0123456789abcdef"[hash % 16];
      hash /= 16;
    }
    return digits;
  }

  std::string header(std::string_view binary) const { return key_ + '\n' + digest(binary) + '\n'; }

  std::string key_;
  std::filesystem::path path_;
};

}  // namespace phasecl::launch
