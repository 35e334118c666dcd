#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_set>
#include <vector>

#include "verify/logic/range.hpp"

// Terms over the unbounded integers; a condition is a term whose value is 0 or 1. They are built in
// a normal form and shared, so equal terms are one node, and each knows a range for its value.
namespace phasecl::logic {

enum class Kind : std::uint8_t {
  constant,
  apply,  // an uninterpreted function; with no operands, an unknown
  sum,    // constant + factors . operands, no operand being a sum or a constant
  product,
  quotient,  // (a, b), rounded down; arbitrary unless b >= 1
  residue,   // (a, b), the value in constant .. constant + b - 1 that is a modulo b
  power,     // 2 to the operand, taken as 0 below 0 and as 64 above 64
  bit_and,
  bit_or,
  bit_xor,
  minimum,
  choice,  // (condition, then, otherwise)
  non_negative,
  is_zero,
  negation,
  all,
  any,
};

/// The most factors of one product. A longer one is a product of products.
inline constexpr std::size_t degree_limit = 6;

struct Node;

class Term {
 public:
  Term(Int constant = 0);
  explicit Term(const Node& node) : node_(&node) {}

  const Node* operator->() const { return node_; }
  const Node& operator*() const { return *node_; }
  bool operator==(const Term&) const = default;
  /// By age, which unlike an address is the same on every run.
  std::strong_ordering operator<=>(const Term& other) const;

  std::optional<Int> value() const;
  bool is_true() const { return value() == 1; }
  bool is_false() const { return value() == 0; }
  bool is_unknown() const;
  bool is_condition() const;

 private:
  const Node* node_;
};

using Terms = std::vector<Term>;

struct Node {
  Kind kind = Kind::constant;
  Terms operands{};
  std::vector<Int> factors{};
  Int constant = 0;
  int function = 0;  // of an `apply`; an unknown's twin has the negative of its number
  Range range{};

  // The pool fills these in.
  int serial = 0;
  int depth = 0;
  bool has_products = false;
  bool has_functions = false;      // it holds an `apply` with operands
  std::uint64_t unknown_bits = 0;  // a bit for each unknown below, shared among many
};

/// A coefficient grew past what the terms can hold.
struct TooLarge : std::runtime_error {
  TooLarge() : std::runtime_error("its arithmetic on Index values passes 2^110") {}
};

/// Owns the terms that this thread makes while it lives.
class Pool {
 public:
  Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// The one node like this. A node whose range has one value is that constant.
  static Term intern(Node node);

 private:
  struct Hash {
    std::size_t operator()(const Node* node) const;
  };
  struct Same {
    bool operator()(const Node* a, const Node* b) const;
  };

  Pool* outer_;
  std::deque<Node> nodes_;
  std::unordered_set<const Node*, Hash, Same> index_;
};

Term apply(int function, Range range, Terms operands = {});

/// The same unknown, for the second of two items. A constant is its own twin.
Term twin(Term unknown);

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator-(Term a);
Term operator*(Term a, Term b);
Term quotient(Term a, Term b);
Term residue(Term a, Term b, Int lowest = 0);
Term wrap(Term a, Range type);
Term power(Term exponent);
Term bitwise(Kind kind, Term a, Term b);
Term minimum(Term a, Term b);
Term maximum(Term a, Term b);
Term choice(Term condition, Term then, Term otherwise);

Term at_most(Term a, Term b);
Term below(Term a, Term b);
Term equal(Term a, Term b);
Term within(Term a, Range range);
Term operator!(Term condition);
Term all(const Terms& conditions);
Term any(const Terms& conditions);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
Term implies(Term a, Term b);

/// A term as a sum.
struct Linear {
  Int constant = 0;
  std::vector<std::pair<Term, Int>> parts{};

  Linear() = default;
  explicit Linear(Term term) { add(term, 1); }
  void add(Term term, Int factor);
  Term term() const;
  Int common_factor() const;  // of the parts; 0 if there are none
};

/// Whether the term itself has a constant as large as the ends of the integer types.
inline bool is_about_widths(Term term) { return magnitude(term->constant) >= two_to(24); }

/// Whether it says that its one operand is zero, or is not negative.
inline bool compares_with_zero(Term condition) {
  return condition->kind == Kind::non_negative || condition->kind == Kind::is_zero;
}

Terms factors_of(Term term);
Terms conjuncts_of(Term condition);

/// Each distinct subterm, after its operands. `seen` carries over between calls.
using Seen = std::unordered_set<const Node*>;
void for_each_subterm(Term term, Seen& seen, const std::function<void(Term)>& visit);
Terms unknowns_of(const Terms& terms);
bool mentions(Term term, Term unknown);

/// The range of `term`, narrowed by those conjuncts of `condition` that bound it directly.
Range range_given(Term term, Term condition);

/// Puts values for unknowns. The terms were simplified for the unknowns' ranges, so the result
/// means something only where `in_range()` holds.
class Substitution {
 public:
  Substitution() = default;
  Substitution(Term unknown, Term value) { set(unknown, value); }

  void set(Term unknown, Term value);
  Term operator()(Term term);
  Term in_range() const { return all(limits_); }

 private:
  std::map<Term, Term> done_;
  Terms limits_;
  std::uint64_t unknown_bits_ = 0;
};

/// A term of the same kind with other operands.
Term rebuilt(Term term, const Terms& operands);

}  // namespace phasecl::logic
