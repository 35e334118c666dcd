#pragma once

// Algorithms over whole buffers. Each is written in phasecl, and proved at its first call.
#include <phasecl/algorithms/copy_if.hpp>
#include <phasecl/algorithms/gemm.hpp>
#include <phasecl/algorithms/histogram.hpp>
#include <phasecl/algorithms/reduce.hpp>
#include <phasecl/algorithms/scan.hpp>
#include <phasecl/algorithms/sort.hpp>
#include <phasecl/algorithms/transpose.hpp>
