#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <phasecl/jit.hpp>
#include <phasecl/tune/trials.hpp>

namespace phasecl {

/// Every way to take one value from each list: `combinations({64, 128}, {1, 2, 4})` gives six.
template <std::copyable First, std::copyable... Rest>
std::vector<std::tuple<First, Rest...>> combinations(std::initializer_list<First> first,
                                                     std::initializer_list<Rest>... rest) {
  std::vector<std::tuple<First, Rest...>> all;
  for (const First& value : first) {
    if constexpr (sizeof...(Rest) == 0) {
      all.emplace_back(value);
    } else {
      for (const auto& others : combinations(rest...)) {
        all.push_back(std::tuple_cat(std::tuple<First>(value), others));
      }
    }
  }
  return all;
}

namespace tuning {

template <class Setting>
concept TupleLike = requires {
  std::tuple_size<Setting>::value;
};

/// A tuple's members are the function's arguments, unless it takes the tuple itself.
template <class Make, class Setting>
auto kernel_for(const Make& make, const Setting& setting) {
  if constexpr (std::invocable<const Make&, const Setting&>) {
    return make(setting);
  } else {
    static_assert(TupleLike<Setting>, "phasecl: tune's function must take one candidate");
    return std::apply(make, setting);
  }
}

template <class Setting>
std::string label_of(const Setting& setting, std::size_t position) {
  if constexpr (launch::Printable<Setting>) {
    return launch::join(setting);
  } else if constexpr (TupleLike<Setting>) {
    std::string label;
    std::apply([&](const auto&... part) { ((label += ", " + label_of(part, position)), ...); },
               setting);
    return "(" + label.erase(0, 2) + ")";
  } else {
    return launch::join("candidate ", position);
  }
}

template <class... P, class... Argument>
std::vector<Output> outputs_of(std::type_identity<Kernel<P...>>, const Argument&... arguments) {
  static_assert(sizeof...(P) == sizeof...(Argument),
                "phasecl: tune takes one argument for each of the kernel's parameters");
  std::vector<Output> outputs;
  std::size_t position = 0;
  const auto add = [&]<class Parameter>(std::type_identity<Parameter>, const auto& argument) {
    if constexpr (Parameter::mode != ir::Mode::in) {
      outputs.emplace_back(position, argument, type_of<typename Parameter::Type>(),
                           Parameter::mode);
    }
    ++position;
  };
  (add(std::type_identity<P>{}, arguments), ...);
  return outputs;
}

}  // namespace tuning

template <std::copyable Setting, std::derived_from<AnyLauncher> Run>
struct Tuned {
  Setting best;
  Run run;  // the best candidate, built
  double milliseconds;
  std::vector<Trial> trials;  // one for each candidate
};

/// Proves `make(candidate)` for each candidate, skips those that fail or that the device cannot
/// run, times the rest on `arguments`, and gives the fastest. Throws `TuneError` if two of them
/// write different outputs, or if none runs. The buffers end as they began.
template <std::copyable Setting, std::copy_constructible Make, class... Argument>
auto tune(const TuneOptions& options, const cl::CommandQueue& queue,
          const std::vector<Setting>& candidates, Make make, const Argument&... arguments) {
  using Made = decltype(tuning::kernel_for(make, candidates[0]));
  using Run = decltype(jit(std::declval<Made>(), queue));
  tuning::Trials trials(options, tuning::outputs_of(std::type_identity<Made>{}, arguments...),
                        candidates.size());
  std::optional<Run> latest;
  std::optional<Run> fastest;
  std::size_t best = 0;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    const auto build = [&] {
      latest = jit(tuning::kernel_for(make, candidates[k]), queue);
      const auto run = [&] { launch::check((*latest)(arguments...).wait(), "run a candidate"); };
      return tuning::Trials::Candidate{latest->program().parameters, run};
    };
    if (!trials.add(tuning::label_of(candidates[k], k), build)) continue;
    fastest = latest;
    best = k;
  }
  const std::vector<Trial>& all = trials.all();
  return Tuned<Setting, Run>{candidates[best], fastest.value(), all[best].milliseconds, all};
}

template <std::copyable Setting, std::copy_constructible Make, class... Argument>
auto tune(const cl::CommandQueue& queue, const std::vector<Setting>& candidates, Make make,
          const Argument&... arguments) {
  return tune(TuneOptions{}, queue, candidates, make, arguments...);
}

}  // namespace phasecl
