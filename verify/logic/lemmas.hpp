#pragma once

#include <span>

#include "verify/logic/term.hpp"

// z3 sees only linear arithmetic: a product, a quotient or an operation on bits is to it a name
// with a range. These are the true statements about such names that a proof usually needs.
namespace phasecl::logic {

/// What ties an operation to its operands.
Term definition_of(Term operation);

/// That the xors among `subterms` can be undone, and what their masks by a power of two are.
Terms bit_lemmas(const Terms& subterms);

/// For each comparison of flat subscripts, that it goes by rows first. These are few, and so the
/// first resort.
Terms row_lemmas(const Terms& conditions);

/// That the products among `subterms` grow with their factors.
Terms product_lemmas(const Terms& subterms);

/// The linear ones among `conditions`, times the factors by which their parts are multiplied. These
/// bring in new products, so they are a second resort.
Terms scaled_inequalities(const Terms& conditions, const Terms& subterms);

/// That a product of smaller factors is smaller. These too are a second resort.
Terms product_comparisons(const Terms& conditions);

/// What `operation` is where an operand has the value that it has in `operand_values`.
Term pinned(Term operation, std::span<const Int> operand_values);

/// Whether `pinned` can be called for each value of some operand in turn.
bool has_few_cases(Term operation);

}  // namespace phasecl::logic
