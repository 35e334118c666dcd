#pragma once

#include "record/recorder.hpp"

namespace phasecl::detail {

/// An expression is evaluated where it is used, but means what it did where it was written, as in
/// `auto old = a[i]; a[i] = 0; b[i] = old;`. Where a write comes between, this saves it in time.
void freeze_stale_reads(ir::Kernel& kernel, const Births& births);

}  // namespace phasecl::detail
