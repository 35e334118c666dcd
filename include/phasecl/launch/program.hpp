#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <phasecl/ir/expr.hpp>
#include <phasecl/ir/symbol.hpp>
#include <phasecl/target.hpp>

// A generated kernel as plain data: all that a launch needs. `jit` and generated headers fill it.
namespace phasecl::launch {

struct Parameter {
  std::string name;
  int rank = 0;  // 0 for a scalar
  ir::Mode mode = ir::Mode::in;
  std::size_t size = 0;  // of one element, in bytes
  bool is_index = false;
};

/// An expression of the arguments, whose symbols are positions in `Program::parameters`.
struct Formula {
  ir::Expr expr;
  std::string text;
};

struct Requirement {
  Formula condition;
  std::string where;  // such as "sums.cpp:12"
};

/// The kernel for one kind of device.
struct Form {
  Target target = Target::portable;
  std::string entry;
  std::array<Formula, 3> groups;
  std::array<int, 3> work_group_size{1, 1, 1};
  std::array<int, 3> groups_per_work_group{1, 1, 1};
  std::size_t local_bytes = 0;
  std::size_t scratch_bytes = 0;  // for each work group, where arrays are too large for a stack
  std::vector<std::size_t> alignments;  // that the code assumes of each parameter's start
  std::vector<std::string> extensions;
  std::vector<Requirement> requirements;
  std::string source;
};

struct Program {
  std::string name;
  std::vector<Parameter> parameters;
  int group_size = 1;
  std::vector<Form> forms;

  /// The first form stands in for a target that has none of its own.
  const Form& form_for(Target target) const {
    for (const Form& form : forms) {
      if (form.target == target) return form;
    }
    return forms.front();
  }
};

/// A generated header defines this for each of its classes.
template <class GeneratedClass>
Program describe();

/// The build option for 32-bit index arithmetic, which is exact in a small launch.
inline constexpr const char* small_option = "-DPHASECL_SMALL";

}  // namespace phasecl::launch
