#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/corpus/corpus.hpp"
#include "tests/evidence/judge.hpp"

// Each command prints what it found, and gives whether all was as it should be.
namespace evidence {

struct Options {
  int threads = 1;
  std::uint64_t first_seed = 0;
  int count = 20'000;     // of random kernels
  int device_every = 50;  // one seed in so many also runs on the device; 0 for none
  std::string only;       // a part of the names of the corpus kernels to take
  int corpus_every = 1;   // one in so many of them is taken
  bool is_brief = false;  // for each corpus kernel: one form, one refuted twin, one tripwire
};

/// These share the work among the threads.
void for_each_seed(const Options& options, const std::function<void(std::uint64_t)>& job);
void for_each_entry(const Options& options, const std::function<void(const corpus::Entry&)>& job);
using Count = std::atomic<int>;

/// Prints the error, if there is one, and counts it.
int tell(const std::string& subject, const std::string& error);

bool check_random_kernels(const Options& options);
/// Prints the first seed's kernel and report, and shrinks it if something is wrong.
bool show_random_kernel(const Options& options);
bool check_corpus(const Options& options);
bool check_twins(const Options& options);
bool check_tripwires(const Options& options);
bool check_barrier_mutants(const Options& options);
/// Starts the program again under Oclgrind, with the same `arguments`.
bool check_with_oclgrind(Options options, std::vector<char*> arguments);

/// Two groups or more of every corpus kernel, the last of them partial.
inline constexpr corpus::Size ragged_size = 601;

}  // namespace evidence
