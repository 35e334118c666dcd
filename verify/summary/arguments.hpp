#pragma once

#include "verify/summary/summary.hpp"

// Terms of the arguments alone, which a `require` can speak of.
namespace phasecl::verifier {

/// The term as an Index expression, or null if it depends on more than the arguments.
ir::Expr expression_for(const Summary& summary, Term term);

/// Guesses at terms of the arguments that are at least `term` wherever `guard` holds, tightest
/// first. The caller proves the one that it uses.
Terms ceilings_of(const Summary& summary, Term term, Term guard);

}  // namespace phasecl::verifier
