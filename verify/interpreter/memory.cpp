#include "verify/interpreter/memory.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace phasecl::verifier {

Memory::Memory(const ir::Kernel& kernel, const Launch& launch)
    : launch_(launch), buffers_(kernel.symbols.size()) {
  for (ir::SymbolId id = 0; id < std::ssize(buffers_); ++id) {
    const ir::Symbol& symbol = kernel.symbols[id];
    if (!symbol.is_shared()) continue;
    Buffer& buffer = buffers_[id];
    buffer.leaves = ir::leaves_of(symbol.type);
    buffer.element_bytes = static_cast<std::int64_t>(ir::size_of(symbol.type));
    buffer.home = id;
    buffer.is_global = symbol.storage == ir::Storage::global;
  }
  for (const ir::SymbolId id : ir::changed_in(kernel.body)) buffers_[id].is_written = true;
  if (launch.as_lowered) overlay_pools(kernel);
}

void Memory::overlay_pools(const ir::Kernel& kernel) {
  std::map<int, std::vector<ir::SymbolId>> pools;
  for (ir::SymbolId id = 0; id < std::ssize(buffers_); ++id) {
    if (kernel.symbols[id].pool >= 0) pools[kernel.symbols[id].pool].push_back(id);
  }
  for (const auto& [pool, members] : pools) {
    int bits = 64;
    for (const ir::SymbolId id : members) {
      for (const ir::Leaf leaf : buffers_[id].leaves) bits = std::min(bits, bits_of(leaf.scalar));
    }
    for (const ir::SymbolId id : members) {
      buffers_[id].home = members.front();
      buffers_[id].slot_bytes = bits / 8;
    }
  }
}

void Memory::start_phase() {
  ++local_.phase;
  ++global_.phase;
  if (!launch_.as_lowered) pass({.local = true, .global = true});
}

void Memory::pass(const ir::Barrier& barrier) {
  for (Moment* moment : {barrier.local ? &local_ : nullptr, barrier.global ? &global_ : nullptr}) {
    if (moment == nullptr) continue;
    ++moment->subgroup_barrier;
    if (!barrier.subgroup_only) ++moment->barrier;
  }
}

void Memory::declare(ir::SymbolId symbol) { buffers_[symbol].life = ++lives_; }

Memory::Span Memory::slots_of(const Cell& cell) const {
  const Buffer& buffer = buffers_[cell.symbol];
  if (buffer.slot_bytes == 0) {
    const std::int64_t slot = cell.element * std::ssize(buffer.leaves) + cell.leaf;
    return {slot, slot + 1};
  }
  const ir::Leaf leaf = buffer.leaves[cell.leaf];
  const std::int64_t byte = cell.element * buffer.element_bytes + std::int64_t(leaf.offset);
  return {byte / buffer.slot_bytes, (byte + bits_of(leaf.scalar) / 8) / buffer.slot_bytes};
}

std::vector<Collision> Memory::touch(const Cell& cell, const Event& event) {
  const Buffer& buffer = buffers_[cell.symbol];
  std::vector<Collision> collisions;
  if (buffer.is_global && !buffer.is_written) return collisions;
  for (auto [slot, end] = slots_of(cell); slot < end; ++slot) {
    History& history = buffers_[buffer.home].slots[slot].history;
    const auto found = history.add(event, buffer.is_global ? global_ : local_, buffer.is_global);
    if (!found.empty()) collisions.insert(collisions.end(), found.begin(), found.end());
  }
  return collisions;
}

std::optional<ir::Number> Memory::load(const Cell& cell, int item) const {
  const Buffer& buffer = buffers_[cell.symbol];
  const auto& slots = buffers_[buffer.home].slots;
  ir::Number value;
  for (auto [number, end] = slots_of(cell); number < end; ++number) {
    const auto found = slots.find(number);
    const bool is_written = found != slots.end() && found->second.life == buffer.life;
    if (buffer.is_global) return is_written ? found->second.value : launch_.contents(cell);
    if (!is_written) return std::nullopt;
    const Slot& slot = found->second;
    if (slot.first_written_in == local_.phase && slot.last_writer != item) return std::nullopt;
    value = slot.value;
  }
  return value;
}

void Memory::store(const Cell& cell, int item, ir::Number value) {
  const Buffer& buffer = buffers_[cell.symbol];
  for (auto [number, end] = slots_of(cell); number < end; ++number) {
    Slot& slot = buffers_[buffer.home].slots[number];
    if (slot.life != buffer.life) slot.first_written_in = local_.phase;
    slot.value = value;
    slot.life = buffer.life;
    slot.last_writer = item;
  }
}

std::map<Cell, ir::Number> Memory::written() const {
  std::map<Cell, ir::Number> cells;
  for (const Buffer& buffer : buffers_) {
    if (!buffer.is_global) continue;
    const std::int64_t leaves = std::ssize(buffer.leaves);
    for (const auto& [number, slot] : buffer.slots) {
      if (slot.life != buffer.life) continue;
      cells[{buffer.home, number / leaves, static_cast<int>(number % leaves)}] = slot.value;
    }
  }
  return cells;
}

}  // namespace phasecl::verifier
