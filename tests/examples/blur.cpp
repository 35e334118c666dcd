#include <doctest/doctest.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>

namespace {

struct Picture {
  int width = 0, height = 0;
  std::vector<unsigned char> rgba;

  explicit Picture(const std::string& path) {
    int channels = 0;
    stbi_uc* pixels = stbi_load(path.c_str(), &width, &height, &channels, 4);
    REQUIRE(pixels != nullptr);
    rgba.assign(pixels, pixels + 4 * width * height);
    stbi_image_free(pixels);
  }

  double at(int y, int x, int channel) const {
    return rgba[4 * (std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)) + channel];
  }

  double blurred(int y, int x, int channel) const {
    constexpr std::array<double, 9> binomial = {1, 8, 28, 56, 70, 56, 28, 8, 1};
    double sum = 0, alpha = 0;
    for (int k = 0; k < 81; ++k) {
      const int row = y + k / 9 - 4, column = x + k % 9 - 4;
      const double weight = binomial[k / 9] * binomial[k % 9] / 65536 * at(row, column, 3);
      sum += weight * at(row, column, channel);
      alpha += weight;
    }
    return channel == 3 || alpha == 0 ? alpha : sum / alpha;
  }
};

struct BlurFixture {
  std::filesystem::path folder = "blur " + std::to_string(getpid());
  std::string input = folder / "in", output = folder / "out.png";

  BlurFixture() { create_directories(folder); }
  ~BlurFixture() { remove_all(folder); }

  /// What it printed, if it failed.
  std::string blur() const {
    const std::string log = folder / "log";
    const int status = std::system(
        ("'" BLUR_PROGRAM "' '" + input + "' '" + output + "' >/dev/null 2>'" + log + "'").c_str());
    REQUIRE(WIFEXITED(status));
    std::ostringstream errors;
    errors << std::ifstream(log).rdbuf();
    CHECK((WEXITSTATUS(status) == 0) == errors.str().empty());
    return errors.str();
  }

  void write_noise(int width, int height, int channels, bool as_jpeg) const {
    std::vector<unsigned char> noise(width * height * channels);
    std::generate(noise.begin(), noise.end(), std::mt19937(width));
    REQUIRE((as_jpeg ? stbi_write_jpg(input.c_str(), width, height, channels, noise.data(), 90)
                     : stbi_write_png(input.c_str(), width, height, channels, noise.data(), 0)));
  }
};

}  // namespace

TEST_CASE_FIXTURE(BlurFixture, "blur matches a host blur at any size") {
  const int cases[][4] = {
      {1, 1, 3, 0}, {1, 40, 1, 0}, {16, 16, 2, 0}, {67, 33, 4, 0}, {50, 3, 3, 1}};
  for (const auto& [width, height, channels, as_jpeg] : cases) {
    write_noise(width, height, channels, as_jpeg != 0);
    REQUIRE(blur().empty());
    const Picture before(input), after(output);
    REQUIRE(after.rgba.size() == before.rgba.size());
    double worst = 0;
    for (int k = 0; k < 4 * width * height; ++k) {
      worst = std::max(
          worst, std::abs(after.rgba[k] - before.blurred(k / 4 / width, k / 4 % width, k % 4)));
    }
    CHECK(worst < 0.51);
  }
}

TEST_CASE_FIXTURE(BlurFixture, "blur names a file that it cannot read or write") {
  CHECK(blur().starts_with("blur: cannot read " + input + ": No such file"));
  std::ofstream(input) << "not an image";
  CHECK(blur().starts_with("blur: cannot read " + input + " as a PNG or JPEG image"));
  write_noise(40, 40, 3, false);
  std::filesystem::resize_file(input, 500);
  CHECK(blur().starts_with("blur: cannot read " + input + " as a PNG or JPEG image"));
  CHECK_FALSE(std::filesystem::exists(output));

  write_noise(4, 4, 3, false);
  output = folder / "missing" / "out.png";
  CHECK(blur().starts_with("blur: cannot write " + output));
}
