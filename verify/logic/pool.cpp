// Shares nodes, and walks and rebuilds terms.
#include <utility>

#include "verify/logic/term.hpp"

namespace phasecl::logic {
namespace {

thread_local Pool* current_pool = nullptr;

}  // namespace

Term::Term(Int constant)
    : Term(Pool::intern({.constant = constant, .range = {constant, constant}})) {}

std::strong_ordering Term::operator<=>(const Term& other) const {
  return node_->serial <=> other.node_->serial;
}

std::optional<Int> Term::value() const {
  return node_->kind == Kind::constant ? std::optional(node_->constant) : std::nullopt;
}

bool Term::is_unknown() const { return node_->kind == Kind::apply && node_->operands.empty(); }
bool Term::is_condition() const { return node_->kind >= Kind::non_negative; }

Pool::Pool() : outer_(std::exchange(current_pool, this)) {}
Pool::~Pool() { current_pool = outer_; }

std::size_t Pool::Hash::operator()(const Node* node) const {
  auto hash = static_cast<std::size_t>(node->kind);
  const auto mix = [&](Int part) {
    hash = (hash ^ static_cast<std::size_t>(part ^ (part >> 64))) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29U;
  };
  mix(node->constant);
  mix(node->function);
  for (const Term operand : node->operands) mix(operand->serial);
  for (const Int factor : node->factors) mix(factor);
  return hash;
}

bool Pool::Same::operator()(const Node* a, const Node* b) const {
  return a->kind == b->kind && a->constant == b->constant && a->function == b->function &&
         a->operands == b->operands && a->factors == b->factors && a->range == b->range;
}

Term Pool::intern(Node node) {
  if (node.kind != Kind::constant && node.range.low == node.range.high) return node.range.low;
  Pool& pool = *current_pool;
  if (const auto known = pool.index_.find(&node); known != pool.index_.end()) return Term(**known);
  node.serial = static_cast<int>(pool.nodes_.size());
  for (const Term operand : node.operands) {
    node.depth = std::max(node.depth, operand->depth + 1);
    node.unknown_bits |= operand->unknown_bits;
    node.has_products = node.has_products || operand->has_products || node.kind == Kind::product;
    node.has_functions = node.has_functions || operand->has_functions || node.kind == Kind::apply;
  }
  if (node.kind == Kind::apply && node.operands.empty()) {
    node.unknown_bits = std::uint64_t{1} << (static_cast<unsigned>(node.function) % 64);
  }
  const Node& kept = pool.nodes_.emplace_back(std::move(node));
  pool.index_.insert(&kept);
  return Term(kept);
}

Term apply(int function, Range range, Terms operands) {
  return Pool::intern(
      {.kind = Kind::apply, .operands = std::move(operands), .function = function, .range = range});
}

Term twin(Term unknown) {
  return unknown.value() ? unknown : apply(-unknown->function, unknown->range);
}

void for_each_subterm(Term term, Seen& seen, const std::function<void(Term)>& visit) {
  if (!seen.insert(&*term).second) return;
  for (const Term operand : term->operands) for_each_subterm(operand, seen, visit);
  visit(term);
}

Terms unknowns_of(const Terms& terms) {
  Terms unknowns;
  Seen seen;
  for (const Term term : terms) {
    for_each_subterm(term, seen, [&](Term part) {
      if (part.is_unknown()) unknowns.push_back(part);
    });
  }
  std::sort(unknowns.begin(), unknowns.end());
  return unknowns;
}

bool mentions(Term term, Term unknown) {
  if ((term->unknown_bits & unknown->unknown_bits) == 0) return false;
  const Terms unknowns = unknowns_of({term});
  return std::binary_search(unknowns.begin(), unknowns.end(), unknown);
}

Term rebuilt(Term term, const Terms& operands) {
  if (operands == term->operands) return term;
  switch (term->kind) {
    case Kind::sum: {
      Linear sum(term->constant);
      for (std::size_t k = 0; k < operands.size(); ++k) sum.add(operands[k], term->factors[k]);
      return sum.term();
    }
    case Kind::product: {
      Term product = 1;
      for (const Term operand : operands) product = product * operand;
      return product;
    }
    case Kind::quotient: return quotient(operands[0], operands[1]);
    case Kind::residue: return residue(operands[0], operands[1], term->constant);
    case Kind::power: return power(operands[0]);
    case Kind::bit_and:
    case Kind::bit_or:
    case Kind::bit_xor: return bitwise(term->kind, operands[0], operands[1]);
    case Kind::minimum: return minimum(operands[0], operands[1]);
    case Kind::choice: return choice(operands[0], operands[1], operands[2]);
    case Kind::non_negative: return at_most(0, operands[0]);
    case Kind::is_zero: return equal(operands[0], 0);
    case Kind::negation: return !operands[0];
    case Kind::all: return all(operands);
    case Kind::any: return any(operands);
    default: return apply(term->function, term->range, operands);
  }
}

void Substitution::set(Term unknown, Term value) {
  limits_.push_back(within(value, unknown->range));
  if (unknown.value() || unknown == value) return;
  done_.insert_or_assign(unknown, value);
  unknown_bits_ |= unknown->unknown_bits;
}

Term Substitution::operator()(Term term) {
  if ((term->unknown_bits & unknown_bits_) == 0) return term;
  if (const auto known = done_.find(term); known != done_.end()) return known->second;
  Terms operands = term->operands;
  for (Term& operand : operands) operand = (*this)(operand);
  return done_.emplace(term, rebuilt(term, operands)).first->second;
}

}  // namespace phasecl::logic
