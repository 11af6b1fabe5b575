#include <harness/test.h>

#include <array>
#include <numeric>

#include "lab.h"

static void checkPicture(const Array<unsigned char>& picture) {
  int n = static_cast<int>(picture.size());
  auto in = onHost(picture);
  auto out = onHost(outputVector<unsigned short>(n));
  CALL(equalize, in, out, n);

  std::array<std::uint64_t, 256> upTo{};
  for (int i = 0; i < n; ++i) ++upTo[in[i]];
  std::partial_sum(upTo.begin(), upTo.end(), upTo.begin());
  checkEqual(out, [&](int i) {
    std::uint64_t level = 65535 * upTo[in[i]] / n;
    return level;
  });
}

static void checkEqualize(int n, int darkest = 0, int brightest = 255) {
  checkPicture(randomVector<unsigned char>(n, wholeNumbers(darkest, brightest)));
}

TEST_CASE("equalizes small pictures of whole blocks") {
  checkEqualize(1024);
  checkEqualize(4096, 100, 130);
}

TEST_CASE("equalizes small pictures of any size") {
  for (int n : sizes({1000, 1, 31, 33, 63, 65, 255, 257})) checkEqualize(n);
}

TEST_CASE("equalizes a large picture") {
  // With two white pixels among 2 * 65534, the next level comes to 65533.99998. A float rounds that up, so working in
  // float fails every time, and not only on some seeds.
  std::vector<unsigned char> pixels(size_t{2} * 65534);
  int darkest = randomInt(0, 100);
  for (unsigned char& pixel : pixels) pixel = randomInt(darkest, 254);
  pixels.front() = pixels.back() = 255;
  checkPicture(inputVector(pixels));
}
