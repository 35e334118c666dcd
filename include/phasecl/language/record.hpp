#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <phasecl/ir/expr.hpp>
#include <phasecl/ir/operation.hpp>
#include <phasecl/ir/symbol.hpp>
#include <phasecl/location.hpp>

// The untyped half of the language, compiled in record/. The templates check types and call these,
// which add to the kernel that this thread is recording.
namespace phasecl::detail {

/// Names an expression, a variable or an array of one recording.
struct Term {
  int recording = 0;
  int entry = 0;
  int unnamed_atomics = 0;
};

using Terms = std::initializer_list<Term>;

/// A borrowed callable: far quicker to compile than `std::function`.
class Body {
 public:
  virtual void operator()(Term argument) const = 0;

 protected:
  ~Body() = default;
};

template <class Function>
class BodyOf final : public Body {
 public:
  explicit BodyOf(Function function) : function_(function) {}
  void operator()(Term argument) const override { function_(argument); }

 private:
  Function function_;
};

// Expressions. Each converts its operands to `type`.
Term integer_constant(ir::Scalar type, std::int64_t bits);
Term real_constant(ir::Scalar type, double value);
Term compose(const ir::Type& type, const std::vector<Term>& parts);
Term convert(const ir::Type& type, Term operand);
Term fit(const ir::Type& type, Term host_integer);
Term reinterpret(const ir::Type& type, Term operand);
Term unary(ir::Op op, const ir::Type& type, Term operand);
Term binary(ir::Op op, const ir::Type& type, Term left, Term right, Location where = {});
Term choose(const ir::Type& type, Term condition, Term then, Term otherwise);
Term call(ir::Builtin builtin, const ir::Type& result, Terms operands);
Term snapshot(Term term);

// Places.
Term subscript(Term integer);
Term element(Term array, Terms subscripts, Location where);
Term run(Term array, int length, Terms subscripts, Location where);
Term element_or(Term array, Terms subscripts, Term fallback, Location where);
Term lane(Term vector, Term number, Location where);
Term member(Term record, std::size_t number, Location where);
Term extent(Term array, int axis, Location where);
Term element_count(Term array);

// The launch.
void launch(Terms groups, const std::array<std::int64_t, 3>& items, Location where);
void require(Term condition, Location where);
void set_local_budget(std::size_t bytes);
int group_size(int dimension, Location where);
Term launch_value(ir::Op op, int dimension, Location where);
Term flat_item_id();
Term on_target(int target);

// Declarations.
Term declare_variable(std::string_view name, Term initial, ir::Mode mode, Location where);
Term copy_variable(Term variable, Location where);
Term copy_per_item(Term variable);
Term declare_local(const ir::Symbol& symbol);
Term declare_per_item(const ir::Symbol& symbol, Term initial);
void fill_local(Term array, Term value, Location where);

// Statements.
void assign(Term place, Term value, Location where);
void update(ir::Op op, const ir::Type& type, Term place, Term value, Location where);
Term atomic(ir::AtomicOp op, Term place, Terms operands, Location where);
void phase(const Body& body, Location where);
void branch(Term condition, const Body& then, const Body& otherwise, Location where);
void loop(ir::Steps steps, Term begin, Term end, Term step, const Body& body, Location where);
void loop_while(const Body& test, const Term& condition, const Body& body, Location where);

// Between phases, but over per-item values: `list` sets `operands`.
void primitive(ir::PrimitiveOp op, const Body& list, const std::vector<Term>& operands,
               Location where);
void contract(ir::ContractKind kind, const Body& list, const std::vector<Term>& operands,
              Location where);

/// Tells the recorder which line it is at, for errors in operators, which cannot know theirs.
void mark(Location where);

}  // namespace phasecl::detail
