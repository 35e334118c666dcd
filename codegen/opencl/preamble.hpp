#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <phasecl/ir/type.hpp>
#include <phasecl/target.hpp>

#include "codegen/opencl/names.hpp"

namespace phasecl::codegen::opencl {

/// What stands before the kernel: extensions, types and helpers, each made when first asked for.
class Preamble {
 public:
  explicit Preamble(Names& names) : names_(names) {}

  std::string type(const ir::Type& type);
  /// As `type`, but a `bool`, whose size OpenCL C leaves open, is a byte.
  std::string stored_type(const ir::Type& type);
  std::string member(const ir::Type& record, std::size_t number);

  /// The name of a definition, in whose text `@` stands for that name.
  std::string define(const std::string& wanted, const std::string& text);
  void enable(const std::string& extension) { extensions_.insert(extension); }

  std::vector<std::string> extensions() const { return {extensions_.begin(), extensions_.end()}; }
  std::string text(Target target) const;

 private:
  struct Struct {
    std::string name;
    std::vector<std::string> members;
  };
  const Struct& declared(const ir::Record& record);

  Names& names_;
  std::set<std::string> extensions_;
  std::map<const ir::Record*, Struct> structs_;
  std::map<std::string, std::string> defined_;
  std::string definitions_;
};

}  // namespace phasecl::codegen::opencl
