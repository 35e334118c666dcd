#include "tests/benchmarks/harness/harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace bench {
namespace {

constexpr int fewest_rounds = 3;
constexpr std::size_t first_column_width = 26;
constexpr std::size_t least_column_width = 10;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string text_of(const Tables::Cell& cell) {
  const double* number = std::get_if<double>(&cell);
  if (number == nullptr) return std::get<std::string>(cell);
  const double size = std::fabs(*number);
  return fmt::format("{:.{}f}", *number, size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
}

void print_row(const std::vector<std::string>& columns, const std::vector<Tables::Cell>& cells) {
  fmt::print("{:<{}}", text_of(cells[0]), first_column_width);
  for (std::size_t k = 1; k < cells.size(); ++k) {
    fmt::print("  {:>{}}", text_of(cells[k]), std::max(least_column_width, columns.at(k).size()));
  }
  fmt::print("\n");
  std::fflush(stdout);
}

}  // namespace

bool Options::wants(const std::string& job) const {
  return only.empty() || std::any_of(only.begin(), only.end(), [&](const std::string& part) {
           return job.find(part) != std::string::npos;
         });
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / double(values.size()));
}

std::vector<double> median_seconds(const std::vector<Contender>& contenders, double seconds) {
  const auto time = [](const Contender& contender) {
    contender.reset();
    const double start = now();
    contender.run();
    return now() - start;
  };
  for (const Contender& contender : contenders) time(contender);
  std::vector<std::vector<double>> times(contenders.size());
  const double end = now() + seconds;
  for (int round = 0; round < fewest_rounds || now() < end; ++round) {
    for (std::size_t k = 0; k < contenders.size(); ++k) times[k].push_back(time(contenders[k]));
  }
  std::vector<double> medians(times.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return medians;
}

void Tables::fact(const std::string& name, const std::string& value) {
  facts_.emplace_back(name, value);
  fmt::print("{}: {}\n", name, value);
}

void Tables::start(const std::string& title, const std::vector<std::string>& columns) {
  tables_.push_back({title, columns, {}});
  fmt::print("\n{}\n", title);
  print_row(columns, {columns.begin(), columns.end()});
}

void Tables::row(const std::vector<Cell>& cells) {
  tables_.back().rows.push_back(cells);
  print_row(tables_.back().columns, cells);
}

std::string Tables::json() const {
  nlohmann::ordered_json all;
  for (const auto& [name, value] : facts_) all[name] = value;
  for (const Table& table : tables_) {
    auto& rows = all["tables"][table.title] = nlohmann::ordered_json::array();
    for (const std::vector<Cell>& cells : table.rows) {
      auto& row = rows.emplace_back();
      for (std::size_t k = 0; k < cells.size(); ++k) {
        std::visit([&](const auto& value) { row[table.columns[k]] = value; }, cells[k]);
      }
    }
  }
  return all.dump(2) + '\n';
}

int run(int argc, char** argv, const std::string& name,
        const std::function<void(const Options&, Tables&)>& body) {
  Options options;
  options.json = std::string(argv[0]) + ".json";
  CLI::App app("The " + name + " benchmark. PHASECL_DEVICE picks the device.");
  app.add_option("--json", options.json, "Where to write the results")->capture_default_str();
  app.add_option("--only", options.only, "Run the jobs whose names hold one of these");
  app.add_option("--seconds", options.seconds, "How long to time each job")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  app.add_option("--scale", options.scale, "A factor on the sizes of the inputs")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  try {
    Tables tables;
    body(options, tables);
    std::ofstream file(options.json);
    if (!(file << tables.json()).flush()) throw std::runtime_error("cannot write " + options.json);
    fmt::print("\nWrote {}\n", options.json);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}

}  // namespace bench
