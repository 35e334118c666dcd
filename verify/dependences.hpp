#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "verify/proof/collisions.hpp"

namespace phasecl::verifier {

/// Two accesses by different items that a barrier must order.
struct Dependence {
  const Access* before;
  const Access* after;
};

/// Answers whether one step, a phase or a read between phases, must wait for another.
class Dependences {
 public:
  explicit Dependences(const Summary& summary);

  const Summary& summary() const { return summary_; }

  /// Whether the step touches memory of that space which items share.
  bool takes_part(const ir::Stmt& step, ir::Storage space) const {
    return steps_.contains({&step, space});
  }

  std::optional<Dependence> between(const ir::Stmt& before, const ir::Stmt& after,
                                    ir::Storage space, const Meeting& meeting);

 private:
  using Step = std::pair<const ir::Stmt*, ir::Storage>;
  using Lists = std::vector<Accesses>;

  std::optional<Dependence> search(const Lists& before, const Lists& after,
                                   const Meeting& meeting) const;

  const Summary& summary_;
  std::map<Step, Lists> steps_;  // by buffer and manner
  std::map<std::tuple<Step, const ir::Stmt*, Meeting>, std::optional<Dependence>> answers_;
};

/// Such as "line 12 reads partial[i + s] after another item writes partial[i] at line 9".
std::string describe(const ir::Kernel& kernel, const Dependence& dependence);

}  // namespace phasecl::verifier
