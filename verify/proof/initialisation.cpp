// Every cell of a local buffer that is read was written before. Most buffers are settled by marking
// the cells that are written whatever the arguments; z3 gets the rest.
#include <map>
#include <set>

#include "verify/logic/enumerate.hpp"
#include "verify/proof/suspect.hpp"
#include "verify/proof/writers.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr Int marked_cell_limit = 1 << 22;
constexpr Int marking_row_limit = 1 << 20;
constexpr std::size_t writer_limit = 128;
constexpr std::size_t run_limit = 512;
constexpr int first_offset = (1 << 30) + 64;  // past any function of a theory

bool only_writes(const Access& access) {
  if (access.atomic == nullptr) return access.writes;
  return access.atomic->op == ir::AtomicOp::store ||
         (access.atomic->op == ir::AtomicOp::exchange && access.atomic->result < 0);
}

std::size_t loops_in_common(const Access& a, const Access& b) {
  const auto same = [](const Enclosing& x, const Enclosing& y) { return x.loop == y.loop; };
  return std::mismatch(a.path.loops.begin(), a.path.loops.end(), b.path.loops.begin(),
                       b.path.loops.end(), same)
             .first -
         a.path.loops.begin();
}

class InitialisationCheck {
 public:
  /// The buffer starts anew in each trip of the first `fresh_loops` loops.
  InitialisationCheck(const Summary& summary, ir::SymbolId local, std::size_t fresh_loops)
      : summary_(summary), fresh_loops_(fresh_loops) {
    const ir::Symbol& symbol = summary.kernel.symbols[local];
    extents_.assign(symbol.extents.begin(), symbol.extents.end());
    extents_.push_back(Int(ir::leaves_of(symbol.type).size()));
    for (const Int extent : extents_) cell_count_ *= extent;
    for (const Access& access : summary.accesses) {
      if (access.symbol != local) continue;
      if (only_writes(access)) {
        writes_.push_back(&access);
      } else {
        reads_.emplace_back(&access, writes_.size());
      }
    }
  }

  /// Stops when `visit` returns false.
  void for_each_suspect(const std::function<bool(const Suspect&)>& visit) {
    for (const auto& [read, earlier_writes] : reads_) {
      const Term formula = reads_unwritten(*read, earlier_writes);
      const Answer answer = summary_.solver.check(summary_.theory, formula);
      if (answer != Answer::impossible &&
          !visit({FaultKind::uninitialized, formula, answer, nullptr, read}))
        return;
    }
  }

 private:
  struct Marks {
    std::vector<bool> written;
    Int count = 0;
    std::size_t writes_seen = 0;
    std::set<const Access*> exhausted;  // writes all of whose cells are marked
  };

  /// An access's cell, with an unknown offset into each span, and that cell's number.
  std::pair<Terms, Term> cell_of(const Access& access) const {
    Terms cell;
    Term number = 0;
    for (int axis = 0; const auto& [start, length] : access.spans) {
      cell.push_back(start + apply(first_offset + axis, {0, length - 1}));
      number = number * extents_[axis++] + cell.back();
    }
    return {cell, number};
  }

  void mark(const Access& write, const Access& read, const Terms& known, Marks& marks) const {
    const std::size_t common = loops_in_common(write, read);
    Terms conditions = conjuncts_of(surely_happens(write, common) && is_inside(summary_, write));
    std::erase_if(conditions,
                  [&](Term c) { return std::binary_search(known.begin(), known.end(), c); });
    const Terms terms{all(conditions), cell_of(write).second};
    // The writer's own unknowns take every value; the others are not ours to choose.
    Terms own = small_unknowns(terms);
    std::erase_if(own, [&](Term unknown) {
      const auto is_trip = [&](const Enclosing& loop) { return loop.trip == unknown; };
      return unknown->function < first_offset && !mentions(summary_.flat_item, unknown) &&
             std::none_of(write.path.loops.begin() + static_cast<std::ptrdiff_t>(common),
                          write.path.loops.end(), is_trip);
    });
    if (combinations(own) > marking_row_limit) return;
    bool is_exhausted = true;
    enumerate(own, terms, [&](auto, auto row) {
      const bool is_definite = row[0] == 1 && row[1] != undetermined;
      is_exhausted = is_exhausted && (is_definite || row[0] == 0);
      if (is_definite && !marks.written[static_cast<std::size_t>(row[1])]) {
        marks.written[static_cast<std::size_t>(row[1])] = true;
        ++marks.count;
      }
      return true;
    });
    if (is_exhausted) marks.exhausted.insert(&write);
  }

  const Marks& marks_before(const Access& read, std::size_t earlier_writes) {
    // What the reader knows of its whole group holds for the writers too.
    Terms known = conjuncts_of(read.path.guard);
    const Terms ids = unknowns_of({summary_.flat_item});
    std::erase_if(known, [&](Term c) {
      return std::any_of(ids.begin(), ids.end(), [&](Term id) { return mentions(c, id); });
    });
    const ir::Stmt* loop = read.path.loops.empty() ? nullptr : read.path.loops.back().loop;
    Marks& marks = marks_[{all(known), loop}];
    if (cell_count_ > marked_cell_limit) return marks;
    marks.written.resize(static_cast<std::size_t>(cell_count_));
    while (marks.writes_seen < earlier_writes && writes_[marks.writes_seen]->step != read.step &&
           marks.count < cell_count_) {
      const Access& write = *writes_[marks.writes_seen++];
      if (loops_in_common(write, read) >= fresh_loops_) mark(write, read, known, marks);
    }
    return marks;
  }

  static bool reads_only_marked(const Marks& marks, Term guard, Term number) {
    const Terms unknowns = small_unknowns({guard, number});
    if (marks.count == 0 || combinations(unknowns) > marking_row_limit) return false;
    bool is_marked = true;
    enumerate(unknowns, {guard, number}, [&](auto, auto row) {
      is_marked = row[0] == 0 || (row[1] >= 0 && row[1] < Int(marks.written.size()) &&
                                  marks.written[static_cast<std::size_t>(row[1])]);
      return is_marked;
    });
    return is_marked;
  }

  static Terms marked_runs(const Marks& marks, Term number) {
    Terms runs;
    const auto& cells = marks.written;
    for (auto end = cells.begin(); end != cells.end() && runs.size() < run_limit;) {
      const auto begin = std::find(end, cells.end(), true);
      end = std::find(begin, cells.end(), false);
      if (begin != end)
        runs.push_back(within(number, {begin - cells.begin(), end - cells.begin() - 1}));
    }
    return runs;
  }

  Term reads_unwritten(const Access& read, std::size_t earlier_writes) {
    const Marks& marks = marks_before(read, earlier_writes);
    if (marks.count == cell_count_) return 0;
    const auto is_same_cell = [&](const Access* write) {
      const std::size_t common = loops_in_common(*write, read);
      return write->spans == read.spans && common >= fresh_loops_ &&
             common == write->path.loops.size() &&
             implies(read.path.guard, write->path.branches).is_true();
    };
    if (std::any_of(writes_.begin(), writes_.begin() + static_cast<std::ptrdiff_t>(earlier_writes),
                    is_same_cell))
      return 0;
    const auto [cell, number] = cell_of(read);
    const Term guard = read.path.guard && is_inside(summary_, read);
    if (reads_only_marked(marks, guard, number)) return 0;

    Terms written = marked_runs(marks, number);
    const bool has_all_runs = written.size() < run_limit;
    const std::size_t case_limit = written.size() + writer_limit;
    for (std::size_t k = 0; k < writes_.size() && written.size() < case_limit; ++k) {
      const Access& write = *writes_[k];
      const std::size_t common = loops_in_common(write, read);
      if (common < fresh_loops_) continue;
      if (k < earlier_writes && has_all_runs && marks.exhausted.contains(&write)) continue;
      if (k < earlier_writes)
        written.push_back(has_written(summary_, write, read, cell, common, false));
      for (std::size_t loop = fresh_loops_; loop < common; ++loop) {
        written.push_back(has_written(summary_, write, read, cell, loop, true));
      }
      std::erase(written, Term(0));
    }
    return guard && !any(written);
  }

  const Summary& summary_;
  std::size_t fresh_loops_;
  std::vector<Int> extents_;
  Int cell_count_ = 1;
  Accesses writes_;
  std::vector<std::pair<const Access*, std::size_t>> reads_;  // and how many writes stand before
  std::map<std::pair<Term, const ir::Stmt*>, Marks> marks_;
};

}  // namespace

void check_initialisation(const Summary& summary, Suspects& suspects) {
  for (const auto& [local, loops] : summary.loops_around_declaration) {
    if (summary.kernel.symbols[local].storage != ir::Storage::local) continue;
    std::set<int> lines;
    int repeats = 0;
    InitialisationCheck(summary, local, loops).for_each_suspect([&](const Suspect& suspect) {
      // A read that races with its write is a race, whichever comes first.
      if (std::any_of(suspects.begin(), suspects.end(), [&](const Suspect& other) {
            return other.kind == FaultKind::race &&
                   (other.first == suspect.first || other.second == suspect.first);
          })) {
        return ++repeats < 20;
      }
      if (lines.insert(suspect.first->stmt->where.line).second || ++repeats < 4)
        suspects.push_back(suspect);
      return suspects.size() < fault_limit && repeats < 20;
    });
  }
}

bool is_rewritten_each_trip(const Summary& summary, ir::SymbolId local, std::size_t loop_depth) {
  bool is_rewritten = true;
  InitialisationCheck(summary, local, loop_depth).for_each_suspect([&](const Suspect&) {
    return is_rewritten = false;
  });
  return is_rewritten;
}

}  // namespace phasecl::verifier
