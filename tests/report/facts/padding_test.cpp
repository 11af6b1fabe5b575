#include "report/facts/padding.h"

#include <doctest/doctest.h>

#include "report/sample_report.h"

using namespace gpulab::report;

namespace {

LineProfile sharedLine(std::uint64_t bytes, const std::function<int(int)>& addressOfLane) {
  return {"t.cu", 1, {.sharedLoadRequests = 100}, sample::accessOf(true, bytes, 1, 1, addressOfLane), {}};
}

// For the first of the lines.
std::optional<std::int64_t> changeFor(const std::vector<LineProfile>& lines) {
  KernelProfile kernel;
  kernel.lines = lines;
  return bestChangeOfRows(kernel, kernel.lines.front());
}

}  // namespace

TEST_CASE("padding is advised only as far as it helps") {
  const LineProfile downColumn = sharedLine(4, [](int lane) { return 128 * lane; });
  CHECK(changeFor({downColumn}) == 4);
  CHECK(changeFor({sharedLine(8, [](int lane) { return 256 * lane; })}) == 8);
  CHECK(changeFor({sharedLine(16, [](int lane) { return 128 * lane; })}) == 16);
  // Rows of 33 floats would break up the other line's wide loads.
  CHECK(changeFor({downColumn, sharedLine(16, [](int) { return 0; })}) == 16);
  // Every second word is no column.
  CHECK_FALSE(changeFor({sharedLine(4, [](int lane) { return 8 * lane; })}));
}

TEST_CASE("padding that causes the conflicts is to go, unless another line needs it") {
  const LineProfile alongTwoRows = sharedLine(4, [](int lane) { return 4 * (lane / 16 * 17 + lane % 16); });
  const LineProfile downTwoColumns = sharedLine(4, [](int lane) { return 4 * (lane % 16 * 17 + lane / 16); });
  CHECK(changeFor({alongTwoRows}) == -4);
  CHECK(changeFor({alongTwoRows, downTwoColumns}) == 4);
}
