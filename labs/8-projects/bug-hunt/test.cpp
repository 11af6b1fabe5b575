#include <harness/test.h>

#include <array>
#include <numeric>

#include "lab.h"

static void checkEqualize(int n, int darkest = 0, int brightest = 255) {
  auto in = onHost(randomVector<unsigned char>(n, wholeNumbers(darkest, brightest)));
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

TEST_CASE("equalizes small pictures of whole blocks") {
  checkEqualize(1024);
  checkEqualize(4096, 100, 130);
}

TEST_CASE("equalizes small pictures of any size") {
  for (int n : sizes({1000, 1, 31, 33, 63, 65, 255, 257})) checkEqualize(n);
}

TEST_CASE("equalizes a large picture") { checkEqualize(randomInt(100'000, 120'000), randomInt(0, 100)); }
