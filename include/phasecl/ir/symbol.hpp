#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <phasecl/ir/type.hpp>
#include <phasecl/location.hpp>

namespace phasecl::ir {

enum class Storage : std::uint8_t {
  argument,  // a scalar parameter
  global,    // a buffer parameter
  local,
  group,     // a variable with one value for the group, assigned between phases
  per_item,  // a variable or array for each item, declared between phases and used in them
  item,      // a variable declared inside a phase
};

enum class Mode : std::uint8_t { in, out, inout };

struct Symbol {
  std::string name{};  // the user's text: it may be empty, repeated, or no identifier
  Type type{};         // of one element
  Storage storage = Storage::item;
  Mode mode = Mode::inout;  // `in` also marks a variable that only its declaration sets
  int rank = 0;
  std::vector<std::int64_t> extents{};  // of a local or per-item array
  Location where{};
  int pool = -1;  // local buffers of one pool (0, 1, ...) all start at one address

  bool is_shared() const { return storage == Storage::global || storage == Storage::local; }

  /// Elements in a variable, or in a local or per-item array.
  std::int64_t size() const {
    std::int64_t size = 1;
    for (std::int64_t extent : extents) size *= extent;
    return size;
  }
};

}  // namespace phasecl::ir
