#include "verify/report/describe.hpp"

#include <fmt/format.h>

#include <utility>

#include "ir/build.hpp"
#include "ir/print.hpp"
#include "ir/walk.hpp"

namespace phasecl::verifier {
namespace {

using Cause = Obligation::Cause;

Location location_of(const ir::Expr& e, const ir::Stmt& stmt) {
  return e->where.line != 0 ? e->where : stmt.where;
}

/// With the unnamed `let`s that it reads written out, as the user knows no name for them.
std::string source_text(const ir::Kernel& kernel, const ir::Expr& e) {
  return ir::to_string(
      kernel, ir::rewrite(e, [&](ir::Expr node) {
        const ir::SymbolId id = node->op == ir::Op::read ? node->symbol : -1;
        if (id < 0 || !kernel.symbols[id].name.empty() || kernel.symbols[id].mode != ir::Mode::in)
          return node;
        ir::for_each_stmt(kernel.body, [&](const ir::Stmt& stmt) {
          const auto* declare = stmt.as<ir::Declare>();
          if (declare != nullptr && declare->symbol == id) node = declare->initial;
        });
        return node;
      }));
}

std::string number_text(ir::Scalar type, ir::Number number) {
  if (ir::is_float(type)) return fmt::format("{}", number.real);
  return type == ir::Scalar::u64 ? fmt::to_string(static_cast<std::uint64_t>(number.integer))
                                 : fmt::to_string(number.integer);
}

/// Such as ".position.y".
std::string leaf_suffix(const ir::Type& type, std::size_t leaf) {
  if (type.is_scalar()) return "";
  if (!type.record)
    return type.lanes <= 4 ? fmt::format(".{}", "xyzw"[leaf]) : fmt::format(".lane({})", leaf);
  std::size_t field = type.record->fields.size() - 1;
  while (ir::first_leaf(*type.record, field) > leaf) --field;
  const ir::Field& member = type.record->fields[field];
  return "." + member.name + leaf_suffix(member.type, leaf - ir::first_leaf(*type.record, field));
}

std::string element_text(const ir::Kernel& kernel, ir::SymbolId array,
                         const std::vector<std::int64_t>& subscripts) {
  const std::string list = fmt::to_string(fmt::join(subscripts, ", "));
  return ir::name_of(kernel, array) +
         (subscripts.size() == 1 ? "[" + list + "]" : "(" + list + ")");
}

std::vector<Witness::Setting> arguments_of(const ir::Kernel& kernel, const Launch& launch) {
  std::vector<Witness::Setting> settings;
  for (ir::SymbolId id = 0; id < kernel.parameter_count; ++id) {
    const ir::Symbol& symbol = kernel.symbols[id];
    const Argument& argument = launch.arguments[id];
    for (int axis = 0; axis < symbol.rank; ++axis) {
      settings.push_back({ir::to_string(kernel, ir::extent(kernel, id, axis)),
                          fmt::to_string(argument.extents[axis])});
    }
    for (std::size_t leaf = 0; leaf < argument.leaves.size(); ++leaf) {
      settings.push_back(
          {symbol.name + leaf_suffix(symbol.type, leaf),
           number_text(ir::leaves_of(symbol.type)[leaf].scalar, argument.leaves[leaf])});
    }
  }
  return settings;
}

std::vector<Witness::Setting> data_of(const ir::Kernel& kernel, const Replay& replay) {
  std::vector<Witness::Setting> settings;
  for (const auto& [cell, number] : replay.data) {
    const ir::Type& type = kernel.symbols[cell.symbol].type;
    std::vector<std::int64_t> subscripts = replay.launch.arguments[cell.symbol].extents;
    std::int64_t rest = cell.element;
    for (auto axis = subscripts.rbegin(); axis != subscripts.rend(); ++axis) {
      rest /= std::exchange(*axis, rest % *axis);
    }
    settings.push_back(
        {element_text(kernel, cell.symbol, subscripts) + leaf_suffix(type, cell.leaf),
         number_text(ir::leaves_of(type)[cell.leaf].scalar, number)});
  }
  if (replay.other_data != nullptr) settings.push_back({"other elements", replay.other_data});
  return settings;
}

Witness witness_of(const ir::Kernel& kernel, const Replay& replay) {
  const SeenFault& seen = replay.seen;
  Witness witness{arguments_of(kernel, replay.launch),
                  data_of(kernel, replay),
                  {{seen.event.group, seen.event.item}},
                  seen.subscripts,
                  "",
                  std::make_shared<const Launch>(replay.launch)};
  if (seen.earlier) {
    witness.actors.insert(replay.is_swapped ? witness.actors.begin() : witness.actors.end(),
                          {seen.earlier->group, seen.earlier->item});
  }
  if (ir::is_read(*seen.event.node)) {
    const ir::SymbolId array = seen.event.node->symbol;
    witness.element = element_text(kernel, array, seen.subscripts);
    if (seen.kind != FaultKind::bounds)
      witness.element += leaf_suffix(kernel.symbols[array].type, seen.leaf);
  }
  return witness;
}

std::string actor_text(const ir::Kernel& kernel, const Witness::Actor& actor) {
  const auto is_flat = [&](int d) { return ir::constant_value(kernel.groups[d]) == 1; };
  const int dimensions = !is_flat(2) ? 3 : !is_flat(1) ? 2 : 1;
  const std::string id =
      fmt::to_string(fmt::join(actor.group.begin(), actor.group.begin() + dimensions, ", "));
  return fmt::format("item {} of group {}", actor.item, dimensions == 1 ? id : "(" + id + ")");
}

std::string launch_text(const Witness& witness) {
  std::vector<std::string> parts;
  for (const auto* settings : {&witness.arguments, &witness.data}) {
    for (const Witness::Setting& setting : *settings)
      parts.push_back(setting.name + " = " + setting.value);
  }
  return parts.empty() ? "" : fmt::format(", with {}", fmt::join(parts, ", "));
}

std::string failure_text(const ir::Kernel& kernel, const Obligation& obligation,
                         const Fault& fault) {
  const FaultSite& site = fault.sites[0];
  switch (obligation.cause) {
    case Cause::subscript:
      return fault.witness ? fmt::format("{} {}, which is out of bounds, at {}", site.action,
                                         fault.witness->element, site.expression)
                           : fmt::format("{} {} out of bounds", site.action, site.expression);
    case Cause::lane:
      return fmt::format("picks a lane that the {} lanes of {} do not have",
                         obligation.node->operands[0]->type.lanes,
                         ir::to_string(kernel, obligation.node->operands[0]));
    case Cause::zero_divisor: return "divides by zero in " + site.expression;
    case Cause::lowest_by_minus_one:
      return "divides the lowest integer by -1 in " + site.expression;
    case Cause::value:
      return "works out " + site.expression + ", an Index that does not fit 64 bits";
    case Cause::shift_count:
      return "shifts an Index by less than 0 or more than 63 in " + site.expression;
    case Cause::step:
      return "starts a loop whose step, or whose first value for doubling, is less than 1";
    default: return "steps a loop's counter past 64 bits";
  }
}

std::string event_text(const ir::Kernel& kernel, const Suspect& suspect, const Fault& fault) {
  const std::optional<Witness>& witness = fault.witness;
  const std::string who = witness ? actor_text(kernel, witness->actors[0]) : "an item";
  if (suspect.obligation != nullptr)
    return who + " " + failure_text(kernel, *suspect.obligation, fault);
  const FaultSite& first = fault.sites[0];
  const std::string& element = witness ? witness->element : first.expression;
  if (suspect.second == nullptr)
    return fmt::format("{} reads {} before any item has written it", who, element);
  const FaultSite& second = fault.sites[1];
  const bool in_group = suspect.kind == FaultKind::race;
  return fmt::format("{} {} {} (line {}) and {} {} it (line {}){}", who, first.action, element,
                     first.where.line,
                     witness    ? actor_text(kernel, witness->actors[1])
                     : in_group ? "another"
                                : "an item of another group",
                     second.action, second.where.line, in_group ? " in the same phase" : "");
}

}  // namespace

FaultSite site_of(const ir::Kernel& kernel, const Access& access) {
  const char* action = access.atomic != nullptr
                           ? (access.writes ? "atomically changes" : "atomically reads")
                           : (access.writes ? "writes" : "reads");
  return {location_of(ir::root_of(access.place), *access.stmt), action,
          source_text(kernel, access.place), kernel.symbols[access.symbol].name};
}

Fault describe(const Summary& summary, const Suspect& suspect,
               const std::optional<Replay>& replay) {
  const ir::Kernel& kernel = summary.kernel;
  Fault fault{suspect.kind, {}, "", cure_for(summary, suspect), {}};
  if (const Obligation* obligation = suspect.obligation) {
    const bool is_access = obligation->cause == Cause::subscript;
    fault.sites.push_back({location_of(obligation->node, *obligation->stmt),
                           !is_access           ? "fails"
                           : obligation->writes ? "writes"
                                                : "reads",
                           source_text(kernel, obligation->node),
                           is_access ? kernel.symbols[obligation->node->symbol].name : ""});
  }
  for (const Access* access : {suspect.first, suspect.second}) {
    if (access != nullptr) fault.sites.push_back(site_of(kernel, *access));
  }
  if (replay) fault.witness = witness_of(kernel, *replay);
  const std::string event = event_text(kernel, suspect, fault);
  if (fault.witness) {
    fault.message = event + launch_text(*fault.witness) + ".";
  } else if (suspect.answer == logic::Answer::undecided) {
    fault.message = fmt::format(
        "it is not proved that this never happens, though it may not: {}. The question used up the "
        "prover's budget; simpler subscripts, or a clamp or guard right at the access, would help.",
        event);
  } else {
    fault.message = fmt::format(
        "it is not proved that this never happens, though it may not: {}. No launch that was tried "
        "shows it. The proof knows of data from memory, of floats and of a variable that a loop "
        "changes irregularly only what guards, clamps and masks say.",
        event);
  }
  return fault;
}

}  // namespace phasecl::verifier
