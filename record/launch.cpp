// Records a kernel's parameters, range and requirements.
#include <fmt/core.h>

#include <algorithm>

#include <phasecl/language/kernel.hpp>

#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "record/recorder.hpp"

namespace phasecl {
namespace detail {
namespace {

using ir::Expr;
using ir::Op;

constexpr std::int64_t group_size_limit = 1 << 20;

/// An expression that the host can work out before a launch.
Expr of_arguments(const Expr& e, const char* user, bool may_count_groups) {
  Recorder& recorder = Recorder::current();
  if (!recorder.at_top_level()) {
    recorder.refuse(
        fmt::format("{} stands at the top level, outside any phase, branch or loop", user));
  }
  return ir::rewrite(e, [&](const Expr& node) {
    const bool is_read = ir::is_read(*node);
    if (is_read && recorder.top_level_lets.contains(node->symbol)) {
      return of_arguments(recorder.top_level_lets[node->symbol], user, may_count_groups);
    }
    if ((is_read && recorder.kernel.symbols[node->symbol].storage != ir::Storage::argument) ||
        node->op == Op::group_id || node->op == Op::on_target ||
        (node->op == Op::group_count && !may_count_groups)) {
      recorder.refuse(fmt::format(
          "{} is worked out before the launch, from sizes and value arguments alone: it can read "
          "no buffer, variable or id",
          user));
    }
    return node;
  });
}

void check_dimension(int dimension, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  if (dimension < 0 || dimension > 2) {
    recorder.refuse(fmt::format("there is no dimension {}: x is 0, y is 1 and z is 2", dimension));
  }
}

bool is_identifier(const std::string& name) {
  const auto is_letter = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  };
  return !name.empty() && is_letter(name[0]) && std::all_of(name.begin(), name.end(), [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9');
  });
}

}  // namespace

Term declare_parameter(const ir::Symbol& symbol) {
  Recorder& recorder = Recorder::current();
  recorder.mark(symbol.where);
  for (const ir::Symbol& other : recorder.kernel.symbols) {
    if (other.name == symbol.name) {
      recorder.refuse(fmt::format("two parameters are named '{}'", symbol.name));
    }
  }
  for (const ir::Leaf& leaf : ir::leaves_of(symbol.type)) {
    if (leaf.scalar == ir::Scalar::boolean) {
      recorder.refuse(fmt::format(
          "'{}' holds a bool, whose size OpenCL leaves open: use std::uint8_t", symbol.name));
    }
  }
  const ir::SymbolId id = recorder.kernel.add(symbol);
  ++recorder.kernel.parameter_count;
  return recorder.add(ir::read(recorder.kernel, id), 0,
                      symbol.rank == 0 ? Recorder::Role::value : Recorder::Role::array);
}

void launch(Terms groups, const std::array<std::int64_t, 3>& items, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.mark(where);
  ir::Kernel& kernel = recorder.kernel;
  if (kernel.groups[0]) recorder.refuse("a kernel has one g.launch");
  std::int64_t size = 1;
  for (int d = 0; d < 3; ++d) {
    kernel.groups[d] = of_arguments(recorder.value_of(groups.begin()[d]), "g.launch", false);
    if (items[d] < 1 || items[d] > group_size_limit / size) {
      recorder.refuse(fmt::format("a group has 1 to {} items", group_size_limit));
    }
    size *= items[d];
    kernel.items[d] = static_cast<int>(items[d]);
  }
}

void require(Term condition, Location where) {
  Recorder& recorder = Recorder::current();
  recorder.kernel.requirements.push_back(
      {of_arguments(recorder.value_of(condition), "g.require", true), where});
}

void set_local_budget(std::size_t bytes) { Recorder::current().kernel.local_budget = bytes; }

int group_size(int dimension, Location where) {
  check_dimension(dimension, where);
  Recorder& recorder = Recorder::current();
  if (!recorder.kernel.groups[0]) {
    recorder.refuse("the group has no size yet: start with g.launch(groups(...), items(...))");
  }
  return recorder.kernel.items[dimension];
}

Term launch_value(Op op, int dimension, Location where) {
  check_dimension(dimension, where);
  Recorder& recorder = Recorder::current();
  return recorder.add(op == Op::item_id ? ir::item_id(recorder.kernel, dimension)
                                        : ir::launch_value(op, dimension));
}

Term flat_item_id() {
  group_size(0, {});
  Recorder& recorder = Recorder::current();
  return recorder.add(ir::flat_item_id(recorder.kernel));
}

Term on_target(int target) {
  return Recorder::current().add(ir::make({.op = Op::on_target, .integer = target}));
}

}  // namespace detail

AnyKernel::AnyKernel(const SourceName& name, const detail::Body& body) : name_(name.text) {
  ir::Kernel kernel;
  kernel.name = name.text;
  kernel.where = name.where;
  detail::Recorder recorder(std::move(kernel));
  try {
    if (!detail::is_identifier(name_)) {
      recorder.refuse(
          "its name names a file and a class: use letters, digits and _, and no digit first");
    }
    body({});
    ir_ = std::make_shared<const ir::Kernel>(recorder.finish());
  } catch (const std::exception& error) {
    misuse_ = recorder.keep_misuse(error.what());
  } catch (...) {
    misuse_ = recorder.keep_misuse("its body threw an exception");
  }
}

const ir::Kernel& AnyKernel::ir() const {
  if (!ir_) throw UsageError(misuse_);
  return *ir_;
}

}  // namespace phasecl
