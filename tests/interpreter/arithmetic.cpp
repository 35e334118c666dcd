#include <doctest/doctest.h>

#include <climits>
#include <cmath>

#include <phasecl/ir/evaluate.hpp>

#include "ir/build.hpp"

using namespace phasecl;
using ir::Builtin;
using ir::Op;
using ir::Scalar;

namespace {

std::int64_t result_of(Op op, Scalar type, std::int64_t a, std::int64_t b) {
  const ir::Result result = ir::apply(op, type, {a}, {b});
  CHECK(!result.fault);
  return result.value.integer;
}

std::optional<FaultKind> fault_of(Op op, Scalar type, std::int64_t a, std::int64_t b) {
  return ir::apply(op, type, {a}, {b}).fault;
}

}  // namespace

TEST_CASE("data integers wrap and use the low bits of a shift count") {
  CHECK(result_of(Op::add, Scalar::i32, INT_MAX, 1) == INT_MIN);
  CHECK(result_of(Op::subtract, Scalar::u32, 0, 1) == UINT_MAX);
  CHECK(result_of(Op::multiply, Scalar::u64, -1, -1) == 1);
  CHECK(result_of(Op::multiply, Scalar::u8, 16, 17) == 16);
  CHECK(result_of(Op::negate, Scalar::i32, INT_MIN, 0) == INT_MIN);
  CHECK(result_of(Op::shift_left, Scalar::i32, 3, 33) == 6);
  CHECK(result_of(Op::shift_right, Scalar::i32, -8, 1) == -4);
  CHECK(result_of(Op::shift_right, Scalar::u64, -1, 63) == 1);
  CHECK(result_of(Op::less, Scalar::u64, 1, -1) == 1);
}

TEST_CASE("an Index is exact or faults") {
  CHECK(result_of(Op::shift_left, Scalar::index, -3, 40) == -3 * (1LL << 40));
  CHECK(fault_of(Op::add, Scalar::index, LLONG_MAX, 1) == FaultKind::overflow);
  CHECK(fault_of(Op::multiply, Scalar::index, 1LL << 32, 1LL << 31) == FaultKind::overflow);
  CHECK(fault_of(Op::shift_left, Scalar::index, 1, 63) == FaultKind::overflow);
  CHECK(fault_of(Op::shift_right, Scalar::index, 1, -1) == FaultKind::overflow);
  CHECK(ir::convert(Scalar::index, Scalar::u64, {-1}).fault == FaultKind::overflow);
}

TEST_CASE("division truncates, and ceil_div rounds up") {
  CHECK(result_of(Op::divide, Scalar::index, -7, 2) == -3);
  CHECK(result_of(Op::remainder, Scalar::index, -7, 2) == -1);
  CHECK(result_of(Op::ceil_divide, Scalar::index, -7, 2) == -3);
  CHECK(result_of(Op::ceil_divide, Scalar::index, -7, -2) == 4);
  CHECK(result_of(Op::ceil_divide, Scalar::i32, INT_MAX, 2) == 1 << 30);
  CHECK(fault_of(Op::divide, Scalar::u32, 1, 0) == FaultKind::division);
  CHECK(fault_of(Op::remainder, Scalar::i32, INT_MIN, -1) == FaultKind::division);
}

TEST_CASE("casts from floats saturate, and casts to float round once") {
  CHECK(ir::convert(Scalar::i32, Scalar::f32, {.real = 1e30}).value.integer == INT_MAX);
  CHECK(ir::convert(Scalar::u8, Scalar::f32, {.real = -2.5}).value.integer == 0);
  CHECK(ir::convert(Scalar::i8, Scalar::f32, {.real = -2.5}).value.integer == -2);
  CHECK(ir::convert(Scalar::i64, Scalar::f64, {.real = NAN}).value.integer == 0);
  CHECK(ir::convert(Scalar::f32, Scalar::i64, {(1LL << 60) + (1LL << 36) + 1}).value.real ==
        0x1.000002p60);
}

TEST_CASE("every float keeps its bits") {
  for (const std::uint64_t bits : {0x7f800001U, 0xffc12345U, 0x80000000U, 1U, 0x3f800000U}) {
    CHECK(ir::to_bits(Scalar::f32, ir::from_bits(Scalar::f32, bits)) == bits);
  }
}

TEST_CASE("built-in functions work at the width of their type") {
  CHECK(ir::call(Builtin::clz, Scalar::u8, {1}).integer == 7);
  CHECK(ir::call(Builtin::popcount, Scalar::i16, {-1}).integer == 16);
  CHECK(ir::call(Builtin::rotate, Scalar::u8, {0x81}, {9}).integer == 3);
  CHECK(ir::call(Builtin::mul_hi, Scalar::u64, {-1}, {-1}).integer == -2);
  CHECK(ir::call(Builtin::mul_hi, Scalar::i32, {-1}, {1}).integer == -1);
  CHECK(ir::call(Builtin::mad_sat, Scalar::u64, {-1}, {-1}, {0}).integer == -1);
  CHECK(ir::call(Builtin::hadd, Scalar::i32, {INT_MAX}, {INT_MAX}).integer == INT_MAX);
  CHECK(ir::call(Builtin::nextafter, Scalar::f32, {.real = 1}, {.real = 2}).real == 0x1.000002p0);
  CHECK(ir::call(Builtin::isnormal, Scalar::f32, {.real = 1e-40}).integer == 0);
}

TEST_CASE("an operand that is not chosen cannot fault") {
  const ir::Expr n = ir::make({.op = Op::read, .type = Scalar::index, .symbol = 0});
  const ir::Expr quotient = ir::binary(Op::divide, ir::index_constant(12), n);
  const ir::Expr guarded = ir::select(ir::binary(Op::equal, n, ir::index_constant(0)), n, quotient);
  const auto value_at = [](const ir::Expr& e, std::int64_t argument) {
    return ir::evaluate(e, [&](const ir::Node&, int) { return ir::Number{argument}; });
  };
  CHECK(!value_at(quotient, 0));
  CHECK(value_at(guarded, 0).value().integer == 0);
  CHECK(value_at(guarded, 5).value().integer == 2);
}
