#include "tests/evidence/commands.hpp"

#include <fmt/core.h>

#include <future>
#include <stdexcept>

namespace evidence {
namespace {

void on_threads(int threads, std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(threads);
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t k = next++; k < count; k = next++) job(k);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace

void for_each_seed(const Options& options, const std::function<void(std::uint64_t)>& job) {
  on_threads(options.threads, options.count, [&](std::size_t k) { job(options.first_seed + k); });
}

void for_each_entry(const Options& options, const std::function<void(const corpus::Entry&)>& job) {
  std::vector<const corpus::Entry*> chosen;
  for (int k = 0; const corpus::Entry& entry : corpus::entries()) {
    if (entry.kernel.name.find(options.only) == std::string::npos) continue;
    if (k++ % options.corpus_every == 0) chosen.push_back(&entry);
  }
  if (chosen.empty()) throw std::invalid_argument("no kernel's name contains " + options.only);
  on_threads(options.threads, chosen.size(), [&](std::size_t k) { job(*chosen[k]); });
}

int tell(const std::string& subject, const std::string& error) {
  if (!error.empty()) fmt::print("{}: error: {}\n", subject, error);
  return error.empty() ? 0 : 1;
}

}  // namespace evidence
