#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

// What the benchmarks share: options, timing, tables and JSON.
namespace bench {

struct Options {
  std::string json;               // the file to write
  std::vector<std::string> only;  // parts of the names of the jobs to run; none means all
  double seconds = 1;             // to spend on timing one job
  double scale = 1;               // of the inputs' sizes

  bool wants(const std::string& job) const;
};

/// One way of doing a job.
struct Contender {
  std::function<void()> run;            // returns when the work is done
  std::function<void()> reset = [] {};  // untimed, before each run
};

/// Each contender's median seconds a run. After a warm-up they take turns, so that a change in the
/// machine's speed meets them all, for about `seconds` and at least three rounds.
std::vector<double> median_seconds(const std::vector<Contender>& contenders, double seconds);

double median(std::vector<double> values);
double geometric_mean(const std::vector<double>& values);

/// Prints tables as their rows come, and keeps them for the JSON file.
class Tables {
 public:
  using Cell = std::variant<std::string, double>;
  struct Table {
    std::string title;
    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows;
  };

  /// Such as the device's name.
  void fact(const std::string& name, const std::string& value);
  void start(const std::string& title, const std::vector<std::string>& columns);
  void row(const std::vector<Cell>& cells);

  std::string json() const;

 private:
  std::vector<std::pair<std::string, std::string>> facts_;
  std::vector<Table> tables_;
};

/// A benchmark's `main`. `body` throws if an output is wrong.
int run(int argc, char** argv, const std::string& name,
        const std::function<void(const Options&, Tables&)>& body);

}  // namespace bench
