#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/facts/profile_facts.h"
#include "report/sample_report.h"
#include "report/support.h"
#include "report/text/profile_text.h"

using namespace gpulab;
using namespace gpulab::report;

namespace {

std::string textOf(const std::vector<Launch>& launches) {
  SourceFiles sources;
  sources.add("t.cu", sample::source);
  return profileText(launches, sources, {});
}

LineProfile lineWith(const Counters& counters) { return {"t.cu", 1, counters, {}, {}}; }

}  // namespace

TEST_CASE("launches of one kernel are summed, and keep the worst access") {
  Launch mild = sample::launchOf("t.cu", "a");
  mild.lines[1].worstAccess->cost = 2;
  mild.grid = {1, 1, 1};
  mild.counters.instructions = 1;
  const auto kernels = profileKernels({mild, sample::launchOf("t.cu", "b"), sample::launchOf("t.cu", "a"), mild});
  REQUIRE(kernels.size() == 2);
  CHECK(kernels[0].launches == 3);
  CHECK(kernels[0].counters.bankConflicts == 3 * 3968);
  CHECK(kernels[0].lines.at(1).counters.bankConflicts == 3 * 3968);
  CHECK(kernels[0].lines.at(1).worstAccess->cost == 32);
  CHECK(launchSummary(kernels[0]) ==
        "3 launches in 2 shapes; occupancy is for the busiest, 2 x 2 blocks of 32 x 32 threads");
}

TEST_CASE("the profile gives each topic, by kernel and by line") {
  const std::string text = textOf({sample::launchOf("t.cu", "transpose")});
  INFO(text);
  CHECK(has(text, "\n  global loads   100% efficient        128 requests, 512 sectors (4 a request)\n"));
  CHECK(has(text, "\n! global stores  13% efficient         128 requests, 2,048 sectors (16 a request)\n"));
  CHECK(has(text, "\n  atomics        none\n"));
  CHECK(has(text, "0.083 FLOP/byte"));
  CHECK(has(text, "2,048 FP32"));
  CHECK(has(text, "64 of 64 warps an SM, in 2 blocks; limited by"));
  CHECK(has(text, "the simulator's estimate"));
  CHECK(has(text, " 9 | if (threadIdx.x % 2 == 0) {\n   | ! branches       100% divergent"));
  CHECK(has(text, "   |   active lanes   16 of 32"));
  CHECK_FALSE(has(text, "int row"));
  CHECK(has(text, "help: t.cu:10: The lanes of a warp use addresses far apart"));
  CHECK(has(text, "help: t.cu:7: Lanes use different words of one bank"));
}

TEST_CASE("spills and page faults are shown as waste, where there are any") {
  Launch launch = sample::launchOf("t.cu", "transpose");
  launch.ptxas = PtxasFigures{.registers = 64};
  CHECK_FALSE(has(textOf({launch}), "spills"));
  CHECK_FALSE(has(textOf({launch}), "page faults"));
  launch.ptxas->spillBytes = 48;
  launch.counters.pageFaults = 109;
  CHECK(has(textOf({launch}), "! spills         48 "));
  CHECK(has(textOf({launch}), "! page faults    109 "));
}

TEST_CASE("the profile fits the terminal, even with huge counts") {
  Launch launch = sample::launchOf("t.cu", "transpose");
  for (const CounterField& field : counterFields()) {
    launch.counters.*field.member = launch.lines[1].counters.*field.member = 123456789012345;
  }
  const std::string text = textOf({launch});
  for (const std::string_view line : splitLines(text))
    CHECK_MESSAGE(displayWidth(line) <= terminalWidth, std::string(line));
}

TEST_CASE("cheap patterns are not called waste") {
  CHECK_FALSE(
      isUncoalesced(lineWith({.globalLoadRequests = 8, .globalLoadSectors = 8, .globalLoadBytes = 32})));  // Broadcast.
  CHECK_FALSE(
      isUncoalesced(lineWith({.globalLoadRequests = 1, .globalLoadSectors = 5, .globalLoadBytes = 128})));  // Offset.
  CHECK_FALSE(
      isUncoalesced(lineWith({.globalLoadRequests = 1, .globalLoadSectors = 16, .globalLoadBytes = 512})));  // float4.
  CHECK(
      isUncoalesced(lineWith({.globalLoadRequests = 1, .globalLoadSectors = 8, .globalLoadBytes = 128})));  // Stride 2.
}

TEST_CASE("a branch is waste when its lanes alternate, or when it splits nearly every warp") {
  const auto diverges = [](std::uint64_t divergent, const std::string& taken) {
    LineProfile line = lineWith({.branches = 100, .divergentBranches = divergent});
    line.divergence = Divergence{"11111111", taken};
    return divergesOften(line);
  };
  CHECK_FALSE(diverges(50, "11110000"));
  CHECK(diverges(100, "11110000"));
  CHECK(diverges(50, "10101010"));
  CHECK_FALSE(diverges(5, "10101010"));
}

TEST_CASE("a run without kernels says so") { CHECK(has(textOf({}), "No kernel ran")); }

TEST_CASE("a launch without counters is not passed over in silence") {
  Launch faulted;
  faulted.kernel = "k";
  CHECK(textOf({faulted}) == "1 launch stopped early, and so gave no counters.\n");
  CHECK(has(textOf({faulted, sample::launchOf("t.cu", "a")}), "gave no counters.\n\nkernel a\n"));
}
