#pragma once

#include <filesystem>
#include <string>

namespace phasecl::generator {

std::string read_file(const std::filesystem::path& path);

/// The file appears whole or not at all.
void write_file(const std::filesystem::path& path, const std::string& contents);

/// Leaves a file that has these contents alone, so that nothing is rebuilt for it.
void update_file(const std::filesystem::path& path, const std::string& contents);

}  // namespace phasecl::generator
