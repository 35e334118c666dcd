#pragma once

#include <map>
#include <tuple>

#include "verify/summary/summary.hpp"

namespace phasecl::verifier {

/// A float is its bits, and an operation on floats an uninterpreted function. Two things more are
/// known: floats have an order, and clamps and guards bound what a cast to an integer gives.
class Floats {
 public:
  explicit Floats(Summary& summary) : summary_(summary) {}
  void reset();

  /// One lane of an operation that takes or gives a float.
  Term operate(const ir::Node& node, const Terms& operands, Term guard);

  /// An operation of which nothing is known but that equal operands give equal results.
  Term opaque(const ir::Node& node, Range range, const Terms& operands);

  /// The bits of a float with this rank in the order.
  static Int bits_at(ir::Scalar type, Int rank);

 private:
  struct Bounds {
    long double low;
    long double high;
    bool may_be_nan;
  };
  struct Origin {
    const ir::Node* node;
    Terms operands;
  };

  Term rank(ir::Scalar type, Term bits);
  Term compare(ir::Op op, ir::Scalar type, Term a, Term b);
  Term to_integer(const ir::Node& node, Term bits, Term guard);
  Bounds bounds(ir::Scalar type, Term bits, Term guard, int depth);
  Bounds bounds(const Origin& origin, Term guard, int depth);

  Summary& summary_;
  std::map<std::tuple<ir::Op, ir::Builtin, ir::Scalar, ir::Scalar, int>, int> functions_;
  std::map<ir::Scalar, int> orders_;
  std::map<Term, Origin> origins_;
};

}  // namespace phasecl::verifier
