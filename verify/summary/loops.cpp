// Runs a loop's body once, for a trip that stands for all. If the loop changes integer variables, a
// trial run first shows how.
#include <utility>

#include "ir/walk.hpp"
#include "verify/summary/executor.hpp"
#include "verify/summary/recurrence.hpp"

namespace phasecl::verifier {

using namespace logic;
using Cause = Obligation::Cause;

// No `loop_while` runs longer: at one trip a nanosecond, this takes 146 years.
constexpr Int trip_limit = two_to(62);

/// A `For`'s counter.
struct Counter {
  ir::Steps steps;
  Term begin;
  Term end;
  Term step;

  Term at(Term t) const {
    if (steps == ir::Steps::range) return begin + step * t;
    return steps == ir::Steps::doubling ? begin * power(t) : quotient(begin, power(t));
  }
  Term runs(Term t) const {
    return steps == ir::Steps::halving ? at_most(1, at(t)) : below(at(t), end);
  }

  /// Given that the loop moves forward.
  Int last_possible_trip(Term guard) const {
    const auto here = [&](Term term) {
      return meet(range_given(term, guard), {-two_to(64), two_to(64)});
    };
    if (steps == ir::Steps::halving) return bit_length(here(begin).high) - 1;
    if (steps == ir::Steps::doubling) {
      return bit_length((here(end).high - 1) / std::max<Int>(here(begin).low, 1)) - 1;
    }
    return (std::min(here(end - begin).high, here(end).high - here(begin).low) - 1) /
           std::max<Int>(here(step).low, 1);
  }

  std::optional<Term> trips() const {
    if (steps == ir::Steps::range) return maximum(quotient(end - begin + step - 1, step), 0);
    if (!begin.value() || !end.value()) return std::nullopt;
    Int count = 0;
    while (count < 64 && runs(count).is_true()) ++count;
    return count;
  }
};

class LoopExecutor {
 public:
  explicit LoopExecutor(Executor& executor)
      : run_(executor), stmt_(*executor.stmt_), outer_(executor.path_) {
    trial_.entry = outer_.guard;
    for (const ir::SymbolId id : ir::changed_in(stmt_)) {
      if (run_.state_.arrays.contains(id)) arrays_.push_back(id);
      if (!run_.state_.variables.contains(id)) continue;
      const std::vector<ir::Leaf> leaves = ir::leaves_of(run_.kernel_.symbols[id].type);
      for (std::size_t k = 0; k < leaves.size(); ++k) {
        const bool steers = run_.steering_.contains(id) && ir::is_integer(leaves[k].scalar);
        const Term now = run_.theory_.fresh(range_of(leaves[k].scalar));
        trial_.variables.push_back(
            {id, k, leaves[k].scalar, steers, run_.state_.variables[id][k], now, now});
      }
    }
  }

  void run(const ir::For& loop) {
    const Term begin = run_.scalar(loop.begin);
    const Term end = run_.scalar(loop.end);
    const Counter counter{loop.steps, begin, end, run_.scalar(loop.step)};
    run_.oblige(Cause::step, loop.step,
                at_most(1, loop.steps == ir::Steps::doubling ? begin : counter.step));
    const Int last = std::max<Int>(counter.last_possible_trip(outer_.guard), 0);
    const auto run_body = [&](Term trip) {
      run_.enter(counter.runs(trip));
      run_.state_.variables[loop.counter] = {counter.at(trip)};
      run_.stmt_ = &stmt_;
      run_.oblige(Cause::counter, loop.step,
                  within(counter.at(trip), run_.index_range_) &&
                      at_most(counter.at(trip + 1), run_.index_range_.high));
      run_.run(loop.body);
      return counter.runs(trip);
    };
    try_out(std::max<Int>(last, 1), run_body);

    const Term trip = run_.theory_.fresh({0, last});
    const Term count = run_.fresh({0, last + 1}, run_.in_phase_);
    start_trip(trip);
    note({trip, run_.in_phase_, counter.runs(0), !counter.runs(trip + 1)});
    if (run_.is_recording_) run_body(trip);

    const std::optional<Term> exact = counter.trips();
    const Terms values = values_at(exact.value_or(count), count);
    const Term ended = exact ? equal(count, *exact)
                             : !counter.runs(count) && (equal(count, 0) || counter.runs(count - 1));
    run_.theory_.state(count, !outer_.guard || (ended && known_of(values, count)));
    finish(values);
  }

  void run(const ir::While& loop) {
    const auto run_test = [&] {
      run_.run(loop.header);
      run_.stmt_ = &stmt_;
      return run_.scalar(loop.condition);
    };
    try_out(trip_limit, [&](Term) {
      const Term continues = run_test();
      run_.path_.guard = run_.path_.guard && continues;
      run_.run(loop.body);
      return continues;
    });

    // Here a trip is a run of the test, so the last one has no body.
    const Range counts = possible_counts();
    const Term trip = run_.theory_.fresh({0, std::max<Int>(counts.high, 1)});
    const Term count = run_.fresh(trip->range, run_.in_phase_);
    const Term was_reached = equal(trip, 0) || all(closed_tests(trip - 1));
    const Term known = start_trip(trip) && was_reached;
    run_.path_.guard = run_.path_.guard && was_reached;
    run_.path_.loops.back().surely = at_most(trip, count);
    const Term continues = run_test();
    const Terms next_tests = closed_tests(trip + 1);
    const bool is_closed =
        loop.header.empty() && next_tests.size() == conjuncts_of(trial_.continues).size();
    note(
        {trip, run_.in_phase_, Substitution(trip, 0)(continues), is_closed ? !all(next_tests) : 1});

    Substitution at_end(trip, count);
    Substitution at_exact_end(trip, counts.size() == 1 ? Term(counts.low) : count);
    Terms values;
    for (const Carried& v : trial_.variables) {
      values.push_back((v.closed && loop.header.empty() ? at_exact_end : at_end)(slot_of(v)));
    }
    run_.theory_.state(count,
                       !outer_.guard || (within(count, counts) && at_end(known && !continues)));

    run_.path_.guard = run_.path_.guard && continues;
    run_.path_.loops.back().surely = below(trip, counts.size() == 1 ? Term(counts.low) : count);
    if (run_.is_recording_) run_.run(loop.body);
    finish(values);
  }

 private:
  Term& slot_of(const Carried& v) { return run_.state_.variables.at(v.symbol)[v.leaf]; }

  void note(const Loop& loop) {
    if (run_.is_recording_) run_.summary_.loops.insert_or_assign(&stmt_, loop);
  }

  void forget_arrays() {
    for (const ir::SymbolId array : arrays_) run_.forget(array, run_.is_per_item(array));
  }

  void try_out(Int last_trip, const std::function<Term(Term)>& run_body) {
    trial_.trip = run_.theory_.fresh({0, last_trip});
    trial_.continues = run_.theory_.fresh({0, 1}, {trial_.trip});
    const auto is_float = [](const Carried& v) { return ir::is_float(v.type); };
    if (std::all_of(trial_.variables.begin(), trial_.variables.end(), is_float)) return;

    const bool was_recording = std::exchange(run_.is_recording_, false);
    run_.path_.loops.push_back({&stmt_, trial_.trip, 1});
    forget_arrays();
    for (const Carried& v : trial_.variables) slot_of(v) = v.now;
    trial_.continues = run_body(trial_.trip);
    for (Carried& v : trial_.variables) v.next = slot_of(v);
    run_.path_ = outer_;
    run_.is_recording_ = was_recording;
    ir::for_each_stmt(stmt_, [&](const ir::Stmt& inner) {
      if (const auto* declare = inner.as<ir::Declare>()) {
        run_.state_.variables.erase(declare->symbol);
        run_.state_.arrays.erase(declare->symbol);
      }
    });

    find_closed_forms(trial_);
    invariants_ = find_invariants(run_.summary_, trial_);
  }

  Substitution with_closed_forms(Term t) const {
    Substitution now;
    for (const Carried& v : trial_.variables) {
      if (v.closed) now.set(v.now, v.closed(t));
    }
    return now;
  }

  /// Those conjuncts of a `While`'s test that have a closed form, on trip `t`.
  Terms closed_tests(Term t) const {
    Substitution now = with_closed_forms(t);
    Terms tests;
    for (const Term test : conjuncts_of(trial_.continues)) {
      const bool is_closed =
          !mentions(test, trial_.trip) &&
          std::all_of(trial_.variables.begin(), trial_.variables.end(),
                      [&](const Carried& v) { return v.closed || !mentions(test, v.now); });
      if (is_closed) tests.push_back(now(test));
    }
    return tests;
  }

  /// How often a `While`'s body may run, where the closed forms settle its test.
  Range possible_counts() const {
    Range counts{0, trip_limit};
    for (Int t = 0; t <= two_to(12); t += t < 32 ? 1 : t) {
      const Term continues = with_closed_forms(t)(trial_.continues);
      if (continues.is_false()) return {counts.low, t};
      if (continues.is_true() && counts.low == t) ++counts.low;
    }
    return counts;
  }

  /// The variables as a trip starts: `exact` and `named` are both that trip's number.
  Terms values_at(Term exact, Term named) {
    Terms values;
    for (std::size_t k = 0; k < trial_.variables.size(); ++k) {
      const Carried& v = trial_.variables[k];
      if (v.closed) {
        values.push_back(v.closed(exact));
        continue;
      }
      if (!histories_.contains(k)) {
        const Range range = ir::is_float(v.type) ? range_of(v.type) : range_over_trips(v);
        histories_[k] = run_.fresh(range, run_.is_per_item(v.symbol), {trial_.trip});
      }
      values.push_back(Substitution(trial_.trip, named)(histories_[k]));
    }
    return values;
  }

  Term known_of(const Terms& values, Term trip) const {
    Terms known;
    for (const Invariant& invariant : invariants_) known.push_back(invariant(values, trip));
    for (std::size_t k = 0; k < values.size(); ++k) {
      const Carried& v = trial_.variables[k];
      if (v.steers && !v.closed) known.push_back(!equal(trip, 0) || equal(values[k], v.start));
    }
    return all(known);
  }

  Term start_trip(Term trip) {
    const Terms values = values_at(trip, trip);
    for (std::size_t k = 0; k < values.size(); ++k) slot_of(trial_.variables[k]) = values[k];
    const Term known = known_of(values, trip);
    run_.path_.guard = run_.path_.guard && known;
    run_.path_.loops.push_back({&stmt_, trip, 1});
    forget_arrays();
    return known;
  }

  void finish(const Terms& values) {
    run_.path_ = outer_;
    for (std::size_t k = 0; k < values.size(); ++k) slot_of(trial_.variables[k]) = values[k];
    forget_arrays();
  }

  Executor& run_;
  const ir::Stmt& stmt_;
  const Path outer_;
  Trial trial_;
  std::vector<ir::SymbolId> arrays_;
  std::vector<Invariant> invariants_;
  std::map<std::size_t, Term> histories_;  // functions of the trip, where there is no closed form
};

void Executor::run(const ir::For& loop) { LoopExecutor(*this).run(loop); }
void Executor::run(const ir::While& loop) { LoopExecutor(*this).run(loop); }

}  // namespace phasecl::verifier
