#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "verify/interpreter/history.hpp"

namespace phasecl::verifier {

/// The local and global buffers of one launch. Only the cells that are touched take room.
class Memory {
 public:
  Memory(const ir::Kernel& kernel, const Launch& launch);

  void start_phase();
  std::int64_t phase() const { return local_.phase; }
  void pass(const ir::Barrier& barrier);
  /// Starts a new life of a local buffer, in which nothing has been written.
  void declare(ir::SymbolId symbol);

  /// Notes an access, and gives those that it races with.
  std::vector<Collision> touch(const Cell& cell, const Event& event);
  /// Nothing, if in some order of the items `item` would find a local cell unwritten.
  std::optional<ir::Number> load(const Cell& cell, int item) const;
  void store(const Cell& cell, int item, ir::Number value);

  std::map<Cell, ir::Number> written() const;

 private:
  struct Slot {
    ir::Number value{};
    std::int64_t life = -1;  // of the buffer that wrote it
    std::int64_t first_written_in = 0;
    int last_writer = -1;
    History history{};
  };

  struct Buffer {
    std::vector<ir::Leaf> leaves;
    std::int64_t element_bytes = 0;
    std::int64_t slot_bytes = 0;  // in a pool, the size of its smallest leaf; else 0
    ir::SymbolId home = -1;       // the buffer whose slots it uses
    std::int64_t life = 0;
    bool is_global = false;
    bool is_written = false;
    std::unordered_map<std::int64_t, Slot> slots;
  };

  struct Span {
    std::int64_t begin;
    std::int64_t end;
  };

  void overlay_pools(const ir::Kernel& kernel);
  Span slots_of(const Cell& cell) const;

  const Launch& launch_;
  std::vector<Buffer> buffers_;  // by symbol
  Moment local_;
  Moment global_;
  std::int64_t lives_ = 0;
};

}  // namespace phasecl::verifier
