#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <phasecl/jit.hpp>

#include "support.hpp"

using namespace phasecl;
namespace fs = std::filesystem;

namespace {

struct CacheFixture {
  fs::path folder = fs::temp_directory_path() / ("phasecl cache " + std::to_string(getpid()));
  ScopedSetting setting{"PHASECL_CACHE_DIR", folder};

  ~CacheFixture() { fs::remove_all(folder); }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  static void build_and_run() {
    const cl::CommandQueue queue = default_queue();
    const built::shift run(queue);
    const Buffer<int> y(queue, 3);
    run(Buffer<int>(queue, counting(3)), y, 0, 5);
    CHECK(y.read() == counting(3, 5));
  }
};

}  // namespace

TEST_CASE_FIXTURE(CacheFixture, "a built program is stored once and used again") {
  build_and_run();
  REQUIRE(files().size() == 1);
  const fs::path file = files()[0];
  const auto long_ago = fs::last_write_time(file) - std::chrono::hours(1);
  fs::last_write_time(file, long_ago);
  build_and_run();
  CHECK(fs::last_write_time(file) == long_ago);

  const built::shift unkept(default_queue(), {.wide = true, .keeps_binary = false});
  CHECK(files().size() == 1);
  const built::shift wide(default_queue(), {.wide = true});
  CHECK(files().size() == 2);
}

TEST_CASE_FIXTURE(CacheFixture, "a proof is stored, and serves only the very same kernel") {
  // Both variables have one name, so the kernels print alike.
  const auto pick = [](bool takes_first, float least) {
    return kernel("pick", inout<int>("x"), value<float>("by"), [&](Group& g, auto x, auto by) {
      g.launch(groups(1), items(2));
      g.require(x.size() == 2 && by > least);
      g.phase([&](Item i) {
        const auto first = let("at", i), second = let("at", 0 * i);
        x[takes_first ? first : second] += cast<int>(by);
      });
    });
  };
  const cl::CommandQueue queue = default_queue();
  const std::string source = jit(pick(true, 0.5F), queue).form().source;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  REQUIRE(files().size() == 2);
  for (const fs::path& file : files()) fs::last_write_time(file, long_ago);

  const auto run = jit(pick(true, 0.5F), queue);
  for (const fs::path& file : files()) CHECK(fs::last_write_time(file) == long_ago);
  CHECK(run.form().source == source);
  const Buffer<int> x(queue, 2);
  run(x, 2.0F);
  CHECK(x.read() == Ints{2, 2});
  CHECK_REFUSED(run(x, 0.5F), "0.5f < by");

  CHECK_THROWS_AS(jit(pick(false, 0.5F), queue), ProofError);
  CHECK_REFUSED(jit(pick(true, 3.0F), queue)(x, 2.0F), "3.0f < by");
}

TEST_CASE_FIXTURE(CacheFixture, "a damaged cache is repaired") {
  build_and_run();
  const fs::path file = files().at(0);
  const auto size = fs::file_size(file);
  for (const auto shorter : {size - 1, size / 2, std::uintmax_t{0}}) {
    fs::resize_file(file, shorter);
    build_and_run();
    CHECK(fs::file_size(file) > shorter);
  }
}

TEST_CASE_FIXTURE(CacheFixture, "an entry with any byte changed is a miss") {
  const launch::CacheEntry entry(folder, "key");
  entry.store([] { return "binary"; });
  CHECK(entry.load() == "binary");
  const fs::path file = files().at(0);
  for (std::uintmax_t k = 0; k < fs::file_size(file); ++k) {
    entry.store([] { return "binary"; });
    std::fstream(file, std::ios::in | std::ios::out).seekp(std::streamoff(k)).put('!');
    CHECK_FALSE(entry.load());
  }
}

TEST_CASE_FIXTURE(CacheFixture, "a cache that cannot be written costs only time") {
  std::ofstream(folder) << "a file is in the way";
  build_and_run();
  CHECK(fs::is_regular_file(folder));
}
