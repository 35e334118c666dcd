#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include <phasecl/error.hpp>
#include <phasecl/launch/program.hpp>
#include <phasecl/tune/outputs.hpp>

namespace phasecl {

/// Two candidates disagree, or none can run.
struct TuneError : Error {
  using Error::Error;
};

struct TuneOptions {
  double seconds = 0.1;     // to spend on timing each candidate
  double tolerance = 1e-4;  // relative, between the floats that two candidates write
  bool compare = true;      // turn it off where the outputs' order is free, as in a queue
  std::ostream* progress = &std::clog;  // null for silence
};

/// What became of one candidate.
struct Trial {
  enum class Status : std::uint8_t { timed, not_proved, cannot_run };

  std::string label;
  Status status = Status::timed;
  double milliseconds = 0;  // the median of a launch and its wait
  std::string reason{};     // why it was not timed
};

namespace tuning {

/// Checks and times candidates on the same arguments.
class Trials {
 public:
  /// A built candidate. `run` returns when the launch is done.
  struct Candidate {
    std::vector<launch::Parameter> parameters;
    std::function<void()> run;
  };

  Trials(const TuneOptions& options, std::vector<Output> outputs, std::size_t count)
      : options_(options), outputs_(std::move(outputs)), count_(count) {}

  /// Whether the candidate is the fastest so far. The outputs are left as they were found.
  bool add(const std::string& label, const std::function<Candidate()>& build) {
    show("[", trials_.size() + 1, "/", count_, "] ", label, ": ");
    Trial trial{label};
    std::string disagreement;
    try {
      const Candidate candidate = build();
      candidate.run();
      disagreement = compare(label, candidate);
      if (disagreement.empty()) trial.milliseconds = time(candidate);
    } catch (const LaunchError& error) {
      trial = {label, Trial::Status::cannot_run, 0, error.what()};
    } catch (const Error& error) {
      trial = {label, Trial::Status::not_proved, 0, error.what()};
    }
    for (const Output& output : outputs_) output.restore();
    if (!disagreement.empty()) {
      show("wrong\n");
      throw TuneError(disagreement);
    }
    return record(trial);
  }

  /// Throws if none was timed.
  const std::vector<Trial>& all() const {
    if (fastest_) return trials_;
    std::string message =
        trials_.empty() ? "there is no candidate to tune" : "no candidate can run";
    for (const Trial& trial : trials_)
      message += launch::join("\n", trial.label, ": ", trial.reason);
    throw TuneError(message);
  }

 private:
  void show(const auto&... parts) const {
    if (options_.progress != nullptr) *options_.progress << launch::join(parts...) << std::flush;
  }

  bool record(const Trial& trial) {
    trials_.push_back(trial);
    if (trial.status != Trial::Status::timed) {
      show("skipped: ", trial.reason.substr(0, trial.reason.find('\n')), "\n");
      return false;
    }
    const bool is_fastest = !fastest_ || trial.milliseconds < *fastest_;
    if (is_fastest) fastest_ = trial.milliseconds;
    show(trial.milliseconds, " ms", is_fastest ? ", the best so far\n" : "\n");
    return is_fastest;
  }

  std::string compare(const std::string& label, const Candidate& candidate) {
    if (!options_.compare) return {};
    if (!first_label_) first_label_ = label;
    for (Output& output : outputs_) {
      if (const auto difference = output.difference_from_first(options_.tolerance)) {
        return launch::join("the candidates disagree: with ", label, ", ",
                            candidate.parameters[output.position()].name, *difference, " as with ",
                            *first_label_);
      }
    }
    return {};
  }

  double time(const Candidate& candidate) const {
    using Clock = std::chrono::steady_clock;
    const auto since = [](Clock::time_point start) {
      return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    };
    std::vector<double> times;
    for (const auto begin = Clock::now();
         times.size() < 3 || since(begin) < options_.seconds * 1e3;) {
      // A kernel that works in place must meet the same data each time.
      for (const Output& output : outputs_) {
        if (output.is_read()) output.restore();
      }
      const auto start = Clock::now();
      candidate.run();
      times.push_back(since(start));
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
  }

  TuneOptions options_;
  std::vector<Output> outputs_;
  std::size_t count_;
  std::vector<Trial> trials_;
  std::optional<double> fastest_;
  std::optional<std::string> first_label_;
};

}  // namespace tuning
}  // namespace phasecl
