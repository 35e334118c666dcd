#include "codegen/page/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codegen/page/html.hpp"
#include "ir/print.hpp"

namespace phasecl::codegen::page {
namespace {

constexpr double plot_width = 240;
constexpr double plot_height = 120;

/// The elements that a plot spans.
struct Axis {
  std::int64_t first;
  std::int64_t last;

  void include(std::int64_t element) {
    first = std::min(first, element);
    last = std::max(last, element);
  }
};

/// A local buffer is shown whole, so that its trips compare; of a global one, what is touched.
std::map<ir::SymbolId, Axis> axes_of(const ir::Kernel& kernel, const Trip& trip) {
  std::map<ir::SymbolId, Axis> axes;
  const auto include = [&](ir::SymbolId buffer, std::int64_t element) {
    const ir::Symbol& symbol = kernel.symbols[buffer];
    const bool is_local = symbol.storage == ir::Storage::local;
    const Axis start = is_local ? Axis{0, symbol.size() - 1} : Axis{element, element};
    axes.try_emplace(buffer, start).first->second.include(element);
  };
  for (const Touch& touch : trip.touches) include(touch.cell.symbol, touch.cell.element);
  for (const Mark& mark : trip.marks) include(mark.buffer, mark.element);
  return axes;
}

const char* kind_of(const verifier::Event& event) {
  if (event.atomic) return "atomic";
  return event.writes ? "write" : "read";
}

std::string plot(const ir::Kernel& kernel, const Trip& trip, ir::SymbolId buffer, Axis axis) {
  const int items = kernel.group_size();
  const auto x = [&](std::int64_t element) {
    return int((double(element - axis.first) + 0.5) * plot_width /
               double(axis.last - axis.first + 1));
  };
  const auto y = [&](int item) { return int((item + 0.5) * plot_height / items); };

  std::map<std::string, std::set<std::pair<int, int>>> dots;
  for (const auto& [event, cell] : trip.touches) {
    if (cell.symbol == buffer) dots[kind_of(event)].emplace(x(cell.element), y(event.item));
  }
  std::string shapes;
  for (const auto& [kind, points] : dots) {
    shapes += fmt::format(R"(<path class="{}" d=")", kind);
    for (const auto& [left, top] : points) shapes += fmt::format("M{} {}h0", left, top);
    shapes += R"("/>)";
  }
  for (const Mark& mark : trip.marks) {
    if (mark.buffer != buffer) continue;
    shapes += fmt::format(R"(<path class="guide" d="M{0} 0V{1}"/>)"
                          R"(<circle class="mark" cx="{0}" cy="{2}" r="6">)"
                          "<title>item {3}, element {4}</title></circle>",
                          x(mark.element), plot_height, y(mark.item), mark.item, mark.element);
  }
  return fmt::format(
      R"(<figure><figcaption><b>{name}</b> {space} <output></output></figcaption>)"
      R"(<svg role="img" aria-label="items against elements of {name}" viewBox="-34 -8 284 146">)"
      R"(<rect width="{width}" height="{height}" data-first="{first}" data-last="{last}" data-items="{items}"/>)"
      R"(<text x="-5" y="8" class="end">0</text><text x="-5" y="64" class="end">item</text>)"
      R"(<text x="-5" y="{height}" class="end">{last_item}</text><text y="133">{first}</text>)"
      R"(<text x="100" y="133">element</text><text x="{width}" y="133" class="end">{last}</text>)"
      "{shapes}</svg></figure>\n",
      fmt::arg("name", escaped(ir::name_of(kernel, buffer))),
      fmt::arg("space", kernel.symbols[buffer].storage == ir::Storage::local ? "local" : "global"),
      fmt::arg("width", plot_width), fmt::arg("height", plot_height), fmt::arg("first", axis.first),
      fmt::arg("last", axis.last), fmt::arg("items", items), fmt::arg("last_item", items - 1),
      fmt::arg("shapes", shapes));
}

}  // namespace

std::string pictures(const ir::Kernel& kernel, const std::vector<Trip>& trips) {
  const auto faulty = std::find_if(trips.begin(), trips.end(),
                                   [](const Trip& trip) { return !trip.marks.empty(); });
  const std::size_t shown = faulty == trips.end() ? 0 : faulty - trips.begin();
  std::string html;
  if (trips.size() > 1) {
    html = fmt::format(R"(<input type="range" aria-label="trip" max="{}" value="{}">)",
                       trips.size() - 1, shown);
  }
  for (std::size_t k = 0; k < trips.size(); ++k) {
    const Trip& trip = trips[k];
    html += fmt::format(R"(<div class="trip"{}><p>group ({}), trip {}{}</p>)",
                        k == shown ? "" : " hidden", fmt::join(trip.group, ", "), trip.number,
                        trip.is_cut_short ? "; only the first items are shown" : "");
    for (const auto& [buffer, axis] : axes_of(kernel, trip))
      html += plot(kernel, trip, buffer, axis);
    html += "</div>\n";
  }
  return html;
}

}  // namespace phasecl::codegen::page
