#include "verify/proof/footprints.hpp"

#include <iterator>

#include "verify/logic/enumerate.hpp"
#include "verify/logic/polynomials.hpp"

namespace phasecl::verifier {

using namespace logic;

namespace {

constexpr int first_selector = 1 << 30;  // past any function of a theory
constexpr Int tally_limit = 1 << 21;
constexpr Int linear_tally_limit = 1 << 10;  // for each footprint; beyond it z3 is quicker

Terms terms_of(const Footprint& footprint) {
  Terms terms{footprint.guard, footprint.owner};
  for (const Span& span : footprint.spans) terms.push_back(span.start);
  return terms;
}

Terms small_unknowns_of(Footprints footprints) {
  Terms terms;
  for (const Footprint& footprint : footprints) {
    for (const Term term : terms_of(footprint)) terms.push_back(term);
  }
  return small_unknowns(terms);
}

/// `starts[0] + direction * selector`, if that reaches them all.
std::optional<Term> line_through(const Terms& starts, int selector) {
  Term direction = 0;
  Range multiples{0, 0};
  Int stride = 0;
  for (const Term start : starts) {
    Linear offset(start - starts[0]);
    const Int lead = offset.parts.empty() ? offset.constant : offset.parts[0].second;
    if (lead == 0) continue;
    const Int multiple = content_of(start - starts[0]) * (lead < 0 ? -1 : 1);
    offset.constant /= multiple;
    for (auto& [part, factor] : offset.parts) factor /= multiple;
    if (stride != 0 && offset.term() != direction) return std::nullopt;
    direction = offset.term();
    multiples = hull(multiples, {multiple, multiple});
    stride = gcd(stride, multiple);
  }
  if (stride == 0) return starts[0];
  return starts[0] +
         direction * stride * apply(selector, {multiples.low / stride, multiples.high / stride});
}

/// The parts that they all have, plus anything in the range of the rest.
Term box_around(const Terms& starts, int selector) {
  Linear common(starts[0]);
  for (const Term start : starts) {
    const Linear own(start);
    std::erase_if(common.parts, [&](const auto& part) {
      return std::count(own.parts.begin(), own.parts.end(), part) == 0;
    });
  }
  const Term base = common.term();
  Range rest = (starts[0] - base)->range;
  for (const Term start : starts) rest = hull(rest, (start - base)->range);
  return base + apply(selector, rest);
}

/// The part of a subscript that the small unknowns do not determine.
Term symbolic_part(Term subscript) {
  Linear rest;
  for (const auto& [part, factor] : Linear(subscript).parts) {
    if (!determined_by(part, small_unknowns({part}))) rest.add(part, factor);
  }
  return rest.term();
}

struct Axis {
  std::size_t number;
  Term base;  // which all the subscripts have in common
};

std::vector<Axis> comparable_axes(Footprints firsts, Footprints seconds) {
  std::vector<Axis> axes;
  for (std::size_t axis = 0; axis < firsts[0].spans.size(); ++axis) {
    const Span model = firsts[0].spans[axis];
    const Term base = symbolic_part(model.start);
    bool is_comparable = true;
    bool is_same_constant = model.start.value().has_value();
    for (const Footprints side : {firsts, seconds}) {
      for (const Footprint& footprint : side) {
        is_comparable = is_comparable && symbolic_part(footprint.spans[axis].start) == base;
        is_same_constant = is_same_constant && footprint.spans[axis] == model;
      }
    }
    if (is_comparable && !is_same_constant) axes.push_back({axis, base});
  }
  return axes;
}

/// One item's touch of one cell. A clash of two cells' keys could only make them seem to collide.
struct Touch {
  std::uint64_t key;
  Int owner;
  std::int64_t row;
};

std::uint64_t mixed(std::uint64_t key, Int part) {
  key = (key ^ static_cast<std::uint64_t>(part) ^ static_cast<std::uint64_t>(part >> 64) * 31) *
        0x9E3779B97F4A7C15U;
  return key ^ (key >> 31U);
}

/// One footprint, with the unknowns to try for it: first those that both sides share.
struct Sweep {
  const Footprint* footprint;
  Terms unknowns;

  /// Gives false if some subscript has no definite value.
  bool run(std::size_t shared, const std::vector<Axis>& axes,
           const std::function<bool(const Touch&)>& visit) const {
    Terms terms{footprint->guard, footprint->owner};
    int cells = 1;
    for (const Axis& axis : axes) {
      terms.push_back(footprint->spans[axis.number].start - axis.base);
      cells *= footprint->spans[axis.number].length;
    }
    bool is_definite = true;
    std::int64_t row = -1;
    enumerate(unknowns, terms, [&](std::span<const Int> given, std::span<const Int> values) {
      ++row;
      for (int cell = 0; cell < cells && values[0] != 0; ++cell) {
        std::uint64_t key = 1;
        for (std::size_t k = 0; k < shared; ++k) key = mixed(key, given[k]);
        for (int k = 0, rest = cell; k < std::ssize(axes); ++k) {
          const int length = footprint->spans[axes[k].number].length;
          is_definite = is_definite && values[2 + k] != undetermined;
          key = mixed(key, values[2 + k] + rest % length);
          rest /= length;
        }
        if (!is_definite || !visit({key, values[1], row})) return false;
      }
      return true;
    });
    return is_definite;
  }

  Term values_in(std::int64_t row) const {
    Terms settings;
    for (Int rest = row; const Term unknown : unknowns) {
      settings.push_back(equal(unknown, unknown->range.low + rest % unknown->range.size()));
      rest /= unknown->range.size();
    }
    return all(settings);
  }
};

std::vector<Sweep> sweeps_of(Footprints footprints, const Terms& shared, Int& rows) {
  std::vector<Sweep> sweeps;
  for (const Footprint& footprint : footprints) {
    Terms unknowns = shared;
    for (const Term unknown : small_unknowns(terms_of(footprint))) {
      if (!std::binary_search(shared.begin(), shared.end(), unknown)) unknowns.push_back(unknown);
    }
    rows += std::min(combinations(unknowns), 2 * tally_limit);
    sweeps.push_back({&footprint, unknowns});
  }
  return sweeps;
}

}  // namespace

Term overlap(const Footprint& a, const Footprint& b) {
  Terms conditions{a.guard, b.guard, !equal(a.owner, b.owner)};
  for (std::size_t axis = 0; axis < a.spans.size(); ++axis) {
    const auto [a_start, a_length] = a.spans[axis];
    const auto [b_start, b_length] = b.spans[axis];
    conditions.push_back(a_length == 1 && b_length == 1
                             ? equal(a_start, b_start)
                             : within(a_start - b_start, {1 - a_length, b_length - 1}));
  }
  return all(conditions);
}

Footprint envelope(Footprints footprints, int side) {
  Footprint whole = footprints[0];
  Terms common = conjuncts_of(whole.guard);
  for (const Footprint& footprint : footprints) {
    const Terms own = conjuncts_of(footprint.guard);
    std::erase_if(common, [&](Term conjunct) {
      return !std::binary_search(own.begin(), own.end(), conjunct);
    });
  }
  whole.guard = all(common);
  for (std::size_t axis = 0; axis < whole.spans.size(); ++axis) {
    Terms starts;
    for (const Footprint& footprint : footprints) {
      starts.push_back(footprint.spans[axis].start);
      whole.spans[axis].length = std::max(whole.spans[axis].length, footprint.spans[axis].length);
    }
    const int selector = first_selector + 2 * static_cast<int>(axis) + side;
    const std::optional<Term> line = line_through(starts, selector);
    whole.spans[axis].start = line ? *line : box_around(starts, selector);
  }
  return whole;
}

Tally tally(Footprints firsts, Footprints seconds) {
  const Terms of_firsts = small_unknowns_of(firsts);
  const Terms of_seconds = small_unknowns_of(seconds);
  Terms shared;
  std::set_intersection(of_firsts.begin(), of_firsts.end(), of_seconds.begin(), of_seconds.end(),
                        std::back_inserter(shared));
  Int rows = 0;
  const std::vector<Sweep> first_sweeps = sweeps_of(firsts, shared, rows);
  const std::vector<Sweep> second_sweeps = sweeps_of(seconds, shared, rows);
  const bool is_plain = are_linear(terms_of(firsts[0])) && are_linear(terms_of(seconds[0]));
  if (rows > tally_limit || !determined_by(firsts[0].owner, of_firsts) ||
      (is_plain && rows > linear_tally_limit * Int(firsts.size() + seconds.size()))) {
    return {};
  }

  const std::vector<Axis> axes = comparable_axes(firsts, seconds);
  std::vector<Touch> touches;
  for (const Sweep& sweep : first_sweeps) {
    const auto keep = [&](const Touch& touch) {
      touches.push_back(touch);
      return true;
    };
    if (!sweep.run(shared.size(), axes, keep)) return {};
  }
  // Sorted so, the first and the last touch of a cell show whether it has several owners.
  std::stable_sort(touches.begin(), touches.end(), [](const Touch& a, const Touch& b) {
    return a.key != b.key ? a.key < b.key : a.owner < b.owner;
  });
  Tally result{true};
  for (const Sweep& sweep : second_sweeps) {
    const auto probe = [&](const Touch& touch) {
      const auto [begin, end] =
          std::equal_range(touches.begin(), touches.end(), touch,
                           [](const Touch& a, const Touch& b) { return a.key < b.key; });
      if (begin == end || (begin->owner == touch.owner && (end - 1)->owner == touch.owner))
        return true;
      const Touch& other = begin->owner != touch.owner ? *begin : *(end - 1);
      result = {false, firsts.size() > 1
                           ? 1
                           : first_sweeps[0].values_in(other.row) && sweep.values_in(touch.row)};
      return false;
    };
    if (!sweep.run(shared.size(), axes, probe)) return {};
    if (!result.is_apart) break;
  }
  return result;
}

}  // namespace phasecl::verifier
