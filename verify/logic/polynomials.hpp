#pragma once

#include "verify/logic/term.hpp"

// A term as a polynomial in its atoms: the parts that are neither sums nor products.
namespace phasecl::logic {

int degree_of(Term polynomial);

/// The newest first.
Terms atoms_of(Term polynomial);

/// The polynomial is `atom * cofactor + rest`, with the atom nowhere in the rest.
Term cofactor_of(Term polynomial, Term atom);

/// The part of the highest degree that has the newest atoms, and its coefficient. A constant has
/// none.
std::pair<Term, Int> leading_part(Term polynomial);

/// The greatest number that divides the constant and each coefficient.
Int content_of(Term polynomial);

/// Divided by its content, with a positive first coefficient.
Term primitive_part(Term polynomial);

/// The dividend is `quotient * divisor + rest`, with as little in the rest as long division leaves.
struct Division {
  Term quotient;
  Term rest;
};
Division long_division(Term dividend, Term divisor);

}  // namespace phasecl::logic
