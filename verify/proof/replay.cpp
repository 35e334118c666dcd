#include "verify/proof/replay.hpp"

#include <array>
#include <set>

#include <phasecl/ir/arithmetic.hpp>

#include "ir/walk.hpp"
#include "verify/summary/floats.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr std::int64_t replay_step_limit = 3'000'000;
constexpr std::size_t small_data_limit = 6;
constexpr std::int64_t whole_launch_limit = 8;

/// Data that reaches a fault through local memory or floats is beyond the model, so these are
/// tried.
struct Filling {
  const char* name;
  std::int64_t (*at)(std::int64_t element);
};
constexpr std::array<Filling, 7> fillings{{
    {nullptr, [](std::int64_t) -> std::int64_t { return 0; }},
    {"1", [](std::int64_t) -> std::int64_t { return 1; }},
    {"their positions", [](std::int64_t k) { return k; }},
    {"-1", [](std::int64_t) -> std::int64_t { return -1; }},
    {"1000000", [](std::int64_t) -> std::int64_t { return 1'000'000; }},
    {"100 less their positions", [](std::int64_t k) { return 100 - k; }},
    {"7 times their positions, modulo 13", [](std::int64_t k) { return 7 * k % 13; }},
}};

class Replayer {
 public:
  Replayer(const Summary& summary, const Suspect& suspect, Budget budget)
      : summary_(summary), suspect_(suspect), budget_(budget) {
    for (ir::SymbolId id = 0; id < summary.kernel.parameter_count; ++id) {
      const ParameterTerms& parameter = summary.parameters[id];
      for (int leaf = 0; leaf < std::ssize(parameter.leaves) && !parameter.extents.empty();
           ++leaf) {
        first_contents_[parameter.leaves[leaf]->function] = {id, leaf};
      }
    }
  }

  std::optional<Replay> run() {
    const bool is_hard = suspect_.answer == Answer::undecided;
    std::optional<Replay> seen = is_hard ? replay_with_fixed_factors() : std::nullopt;
    if (!seen) seen = replay_where(suspect_.hint);
    if (is_hard || budget_ == Budget::optional) return seen;
    if (!seen) seen = replay_with_fixed_factors();
    if (!seen) seen = replay_where(1);
    if (!seen) seen = replay_where(early_trips());
    return seen ? seen : replay_where(roomy_inputs());
  }

 private:
  std::optional<Replay> replay_where(Term wish) {
    if (!tried_.insert(wish).second) return std::nullopt;
    const auto model =
        summary_.solver.find(summary_.theory, suspect_.formula && wish, kept_small(), budget_);
    return model ? replay_with(*model) : std::nullopt;
  }

  /// With one value for all the arguments that are factors, such as widths, the rest is linear.
  std::optional<Replay> replay_with_fixed_factors() const {
    Terms factors;
    Seen subterms;
    for_each_subterm(suspect_.formula, subterms, [&](Term term) {
      for (const Term factor : term->kind == Kind::product ? term->operands : Terms())
        factors.push_back(factor);
    });
    factors = unknowns_of(factors);
    const Terms arguments = argument_terms();
    std::erase_if(factors, [&](Term factor) {
      return std::count(arguments.begin(), arguments.end(), factor) == 0;
    });
    if (factors.empty()) return std::nullopt;
    for (const Int value : {2, 3, 5, 16, 33, 256, 259}) {
      Substitution fixed;
      Terms settings;
      for (const Term factor : factors) {
        const Int nearest = std::clamp(value, factor->range.low, factor->range.high);
        fixed.set(factor, nearest);
        settings.push_back(equal(factor, nearest));
      }
      const Term formula = fixed(suspect_.formula) && all(settings);
      const auto model =
          summary_.solver.find(summary_.theory, formula, kept_small(), Budget::optional);
      if (auto seen = model ? replay_with(*model) : std::nullopt) return seen;
    }
    return std::nullopt;
  }

  Terms argument_terms() const {
    Terms terms;
    for (const ParameterTerms& parameter : summary_.parameters) {
      const Terms& own = parameter.extents.empty() ? parameter.leaves : parameter.extents;
      terms.insert(terms.end(), own.begin(), own.end());
    }
    return terms;
  }

  Terms kept_small() const {
    Terms terms = argument_terms();
    Terms data;
    Seen seen;
    for_each_subterm(suspect_.formula, seen, [&](Term term) {
      if (term.is_unknown() && std::find(terms.begin(), terms.end(), term) == terms.end())
        terms.push_back(term);
      if (first_contents_.contains(term->function) && data.size() < small_data_limit)
        data.push_back(term);
    });
    terms.insert(terms.end(), data.begin(), data.end());
    return terms;
  }

  /// A model may skip ahead to a trip that the loop would have left before.
  Term early_trips() const {
    Terms wishes;
    for (const auto& [stmt, loop] : summary_.loops) {
      if (stmt->as<ir::While>() == nullptr || !mentions(suspect_.formula, loop.trip)) continue;
      wishes.push_back(loop.trip);
    }
    std::sort(wishes.begin(), wishes.end());
    for (Term& trip : wishes) trip = at_most(trip, 1);
    return all(wishes);
  }

  /// The smallest model may be too small for what it leaves out, such as a counter's growth.
  Term roomy_inputs() const {
    Terms wishes;
    for (ir::SymbolId id = 0; id < summary_.kernel.parameter_count; ++id) {
      const ir::Symbol& symbol = summary_.kernel.symbols[id];
      const ParameterTerms& parameter = summary_.parameters[id];
      if (symbol.mode != ir::Mode::in || (symbol.rank == 0 && !ir::is_integer(symbol.type.scalar)))
        continue;
      const Int wanted = symbol.rank == 1 ? 2 * summary_.kernel.group_size() + 1 : 5;
      for (const Term term : symbol.rank == 0 ? parameter.leaves : parameter.extents) {
        const Term wish = all(wishes) && at_most(wanted, term);
        if (summary_.solver.check(summary_.theory, suspect_.formula && wish, Budget::optional) ==
            Answer::possible) {
          wishes.push_back(wish);
        }
      }
    }
    return all(wishes);
  }

  /// A float's bits say nothing to the model, but its rank does.
  ir::Number number_for(const Model& model, Term term, ir::Scalar type, Int bits) const {
    for (const Model::Entry& entry : model.entries) {
      if (ir::is_float(type) && summary_.float_orders.contains(entry.term->function) &&
          entry.term->operands[0] == term) {
        bits = Floats::bits_at(type, entry.value);
      }
    }
    return ir::from_bits(type, static_cast<std::uint64_t>(bits));
  }

  std::vector<Argument> arguments_in(const Model& model) const {
    std::vector<Argument> arguments;
    for (ir::SymbolId id = 0; id < summary_.kernel.parameter_count; ++id) {
      const ParameterTerms& parameter = summary_.parameters[id];
      Argument& argument = arguments.emplace_back();
      for (const Term extent : parameter.extents) {
        argument.extents.push_back(static_cast<std::int64_t>(model.value_of(extent)));
      }
      const std::vector<ir::Leaf> leaves = ir::leaves_of(summary_.kernel.symbols[id].type);
      for (std::size_t k = 0; k < leaves.size() && parameter.extents.empty(); ++k) {
        const Term leaf = parameter.leaves[k];
        argument.leaves.push_back(number_for(model, leaf, leaves[k].scalar, model.value_of(leaf)));
      }
    }
    return arguments;
  }

  std::map<Cell, ir::Number> data_in(const Model& model,
                                     const std::vector<Argument>& arguments) const {
    std::map<Cell, ir::Number> data;
    for (const Model::Entry& entry : model.entries) {
      const auto source = first_contents_.find(entry.term->function);
      if (source == first_contents_.end()) continue;
      const auto [id, leaf] = source->second;
      Int element = 0;
      for (std::size_t axis = 0; element >= 0 && axis < entry.operands.size(); ++axis) {
        const Int extent = arguments[id].extents[axis];
        element = Range{0, extent - 1}.contains({entry.operands[axis], entry.operands[axis]})
                      ? element * extent + entry.operands[axis]
                      : -1;
      }
      const ir::Scalar type = ir::leaves_of(summary_.kernel.symbols[id].type)[leaf].scalar;
      if (element >= 0) {
        data[{id, static_cast<std::int64_t>(element), leaf}] =
            number_for(model, entry.term, type, entry.value);
      }
    }
    return data;
  }

  std::vector<GroupId> groups_in(const Model& model) const {
    std::vector<GroupId> groups(suspect_.kind == FaultKind::group_race ? 2 : 1);
    for (int d = 0; d < 3; ++d) {
      groups.back()[d] = static_cast<std::int64_t>(model.value_of(twin(summary_.group[d])));
      groups.front()[d] = static_cast<std::int64_t>(model.value_of(summary_.group[d]));
    }
    return groups;
  }

  static bool is_at(const Event& event, const Access& access) {
    return event.stmt == access.stmt && event.node == ir::root_of(access.place).get();
  }

  /// Whether this is the suspected fault, and if so whether its accesses come in the other order.
  std::optional<bool> match(const SeenFault& seen) const {
    if (seen.kind != suspect_.kind) return std::nullopt;
    const auto is_side = [](const Event& event, const Access& access) {
      return is_at(event, access) && (event.writes == access.writes || access.atomic != nullptr);
    };
    if (const Obligation* obligation = suspect_.obligation) {
      if (seen.event.stmt == obligation->stmt && seen.event.node == obligation->node.get())
        return false;
    } else if (suspect_.second == nullptr) {
      if (is_at(seen.event, *suspect_.first)) return false;
    } else if (seen.earlier) {
      if (is_side(*seen.earlier, *suspect_.first) && is_side(seen.event, *suspect_.second))
        return true;
      if (is_side(seen.event, *suspect_.first) && is_side(*seen.earlier, *suspect_.second))
        return false;
    }
    return std::nullopt;
  }

  std::optional<Replay> replay_with(const Model& model) const {
    Launch launch{arguments_in(model), {}, groups_in(model), replay_step_limit};
    const std::optional<GroupId> counts = group_counts(summary_.kernel, launch.arguments);
    if (!counts) return std::nullopt;
    const std::map<Cell, ir::Number> data = data_in(model, launch.arguments);
    std::vector<std::vector<ir::Leaf>> leaves;
    for (ir::SymbolId id = 0; id < summary_.kernel.parameter_count; ++id) {
      leaves.push_back(ir::leaves_of(summary_.kernel.symbols[id].type));
    }
    for (const Filling filling : fillings) {
      launch.contents = [data, leaves, filling](const Cell& cell) {
        const auto chosen = data.find(cell);
        if (chosen != data.end()) return chosen->second;
        return ir::convert(leaves[cell.symbol][cell.leaf].scalar, ir::Scalar::i64,
                           {filling.at(cell.element)})
            .value;
      };
      const Outcome outcome = interpret(summary_.kernel, launch);
      for (const SeenFault& seen : outcome.faults) {
        if (const auto is_swapped = match(seen))
          return Replay{launch, data, filling.name, seen, *is_swapped};
      }
      if (outcome.end != Outcome::End::finished && filling.name != nullptr) break;
      if (Int{(*counts)[0]} * (*counts)[1] * (*counts)[2] <= whole_launch_limit)
        launch.groups.clear();
    }
    return std::nullopt;
  }

  const Summary& summary_;
  const Suspect& suspect_;
  Budget budget_;
  std::map<int, std::pair<ir::SymbolId, int>> first_contents_;
  std::set<Term> tried_;
};

}  // namespace

std::optional<Replay> replay(const Summary& summary, const Suspect& suspect, Budget budget) {
  return Replayer(summary, suspect, budget).run();
}

}  // namespace phasecl::verifier
