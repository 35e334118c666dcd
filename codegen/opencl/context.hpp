#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <phasecl/report.hpp>

#include "codegen/opencl/alignment.hpp"
#include "codegen/opencl/code.hpp"
#include "codegen/opencl/names.hpp"
#include "codegen/opencl/preamble.hpp"
#include "codegen/tools/ranges.hpp"
#include "ir/kernel.hpp"

// The printer's state, and its parts: one file each.
namespace phasecl::codegen::opencl {

/// A global buffer, and one of its axes.
using Axis = std::pair<ir::SymbolId, int>;

struct Context {
  Context(const ir::Kernel& kernel, Target target)
      : kernel(kernel),
        target(target),
        alignment(kernel),
        ranges(kernel),
        variables(kernel.symbols.size()) {}

  const ir::Kernel& kernel;
  Target target;
  Names names;
  Preamble preamble{names};
  Alignment alignment;
  Ranges ranges;

  std::vector<std::string> variables;  // how each symbol is spelled, once it is declared
  std::map<Axis, std::string> extents;
  std::map<std::pair<ir::Op, int>, std::string> launch_values;
  std::map<int, std::string> global_ids;  // by dimension
  std::set<ir::SymbolId> changed;
  std::set<ir::SymbolId> changed_by_lane;  // shared buffers whose lanes are written one by one

  const ir::Symbol& symbol_of(const ir::Expr& read) const { return kernel.symbols[read->symbol]; }
};

// expressions.cpp
Code expression(Context& context, const ir::Expr& e);
/// The dimension in which `e` is `Item::global`, if it is.
std::optional<int> global_id_dimension(const ir::Kernel& kernel, const ir::Expr& e);
/// An expression that has just the C type of its node, as an overloaded built-in needs.
Code exact(Context& context, const ir::Expr& e);
/// `place op= value`, or nothing where that would mean something else.
std::string compound_assignment(Context& context, const ir::Assign& assign);

// literals.cpp
Code literal(Context& context, const ir::Node& constant);

// places.cpp
/// The value of a `read`, `read_run`, `lane` or `field`.
Code load(Context& context, const ir::Expr& place);
/// A statement, without its semicolon.
std::string store(Context& context, const ir::Expr& place, const Code& stored);
/// Whether `load` gives something that `+=` may change.
bool is_assignable(const Context& context, const ir::Expr& place);
Code address(Context& context, const ir::Expr& place);
/// `__global `, `__local `, or nothing for private memory.
std::string address_space(const Context& context, ir::SymbolId symbol);
/// A vector type that a CPU may read and write at any of its scalars' addresses.
std::string unaligned_type(Context& context, const ir::Type& vector);

// streaming.cpp
/// Whether a store to this place goes through `store_line`, which needs the buffer's extents.
bool may_stream(const Context& context, const ir::Expr& place);
std::string store_line(Context& context, const ir::Expr& run, const Code& value);
/// What must follow a kernel's last `store_line`.
Code finish_lines(Context& context);

// atomics.cpp
/// An expression that does the atomic and, but for a store, gives the old value.
Code atomic(Context& context, const ir::Atomic& atomic);

// primitives.cpp
Code primitive(Context& context, const ir::Primitive& primitive);
Code subgroup_barrier(Context& context);

// arrays.cpp
/// The declarations of all local buffers, a line each. `scratch` points to the work group's share.
std::vector<std::string> declare_locals(Context& context, const std::string& scratch);
std::size_t scratch_bytes(const ir::Kernel& kernel);
/// Such as `float tile[16][17]`.
std::string array_declarator(Context& context, ir::SymbolId symbol, const std::string& name);

// statements.cpp
std::string statements(Context& context, const ir::Block& block, int depth);

// opening_comment.cpp
std::string opening_comment(const Context& context, const Report& report,
                            const std::vector<std::string>& arguments);
/// Such as `sums.cpp:12`.
std::string place_in_source(Location where);

}  // namespace phasecl::codegen::opencl
