// Records arithmetic, and spells out what the IR leaves to the language.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ir/build.hpp"
#include "ir/print.hpp"
#include "ir/walk.hpp"
#include "record/recorder.hpp"

namespace phasecl::detail {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;

Expr lane_at(const Expr& e, int lane) {
  if (!e->type.is_vector()) return e;
  return e->op == Op::compose ? e->operands[lane] : ir::lane(e, ir::index_constant(lane));
}

Expr by_lanes(const ir::Type& type, const std::function<Expr(int)>& make_lane) {
  ir::Node node{.op = Op::compose, .type = type};
  for (int lane = 0; lane < type.lanes; ++lane) node.operands.push_back(make_lane(lane));
  return ir::make(std::move(node));
}

Scalar signed_like(Scalar scalar) {
  const int bits = ir::bits_of(scalar);
  return bits == 8 ? Scalar::i8 : bits == 16 ? Scalar::i16 : bits == 32 ? Scalar::i32 : Scalar::i64;
}

/// -1 in each lane that passes, as OpenCL's vector comparisons give.
Expr lane_mask(const ir::Type& like, const std::function<Expr(int)>& test) {
  const Scalar scalar = signed_like(like.scalar);
  return by_lanes({scalar, like.lanes}, [&](int lane) {
    return ir::select(test(lane), ir::constant(scalar, -1), ir::constant(scalar, 0));
  });
}

bool is_comparison(Op op) { return op >= Op::less && op <= Op::not_equal; }

bool may_exceed_index(const Expr& e) {
  return e->type == ir::Type(Scalar::u64) && ir::constant_value(e).value_or(-1) < 0;
}

/// An Index and a u64, without the overflow that making the u64 an Index could be. Gives null where
/// there is no way around it.
Expr index_with_u64(Op op, const Expr& left, const Expr& right, Location where) {
  const bool index_first = may_exceed_index(right);
  const Expr index = ir::cast(Scalar::index, index_first ? left : right);
  const Expr negative = ir::binary(Op::less, index, ir::index_constant(0));
  const auto in_u64 = [&](const Expr& operand) {
    const Expr wrapped = ir::cast(Scalar::u64, operand);
    return ir::binary(op, index_first ? wrapped : left, index_first ? right : wrapped, where);
  };
  if (is_comparison(op)) {
    const bool holds_if_negative = op == Op::not_equal || (op != Op::equal && index_first);
    return ir::select(negative, ir::boolean_constant(holds_if_negative), in_u64(index));
  }
  if (op == Op::bit_and) return ir::cast(Scalar::index, in_u64(index));
  if (op == Op::min) return ir::select(negative, index, ir::cast(Scalar::index, in_u64(index)));
  if (index_first) return nullptr;
  if (op == Op::remainder) {
    return ir::cast(Scalar::index,
                    in_u64(ir::select(negative, ir::unary(Op::negate, index), index)));
  }
  if (op != Op::shift_right) return nullptr;
  // The Index shift beside it has the fault, if the count is out of range.
  const Expr count_check = ir::binary(op, ir::index_constant(0), index, where);
  return ir::binary(Op::add, ir::cast(Scalar::index, in_u64(index)), count_check);
}

Expr combine(Op op, const ir::Type& type, Expr left, Expr right, Location where) {
  if (ir::is_index(type.scalar) && may_exceed_index(left) != may_exceed_index(right)) {
    if (Expr exact = index_with_u64(op, left, right, where)) return exact;
  }
  left = ir::cast(type, left);
  right = ir::cast(type, right);
  if (type.is_vector() && is_comparison(op)) {
    return lane_mask(type,
                     [&](int k) { return ir::binary(op, lane_at(left, k), lane_at(right, k)); });
  }
  return ir::binary(op, left, right, where);
}

Expr fitted(Scalar to, const Expr& e) {
  if (e->op == Op::select) {
    return ir::select(e->operands[0], fitted(to, e->operands[1]), fitted(to, e->operands[2]));
  }
  if (e->op == Op::cast) return fitted(to, e->operands[0]);
  const bool is_u64 = e->type.scalar == Scalar::u64;
  const long double value = is_u64
                                ? static_cast<long double>(static_cast<std::uint64_t>(e->integer))
                                : static_cast<long double>(e->integer);
  const int bits = to == Scalar::boolean ? 1 : ir::bits_of(to);
  const bool is_signed = to != Scalar::boolean && !ir::is_unsigned(to);
  const long double end = std::ldexp(1.0L, is_signed ? bits - 1 : bits);
  const bool fits = to == Scalar::f32   ? static_cast<float>(value) == value
                    : to == Scalar::f64 ? static_cast<double>(value) == value
                                        : value < end && value >= (is_signed ? -end : 0);
  if (!fits) {
    Recorder::current().refuse(fmt::format("{:.0f} does not fit in {}: write cast<T>(value)", value,
                                           ir::to_string(ir::Type(to))));
  }
  return ir::is_float(to) ? ir::real_constant(to, static_cast<double>(value))
                          : ir::constant(to, e->integer);
}

/// A conversion in which a host integer becomes a constant of the new type, if that holds it.
Expr converted(const ir::Type& type, const Expr& e) {
  const auto value = ir::constant_value(e);
  const bool is_plain = value && *value >= 0 && *value < (1 << 24) && !type.record;
  return ir::cast(type, is_plain && ir::bits_of(type.scalar) >= 32 ? fitted(type.scalar, e) : e);
}

void refuse_lazy_atomic(Term operand) {
  if (operand.unnamed_atomics == 0) return;
  Recorder::current().refuse(
      "an atomic in an arm of select, or right of && or ||, would run whatever the condition: put "
      "it inside when(...)");
}

}  // namespace

Term integer_constant(Scalar type, std::int64_t bits) {
  return Recorder::current().add(ir::constant(type, bits));
}

Term real_constant(Scalar type, double value) {
  return Recorder::current().add(ir::real_constant(type, value));
}

Term snapshot(Term term) {
  Recorder& recorder = Recorder::current();
  if (recorder.role_of(term) != Recorder::Role::variable) return term;
  return recorder.add(recorder.value_of(term), term.unnamed_atomics);
}

Term compose(const ir::Type& type, const std::vector<Term>& parts) {
  Recorder& recorder = Recorder::current();
  ir::Node node{.op = Op::compose, .type = type};
  for (const Term part : parts) node.operands.push_back(recorder.value_of(part));
  return recorder.add(ir::make(std::move(node)), recorder.unnamed_atomics(parts));
}

Term convert(const ir::Type& type, Term operand) {
  Recorder& recorder = Recorder::current();
  return recorder.add(converted(type, recorder.value_of(operand)), operand.unnamed_atomics);
}

Term fit(const ir::Type& type, Term host_integer) {
  Recorder& recorder = Recorder::current();
  const Expr value = fitted(type.scalar, recorder.value_of(host_integer));
  return recorder.add(ir::cast(type, value), host_integer.unnamed_atomics);
}

Term reinterpret(const ir::Type& type, Term operand) {
  Recorder& recorder = Recorder::current();
  const Expr value = recorder.value_of(operand);
  if ((type.lanes == 3) != (value->type.lanes == 3)) {
    recorder.refuse("the fourth lane of a three-lane vector has no value for as<T> to keep");
  }
  return recorder.add(ir::make({.op = Op::reinterpret, .type = type, .operands = {value}}),
                      operand.unnamed_atomics);
}

Term unary(Op op, const ir::Type& type, Term operand) {
  Recorder& recorder = Recorder::current();
  return recorder.add(ir::unary(op, ir::cast(type, recorder.value_of(operand))),
                      operand.unnamed_atomics);
}

Term binary(Op op, const ir::Type& type, Term left, Term right, Location where) {
  Recorder& recorder = Recorder::current();
  if (op == Op::logical_and || op == Op::logical_or) refuse_lazy_atomic(right);
  const auto operand = [&](Term term) {
    const Expr value = recorder.value_of(term);
    return ir::constant_value(value) && !may_exceed_index(value) ? converted(type, value) : value;
  };
  const Expr a = operand(left);
  const Expr b = operand(right);
  return recorder.add(combine(op, type, a, b, where), recorder.unnamed_atomics({left, right}));
}

Term choose(const ir::Type& type, Term condition, Term then, Term otherwise) {
  Recorder& recorder = Recorder::current();
  refuse_lazy_atomic(then);
  refuse_lazy_atomic(otherwise);
  const Expr test = recorder.value_of(condition);
  const Expr a = ir::cast(type, recorder.value_of(then));
  const Expr b = ir::cast(type, recorder.value_of(otherwise));
  if (!test->type.is_vector())
    return recorder.add(ir::select(test, a, b), condition.unnamed_atomics);
  const Scalar sign = signed_like(test->type.scalar);
  const auto choose_lane = [&](int k) {
    const Expr top_bit =
        ir::binary(Op::less, ir::cast(sign, lane_at(test, k)), ir::constant(sign, 0));
    return ir::select(top_bit, lane_at(a, k), lane_at(b, k));
  };
  return recorder.add(by_lanes(type, choose_lane), condition.unnamed_atomics);
}

Term call(ir::Builtin builtin, const ir::Type& result, Terms operands) {
  Recorder& recorder = Recorder::current();
  ir::Node node{.op = Op::call, .type = result, .builtin = builtin};
  for (const Term operand : operands) node.operands.push_back(recorder.value_of(operand));
  const Expr first = node.operands[0];
  if (builtin >= ir::Builtin::native_cos && builtin <= ir::Builtin::native_powr &&
      result.scalar != Scalar::f32) {
    recorder.refuse(fmt::format("{} takes float alone", ir::name_of(builtin)));
  }

  const auto test_lane = [&](int k) {
    return ir::make({.op = Op::call, .operands = {lane_at(first, k)}, .builtin = builtin});
  };
  return recorder.add(is_predicate(builtin) && result.is_vector() ? lane_mask(result, test_lane)
                                                                  : ir::make(std::move(node)),
                      recorder.unnamed_atomics(operands));
}

}  // namespace phasecl::detail
