#include "verify/proof/writers.hpp"

#include <map>

#include "verify/logic/enumerate.hpp"
#include "verify/logic/polynomials.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr Int tried_writer_limit = 4096;

/// Values for the writer's ids and trips. Any are sound, as the claim is checked with them.
using Guess = std::map<Term, Term>;

bool mentions_any(Term term, const Terms& unknowns) {
  return std::any_of(unknowns.begin(), unknowns.end(),
                     [&](Term unknown) { return mentions(term, unknown); });
}

/// An xor that another undoes is more than z3 can follow.
bool is_swizzled(Term term) {
  const Terms atoms = atoms_of(term);
  return std::any_of(atoms.begin(), atoms.end(),
                     [](Term atom) { return atom->kind == Kind::bit_xor; });
}

bool solve(Term subscript, Term target, const Terms& free, Guess& guess);

/// Undoes `(k + shift) % length` and `k ^ mask`, where the shift or the mask is known by now.
bool solve_digit(Term digit, Term target, const Terms& free, Guess& guess) {
  if (digit.is_unknown()) {
    guess.try_emplace(digit, is_swizzled(target) ? as_linear(target) : target);
    return true;
  }
  Terms open = free;
  std::erase_if(open, [&](Term unknown) { return guess.contains(unknown); });
  Substitution known;
  for (const Term unknown : free) known.set(unknown, guess.contains(unknown) ? guess[unknown] : 0);
  const Terms& operands = digit->operands;
  if (digit->kind == Kind::residue && operands[1].value()) {
    const Term shift = known(operands[0]);
    Linear moving(operands[0]);
    std::erase_if(moving.parts, [&](const auto& part) { return !mentions_any(part.first, open); });
    moving.constant = 0;
    return solve(moving.term(), residue(target - shift, operands[1]), free, guess);
  }
  if (digit->kind != Kind::bit_xor) return false;
  const int mask = mentions_any(operands[0], open) ? 1 : 0;
  return !mentions_any(operands[mask], open) &&
         solve(operands[1 - mask], bitwise(Kind::bit_xor, target, known(operands[mask])), free,
               guess);
}

/// Solves `subscript = target` for the free unknowns, as the digits of a mixed-radix number.
bool solve(Term subscript, Term target, const Terms& free, Guess& guess) {
  std::vector<std::pair<Term, Int>> digits;
  Linear fixed(subscript);
  std::erase_if(fixed.parts, [&](const auto& part) {
    const bool is_free = mentions_any(part.first, free);
    if (is_free) digits.push_back(part);
    return is_free;
  });
  std::erase_if(digits, [&](const auto& digit) {
    if (guess.contains(digit.first)) fixed.add(guess[digit.first], digit.second);
    return guess.contains(digit.first);
  });
  Term rest = target - fixed.term();

  std::stable_sort(digits.begin(), digits.end(), [](const auto& a, const auto& b) {
    return magnitude(a.second) > magnitude(b.second);
  });
  for (const auto& [unknown, weight] : digits) {
    if (weight < 0 && unknown->range.size() > tried_writer_limit) return false;
    if (weight < 0) rest = rest - unknown->range.high * weight;
  }
  for (const auto& [unknown, weight] : digits) {
    Term digit = quotient(rest, magnitude(weight));
    if (unknown != digits.back().first) digit = minimum(digit, unknown->range.high);
    rest = rest - digit * magnitude(weight);
    if (!solve_digit(unknown, weight < 0 ? unknown->range.high - digit : digit, free, guess))
      return false;
  }
  return true;
}

/// For `b(k / width, k % width)`: solves `k` = the cell's row-major number.
bool solve_flattened(const ir::Symbol& array, const Access& write, const Terms& cell,
                     const Terms& free, Guess& guess) {
  const Int row = array.size() / array.extents[0];
  Term number = write.spans[0].start * row;
  for (const auto& [part, factor] : Linear(write.spans[0].start).parts) {
    if (part->kind == Kind::quotient && part->operands[1].value() == row) {
      number = number + (part->operands[0] - part * row) * factor;
    }
  }
  Term target = 0;
  for (int axis = 0; axis < array.rank; ++axis) target = target * array.extents[axis] + cell[axis];
  return solve(number, target, free, guess);
}

}  // namespace

Term surely_happens(const Access& write, std::size_t known_loops) {
  Terms conditions{write.path.branches};
  for (std::size_t k = known_loops; k < write.path.loops.size(); ++k)
    conditions.push_back(write.path.loops[k].surely);
  return all(conditions);
}

Term has_written(const Summary& summary, const Access& write, const Access& read, const Terms& cell,
                 std::size_t same_trips, bool in_earlier_trip) {
  const Term happens = surely_happens(write, same_trips + (in_earlier_trip ? 1 : 0));
  const Term carried = in_earlier_trip ? write.path.loops[same_trips].trip : 0;
  if (in_earlier_trip && carried.value()) return 0;
  // Within one run of a phase, only the reader's own writes are sure to come first.
  const bool is_own =
      write.step == read.step &&
      (!in_earlier_trip || summary.loops.at(write.path.loops[same_trips].loop).in_phase);
  Terms free = is_own ? Terms{} : unknowns_of({summary.flat_item});
  for (std::size_t k = same_trips; k < write.path.loops.size(); ++k) {
    if (!write.path.loops[k].trip.value()) free.push_back(write.path.loops[k].trip);
  }

  Terms cases;
  const auto try_with = [&](Guess guess, Guess fallback) {
    guess.merge(fallback);
    Substitution writer;
    for (const Term unknown : free)
      writer.set(unknown, guess.contains(unknown) ? guess[unknown] : 0);
    Terms claim{writer.in_range(), writer(happens),
                in_earlier_trip ? below(writer(carried), carried) : 1};
    for (std::size_t axis = 0; axis < cell.size(); ++axis) {
      Term offset = cell[axis] - writer(write.spans[axis].start);
      if (is_swizzled(offset)) offset = as_linear(offset);
      claim.push_back(within(offset, {0, write.spans[axis].length - 1}));
    }
    cases.push_back(all(claim));
  };

  Guess like_reader;
  Guess last_passing;
  const Passing passing = is_own ? Passing{} : items_passing(summary, happens);
  for (int d = 0; d < 3; ++d) {
    like_reader[summary.item[d]] = summary.item[d];
    last_passing[summary.item[d]] = passing.item[d];
  }
  for (std::size_t k = same_trips; k < std::min(write.path.loops.size(), read.path.loops.size());
       ++k) {
    like_reader[write.path.loops[k].trip] = read.path.loops[k].trip;
  }
  if (in_earlier_trip) like_reader[carried] = last_passing[carried] = carried - 1;

  Guess solved;
  bool is_solved = true;
  std::multimap<std::size_t, std::size_t> simplest_first;
  for (std::size_t axis = 0; axis < cell.size(); ++axis) {
    simplest_first.emplace(unknowns_of({write.spans[axis].start}).size(), axis);
  }
  for (const auto& [unknowns, axis] : simplest_first) {
    // A subscript such as `k % 2` is met by taking the trip before.
    const Term start = write.spans[axis].start;
    const bool only_by_trip =
        in_earlier_trip && unknowns_of({start}) == Terms{carried} && !are_linear({start});
    is_solved = (only_by_trip || solve(start, cell[axis], free, solved)) && is_solved;
  }
  if (Guess whole; !is_solved && solve_flattened(summary.kernel.symbols[write.symbol], write, cell,
                                                 free, whole)) {
    try_with(whole, like_reader);
  }
  for (const Guess& fallback : {like_reader, last_passing, Guess{}}) try_with(solved, fallback);
  if (is_solved) return any(cases);

  try_with({}, like_reader);
  Terms tried = free;
  std::erase(tried, carried);
  if (combinations(tried) > tried_writer_limit) return any(cases);
  enumerate(tried, {happens}, [&](auto values, auto may_happen) {
    Guess guess;
    for (std::size_t k = 0; k < tried.size(); ++k) guess[tried[k]] = values[k];
    if (may_happen[0] != 0) try_with(guess, like_reader);
    return true;
  });
  return any(cases);
}

}  // namespace phasecl::verifier
