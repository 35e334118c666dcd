#pragma once

#include "tests/evidence/random/scope.hpp"

namespace evidence {

template <class Place>
Integer apply_atomic(ir::AtomicOp op, Place place, const Integer& value) {
  switch (op) {
    case ir::AtomicOp::add: return atomic_add(place(), value);
    case ir::AtomicOp::sub: return atomic_sub(place(), value);
    case ir::AtomicOp::min: return atomic_min(place(), value);
    case ir::AtomicOp::max: return atomic_max(place(), value);
    case ir::AtomicOp::bit_and: return atomic_and(place(), value);
    case ir::AtomicOp::bit_or: return atomic_or(place(), value);
    case ir::AtomicOp::bit_xor: return atomic_xor(place(), value);
    case ir::AtomicOp::exchange: return atomic_exchange(place(), value);
    case ir::AtomicOp::compare_exchange: return atomic_compare_exchange(place(), 0, value);
    case ir::AtomicOp::load: return atomic_load(place());
    case ir::AtomicOp::store: break;
  }
  atomic_store(place(), value);
  return value;
}

/// `place` gives the element, the lane or the field that holds a cell.
template <class T = int, class Place>
Tile tile_of(int size, Place place) {
  return {size, [=](const Position& k) -> Integer { return cast<int>(place(k)); },
          [=](const Position& k, const Integer& v) { place(k) = cast<T>(v); }};
}

/// Consecutive ints, from `base` on.
template <class Buffer>
Tile run_tile(int size, const Buffer& buffer, const Position& base) {
  Tile tile = tile_of(size, [=](const Position& k) { return buffer[base + k]; });
  tile.write_pair = [=](const Position& k, const Integer& v) {
    store(buffer, base + 2 * k, vec(v, v + 1));
  };
  tile.atomic = [=](ir::AtomicOp op, const Position& k, const Integer& v) {
    return apply_atomic(
        op, [&] { return buffer[base + k]; }, v);
  };
  return tile;
}

/// The lanes of consecutive `Vec<int, 2>`, from `base` on.
template <class Buffer>
Tile lane_tile(int size, const Buffer& buffer, const Position& base) {
  Tile tile = tile_of(size, [=](const Position& k) { return buffer[base + k / 2].lane(k % 2); });
  tile.write_pair = [=](const Position& k, const Integer& v) { buffer[base + k] = vec(v, v + 1); };
  return tile;
}

}  // namespace evidence
