#include <stb_image.h>
#include <stb_image_write.h>

#include <blur_kernels.hpp>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <memory>
#include <system_error>

namespace {

using Pixel = phasecl::Vec<std::uint8_t, 4>;
using Image = phasecl::Buffer<Pixel, 2>;

Image load_image(const cl::CommandQueue& queue, const std::string& path) {
  if (!std::ifstream(path))
    throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load(path.c_str(), &width, &height, &channels, sizeof(Pixel)), stbi_image_free);
  if (!pixels) {
    const char* reason = stbi_failure_reason();
    throw std::runtime_error(
        "cannot read " + path + " as a PNG or JPEG image: " +
        (reason != nullptr && *reason != 0 ? reason : "it is damaged"));
  }
  Image image(queue, phasecl::uninitialized, phasecl::shape(height, width));
  image.write_bytes(std::as_bytes(std::span(pixels.get(), image.bytes())));
  return image;
}

void save_png(const Image& image, const std::string& path) {
  const std::vector<Pixel> pixels = image.read();
  std::string png;
  const auto keep = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
  };
  if (stbi_write_png_to_func(
          keep, &png, static_cast<int>(image.extent(1)), static_cast<int>(image.extent(0)),
          sizeof(Pixel), pixels.data(), 0) == 0) {
    throw std::runtime_error("the image is too large to encode as a PNG");
  }
  std::ofstream out(path, std::ios::binary);
  if (!(out << png << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: blur INPUT OUTPUT.png\nBlurs a PNG or JPEG image.\n";
    return 2;
  }
  const cl::CommandQueue queue = phasecl::default_queue();
  const Image image = load_image(queue, argv[1]);
  const Image blurred(queue, phasecl::shape(image.extent(0), image.extent(1)));

  const blur_kernels::blur run(queue);
  run(image, blurred);

  save_png(blurred, argv[2]);
  std::cout << "wrote " << argv[2] << ", " << image.extent(1) << " x " << image.extent(0) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "blur: " << error.what() << '\n';
  return 1;
}
