#pragma once

#include <cstdint>

// The kinds of statement that the language's templates name.
namespace phasecl::ir {

enum class AtomicOp : std::uint8_t {
  add,
  sub,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_exchange,
  load,
  store,
};

enum class Steps : std::uint8_t {
  range,     // begin, begin + step, ... below end
  doubling,  // begin, 2 begin, ... below end
  halving,   // begin, begin / 2, ... 1
};

/// What the items of one NVIDIA sub-group do together.
enum class PrimitiveOp : std::uint8_t {
  shuffle,       // (32-bit scalar, unsigned lane): the value that lane `lane % 32` gave
  ballot,        // (bool): an unsigned, with a bit for each lane that gave true
  match,         // (unsigned): an unsigned, with a bit for each lane that gave the same value
  tile_product,  // (float4 a, float2 b, float4 c): a float4, as mma.sync.m16n8k8 with tf32
};

/// What a group operation promises the prover.
enum class ContractKind : std::uint8_t {
  prefix_sum,  // (value, sum over the items before this one, sum over all), of one integer type
  broadcast,   // (value, the value of item `from`, Index `from`)
};

}  // namespace phasecl::ir
