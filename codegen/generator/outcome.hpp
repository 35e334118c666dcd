#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace phasecl::generator {

struct Place {
  std::string file;
  int line = 0;
  std::string label{};
};

/// One error, for tools.
struct Finding {
  std::string rule;
  std::string message;
  std::vector<Place> places;  // the main one first
};

/// All that the generator has to say about one exported kernel.
struct Outcome {
  std::string kernel;
  Place where;
  std::vector<Finding> findings{};             // none if it is proved
  std::string errors{};                        // the findings, for people
  std::string coloured_errors{};               // and for a terminal
  std::map<std::string, std::string> files{};  // by name
  std::string launcher{};                      // its part of the header
  std::string bundle{};                        // the file that it was loaded from

  bool is_proved() const { return findings.empty(); }
};

/// An outcome that is only an error.
Outcome failure(const std::string& kernel, const Place& where, const std::string& rule,
                const std::string& message);

/// A bundle carries one source file's outcomes from its build step to the step that gathers all.
void save_bundle(const std::filesystem::path& path, const std::vector<Outcome>& outcomes);
std::vector<Outcome> load_bundle(const std::filesystem::path& path);

}  // namespace phasecl::generator
