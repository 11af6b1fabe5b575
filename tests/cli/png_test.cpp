#include <png.h>

#include <array>

#include "desk.h"

namespace {

using Rgb = std::array<png_byte, 3>;

// A result of this size, each of whose elements was written as a square of `scale` pixels.
class WrittenPicture {
 public:
  WrittenPicture(const char* file, unsigned columns, unsigned rows, unsigned scale)
      : scale_(scale), width_(columns * scale) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    REQUIRE(png_image_begin_read_from_file(&image, file) != 0);
    REQUIRE(image.width == width_);
    REQUIRE(image.height == rows * scale);
    image.format = PNG_FORMAT_RGB;
    pixels_.resize(width_ * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels_.data(), 0, nullptr) != 0);
  }

  Rgb at(int x, int y) const { return pixels_[(y * width_ + x) * scale_]; }

 private:
  unsigned scale_, width_;
  std::vector<Rgb> pixels_;
};

}  // namespace

TEST_SUITE("check") {
  TEST_CASE_FIXTURE(Desk, "--png writes the result even when it is wrong, and marks what was never written") {
    std::string source = labFile("2-threads/image-2d/solution.cu", "(height + block.y - 1) / block.y", "10");
    Ran ran = lab("check", "image-2d", source, {"--png", "我的 picture.png"});
    CHECK(ran.status == 1);
    WrittenPicture picture("我的 picture.png", 260, 180, 3);
    CHECK(picture.at(259 - 205, 40) == Rgb{242, 242, 242});  // The sun.
    CHECK(picture.at(259 - 85, 70) == Rgb{66, 66, 66});      // The roof.
    CHECK(picture.at(0, 80) == Rgb{255, 0, 255});
    CHECK(picture.at(259, 179) == Rgb{255, 0, 255});
  }

  TEST_CASE_FIXTURE(Desk, "--png shows floats as heat") {
    CHECK(lab("check", "heat-stencil", labFile("5-patterns/heat-stencil/solution.cu"), {"--png", "heat.png"}).status ==
          0);
    WrittenPicture picture("heat.png", 72, 48, 11);
    CHECK(picture.at(0, 24) == Rgb{255, 255, 255});  // The hot edge.
    CHECK(picture.at(71, 0) == Rgb{0, 0, 0});
    Rgb ring = picture.at(57, 24);
    CHECK((ring[0] == 255 && ring[1] > 0 && ring[2] < ring[1]));
  }

  TEST_CASE_FIXTURE(Desk, "--png says when there was no result, and keeps the earlier picture") {
    write("old.png", "earlier");
    Ran ran = lab("check", "image-2d", "#error\n", {"--png", "old.png"});
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.errors, "old.png was not written");
    CHECK(gpulab::readFile("old.png") == "earlier");
  }
}

TEST_SUITE("usage") {
  TEST_CASE_FIXTURE(Desk, "--png refuses a lab with no picture, and a file that is not one") {
    write("mine.cu", "my work");
    Ran noPicture = gpulab({"check", "hello", "mine.cu", "--png", "out.png"});
    CHECK(noPicture.status == 2);
    CHECK_CONTAINS(noPicture.errors, "hello is not a picture");
    CHECK_CONTAINS(noPicture.errors, "image-2d");

    Ran slip = gpulab({"check", "image-2d", "--png", "mine.cu"});
    CHECK(slip.status == 2);
    CHECK_CONTAINS(slip.errors, "ends in .png");
    CHECK(gpulab::readFile("mine.cu") == "my work");
  }
}
