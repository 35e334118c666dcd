#pragma once

// Group operations: they stand between phases, and work on per-item values.
#include <phasecl/group/broadcast.hpp>
#include <phasecl/group/reduce.hpp>
#include <phasecl/group/scan.hpp>
#include <phasecl/group/subgroup.hpp>
#include <phasecl/group/tile_product.hpp>
