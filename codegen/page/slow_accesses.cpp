#include "codegen/page/slow_accesses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "ir/print.hpp"

namespace phasecl::codegen::page {
namespace {

constexpr std::int64_t word_bytes = 4;
constexpr std::int64_t banks = 32;
constexpr std::int64_t words_in_a_sector = 8;

/// The words that one sub-group asks for at once.
using Request = std::set<std::int64_t>;

/// How many transfers a request takes, and how few it could.
struct Cost {
  std::int64_t taken = 1;
  std::int64_t least = 1;
};

Cost cost_in_banks(const Request& words) {
  std::array<std::int64_t, banks> loads{};
  for (const std::int64_t word : words) ++loads.at(word % banks);
  return {*std::max_element(loads.begin(), loads.end()), (std::ssize(words) + banks - 1) / banks};
}

Cost cost_in_sectors(const Request& words) {
  std::set<std::int64_t> sectors;
  for (const std::int64_t word : words) sectors.insert(word / words_in_a_sector);
  return {std::ssize(sectors), (std::ssize(words) + words_in_a_sector - 1) / words_in_a_sector};
}

/// Items that run an access for the same time are taken to run it together.
std::map<std::pair<int, int>, Request> requests_of(const ir::Kernel& kernel, const Trip& trip,
                                                   const verifier::Event& access) {
  const ir::Type& type = kernel.symbols[access.node->symbol].type;
  const std::vector<ir::Leaf> leaves = ir::leaves_of(type);
  const std::size_t element_bytes = ir::size_of(type);
  std::vector<int> runs(kernel.group_size());
  std::map<std::pair<int, int>, Request> requests;
  for (const auto& [event, cell] : trip.touches) {
    if (event.node != access.node || event.writes != access.writes) continue;
    if (event.part == 0) ++runs[event.item];
    const ir::Leaf leaf = leaves[cell.leaf];
    const auto first = static_cast<std::int64_t>(cell.element * element_bytes + leaf.offset);
    for (std::int64_t byte = first; byte < first + bits_of(leaf.scalar) / 8; byte += word_bytes) {
      requests[{event.item / subgroup_size, runs[event.item]}].insert(byte / word_bytes);
    }
  }
  return requests;
}

std::string judge(const ir::Kernel& kernel, const std::vector<Trip>& trips,
                  const verifier::Event& access) {
  const bool is_local = kernel.symbols[access.node->symbol].storage == ir::Storage::local;
  Cost worst;
  for (const Trip& trip : trips) {
    for (const auto& [when, words] : requests_of(kernel, trip, access)) {
      const Cost cost = is_local ? cost_in_banks(words) : cost_in_sectors(words);
      // A run that starts within a sector, or spans two rows, is as good as it can be.
      const bool is_slow =
          cost.taken >= 2 * cost.least && (is_local || cost.taken > cost.least + 2);
      if (is_slow && cost.taken * worst.least > worst.taken * cost.least) worst = cost;
    }
  }
  if (worst.taken == worst.least) return {};
  const std::string text = fmt::format("the {} of {}", access.writes ? "write" : "read",
                                       ir::to_string(kernel, ir::make(*access.node)));
  if (is_local) {
    return fmt::format("Bank conflict: {} takes {} turns where {} would do.", text, worst.taken,
                       worst.least);
  }
  return fmt::format("Uncoalesced: {} moves {} sectors of 32 bytes where {} would do.", text,
                     worst.taken, worst.least);
}

}  // namespace

std::vector<std::string> slow_accesses(const ir::Kernel& kernel, const std::vector<Trip>& trips) {
  std::vector<std::string> sentences;
  std::set<std::pair<const ir::Node*, bool>> judged;
  for (const Trip& trip : trips) {
    for (const auto& [event, cell] : trip.touches) {
      if (!judged.emplace(event.node, event.writes).second) continue;
      std::string sentence = judge(kernel, trips, event);
      if (!sentence.empty() && std::count(sentences.begin(), sentences.end(), sentence) == 0) {
        sentences.push_back(std::move(sentence));
      }
    }
  }
  return sentences;
}

}  // namespace phasecl::codegen::page
