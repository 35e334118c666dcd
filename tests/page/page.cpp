#include <doctest/doctest.h>

#include <phasecl/phasecl.hpp>

#include "codegen/page/sample.hpp"
#include "tests/corpus/corpus.hpp"
#include "tests/page/page_of.hpp"

using namespace phasecl;

namespace {

int count_in(const std::string& page, const std::string& part) {
  int count = 0;
  for (auto at = page.find(part); at != std::string::npos; at = page.find(part, at + 1)) ++count;
  return count;
}

/// A 32 x 32 tile is written by rows and read by columns.
std::string page_of_transpose(int padding) {
  return page_of(kernel("transpose", inout<float, 2>("a"), [&](Group& g, auto a) {
                   g.launch(groups(1), items(32, 32));
                   g.require(a.extent(0) == 32 && a.extent(1) == 32);
                   auto tile = g.local<float>("tile", 32, 32 + padding);
                   g.phase([&](Item i) { tile(i.y, i.x) = a(i.y, i.x); });
                   g.phase([&](Item i) { a(i.y, i.x) = tile(i.x, i.y); });
                 }).ir());
}

}  // namespace

TEST_CASE("a page has the source, the code, and each barrier with its reason") {
  const ir::Kernel& kernel = corpus::entry("sum_sequential").kernel;
  const std::string page = page_of(kernel);
  CHECK(count_in(page, "when(i &lt; s, [&amp;] { partial[i] += partial[i + s]; })") > 0);
  CHECK(count_in(page, "barrier(CLK_LOCAL_MEM_FENCE)") == 1);
  CHECK(count_in(page, "Barrier: local") == 1);
  CHECK(count_in(page, "class=\"phase\"") == 3);
  CHECK(count_in(page, "class=\"slow\"") == 0);
  CHECK(count_in(page, "http") + count_in(page, "src=") == 0);
  CHECK(page == page_of(kernel));
}

TEST_CASE("bank conflicts are pointed out, and padding cures them") {
  CHECK(count_in(page_of_transpose(0), "the read of tile(i.x, i.y) takes 32 turns where 1") == 1);
  CHECK(count_in(page_of_transpose(1), "class=\"slow\"") == 0);
}

TEST_CASE("uncoalesced accesses are pointed out, and runs of a vector are not") {
  const std::string page = page_of(corpus::entry("transpose_naive_flat").kernel);
  CHECK(count_in(page, "class=\"slow\"") == 1);
  CHECK(count_in(page, "Uncoalesced: the write of t[") == 1);
  CHECK(count_in(page_of(corpus::entry("scale_by_fours").kernel), "class=\"slow\"") == 0);
}

TEST_CASE("a witness is marked, even where its access touches nothing") {
  const auto page_with = [](int offset) {
    return page_of(kernel("faulty", out<int>("y"), [&](Group& g, auto y) {
                     g.launch(groups(1), items(2));
                     g.require(y.size() == 1);
                     g.phase([&](Item) { y[offset] = 1; });
                   }).ir());
  };
  CHECK(count_in(page_with(0), "<title>item 0, element 0</title>") == 1);
  CHECK(count_in(page_with(0), "<title>item 1, element 0</title>") == 1);
  CHECK(count_in(page_with(0), "class=\"line faulty\"") == 1);
  CHECK(count_in(page_with(5), "<title>item 0, element 5</title>") == 1);
}

TEST_CASE("names stay text") {
  const std::string page = page_of(
      kernel("named", out<int>(std::string("<") + "img onload=\"x\">"), [](Group& g, auto y) {
        g.launch(groups(y.size()), items(1));
        g.phase([&](Item) { y[g.id()] = 1; });
      }).ir());
  CHECK(count_in(page, "<img") == 0);
  CHECK(count_in(page, "&lt;img onload=&quot;x&quot;&gt;") > 0);
}

TEST_CASE("every corpus kernel has a sample launch") {
  for (const corpus::Entry& entry : corpus::entries()) {
    INFO(entry.kernel.name);
    const auto arguments = codegen::page::sample_arguments(entry.kernel);
    REQUIRE(arguments);
    CHECK(verifier::group_counts(entry.kernel, *arguments).value()[0] > 0);
  }
}
