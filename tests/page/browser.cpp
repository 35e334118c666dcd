#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/corpus/corpus.hpp"
#include "tests/page/page_of.hpp"

namespace {

/// Uses the page as a reader would, and leaves what it saw as the body's text.
constexpr const char* reader = R"js(<script>
const box = selector => document.querySelector(selector).getBoundingClientRect();
const slider = document.querySelector('.around .phase input');
slider.value = 2;
slider.dispatchEvent(new Event('input'));
const trips = [...slider.parentNode.querySelectorAll('.trip')].filter(trip => trip.offsetHeight > 0);
const plot = trips[0].querySelector('rect');
const {left, top: upper, width, height} = plot.getBoundingClientRect();
plot.dispatchEvent(new MouseEvent('mousemove', {clientX: left + width / 2, clientY: upper + height / 4}));
const [, item, element] = trips[0].querySelector('output').value.match(/item (\d+), element (\d+)/);
document.body.textContent = JSON.stringify({
  beside: box('#source').right <= box('#generated').left && box('#source').top == box('#generated').top,
  fits: document.documentElement.scrollWidth <= innerWidth,
  links: [...document.links].every(link => document.getElementById(link.hash.slice(1))),
  shown: trips.map(trip => trip.firstChild.textContent),
  written: Math.round(trips[0].querySelector('path.write').getBBox().width / 240 * 8),
  pointed: Math.abs(item - 64) <= 3 && Math.abs(element - 128) <= 3});
</script>)js";

}  // namespace

TEST_CASE("in a browser the page lays out, and its slider and pointer work") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("page-{}", getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "page.html") << page_of(corpus::entry("sum_sequential").kernel) << reader;
  setenv("FOLDER", folder.c_str(), 1);
  setenv("BROWSER", CHROMIUM, 1);
  // Chromium refuses to start as root with its sandbox.
  const std::string command = fmt::format(
      R"(cd "$FOLDER" && "$BROWSER" --headless {} --disable-gpu --disable-quic --no-first-run )"
      "--disable-background-networking --disable-component-update --disable-sync "
      "--user-data-dir=profile --window-size=1400,900 --dump-dom page.html >seen.html 2>log",
      geteuid() == 0 ? "--no-sandbox" : "");
  REQUIRE(std::system(command.c_str()) == 0);

  std::ifstream file(folder / "seen.html");
  const std::string seen{std::istreambuf_iterator<char>(file), {}};
  std::filesystem::remove_all(folder);
  const auto body = seen.find("<body>");
  // On the third trip, an eighth of the buffer is written.
  CHECK(seen.substr(body, seen.find("</body>") - body) ==
        R"(<body>{"beside":true,"fits":true,"links":true,"shown":["group (0, 0, 0), trip 3"],)"
        R"("written":1,"pointed":true})");
}
