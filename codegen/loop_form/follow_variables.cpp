#include <map>

#include "codegen/loop_form/passes.hpp"
#include "codegen/loop_form/tidy.hpp"
#include "codegen/tools/blocks.hpp"
#include "ir/build.hpp"

namespace phasecl::codegen::loop_form {
namespace {

constexpr int most_while_trips = 16;

/// The integer variables that hold a constant at one point of the kernel.
using Constants = std::map<ir::SymbolId, ir::Expr>;

class Follower {
 public:
  explicit Follower(ir::Kernel& kernel) : kernel_(kernel), ranges_(kernel), budget_(kernel) {}

  int unrolled = 0;

  void follow(ir::Block& block, Constants& known) {
    replace_statements(block, [&](ir::Stmt& stmt) -> std::optional<ir::Block> {
      if (const auto* loop = stmt.as<ir::While>()) {
        if (auto trips = unroll(*loop, known)) return trips;
      }
      follow(stmt, known);
      return ir::Block{std::move(stmt)};
    });
  }

 private:
  ir::Expr folded(const ir::Expr& whole, const Constants& known) const {
    return ir::rewrite(whole, [&](const ir::Expr& e) {
      const auto found = known.find(e->symbol);
      return found != known.end() ? found->second : simplify_node(e, ranges_);
    });
  }

  void follow(ir::Stmt& stmt, Constants& known) {
    auto* assign = stmt.as<ir::Assign>();
    auto* declare = stmt.as<ir::Declare>();
    if (declare != nullptr) return set(declare->symbol, declare->initial, known);
    if (assign != nullptr && assign->place->operands.empty()) {
      return set(assign->place->symbol, assign->value, known);
    }
    for (const ir::SymbolId changed : ir::changed_in(stmt)) known.erase(changed);
    for (ir::Expr* own : ir::expressions_of(stmt)) *own = folded(*own, known);
    for (ir::Block* nested : ir::blocks_of(stmt)) {
      Constants inside = known;
      follow(*nested, inside);
    }
  }

  void set(ir::SymbolId variable, ir::Expr& value, Constants& known) const {
    value = folded(value, known);
    known.erase(variable);
    if (ir::constant_value(value)) known[variable] = value;
  }

  /// All trips of a loop, if constants decide each of its few tests.
  std::optional<ir::Block> unroll(const ir::While& loop, Constants& known) {
    Constants after = known;
    ir::Block trips;
    for (int count = 0; count <= most_while_trips; ++count) {
      ir::Block copy = copy_of(kernel_, {{loop}});
      ir::While& trip = *copy[0].as<ir::While>();
      if (contains<ir::While>(trip.header)) return std::nullopt;
      follow(trip.header, after);
      const auto goes_on = ir::constant_value(folded(trip.condition, after));
      append(trips, std::move(trip.header));
      if (goes_on == 0) {
        ++unrolled;
        known = std::move(after);
        return trips;
      }
      if (!goes_on || !budget_.spend(node_count(trip.body))) return std::nullopt;
      follow(trip.body, after);
      append(trips, std::move(trip.body));
    }
    return std::nullopt;
  }

  ir::Kernel& kernel_;
  Ranges ranges_;
  Budget budget_;
};

}  // namespace

int follow_variables(ir::Kernel& kernel) {
  Follower follower(kernel);
  Constants known;
  follower.follow(kernel.body, known);
  tidy(kernel);
  return follower.unrolled;
}

}  // namespace phasecl::codegen::loop_form
