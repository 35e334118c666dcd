#include <nlohmann/json.hpp>

#include <phasecl/report.hpp>

namespace phasecl {
namespace {

using Json = nlohmann::ordered_json;

Json settings_json(const std::vector<Witness::Setting>& settings) {
  Json object = Json::object();
  for (const Witness::Setting& setting : settings) {
    const Json number = Json::parse(setting.value, nullptr, false);
    object[setting.name] = number.is_number() ? number : Json(setting.value);
  }
  return object;
}

Json witness_json(const Witness& witness) {
  Json items = Json::array();
  for (const Witness::Actor& actor : witness.actors) {
    items.push_back({{"group", actor.group}, {"item", actor.item}});
  }
  return {{"arguments", settings_json(witness.arguments)},
          {"data", settings_json(witness.data)},
          {"items", items},
          {"element", witness.element},
          {"subscripts", witness.subscripts}};
}

Json fault_json(const Fault& fault) {
  Json sites = Json::array();
  for (const FaultSite& site : fault.sites) {
    sites.push_back({{"file", site.where.file},
                     {"line", site.where.line},
                     {"action", site.action},
                     {"expression", site.expression}});
  }
  return {{"kind", name_of(fault.kind)},
          {"file", fault.sites.front().where.file},
          {"line", fault.sites.front().where.line},
          {"message", fault.message + " " + fault.cure},
          {"sites", sites},
          {"witness", fault.witness ? witness_json(*fault.witness) : Json()}};
}

}  // namespace

std::string Report::json() const {
  Json report = {
      {"kernel", kernel},           {"verdict", name_of(verdict)}, {"milliseconds", milliseconds},
      {"faults", Json::array()},    {"barriers", Json::array()},   {"local_bytes", local_bytes},
      {"assumptions", assumptions}, {"not_proved", not_proved},    {"passes", Json::array()}};
  for (const Fault& fault : faults) report["faults"].push_back(fault_json(fault));
  for (const PlacedBarrier& barrier : barriers) {
    report["barriers"].push_back({{"fence", name_of(barrier.fence)},
                                  {"reason", barrier.reason},
                                  {"line", barrier.where.line}});
  }
  for (const PassNote& note : passes) {
    report["passes"].push_back({{"pass", note.pass}, {"note", note.text}});
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace phasecl
