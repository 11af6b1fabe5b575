#include "course/catalogue/limits.h"

#include "support/checks.h"

using namespace gpulab;
using namespace gpulab::course;

namespace {

std::vector<Limit> limitsFrom(const std::string& text, const std::vector<Limit>& inherited = {}) {
  ScratchFolder folder;
  writeFile(folder.path() / "lab.toml", "format = 1\n" + text);
  return readLimits(TomlTable::load(folder.path() / "lab.toml"), inherited);
}

std::vector<Limit> oneLimit(const std::string& keys) { return limitsFrom("[limits.a]\nwhy = \"because\"\n" + keys); }

// Two launches, each of which stores 8000 sectors in 1000 requests, mostly on line 9.
gpulab::harness::CallRecord twoLaunches(std::uint64_t outputBytes = 128'000) {
  std::string launch = R"({"launch": {"kernel": "k", "grid": [1,1,1], "block": [1,1,1], "bytes_read": 0,)"
                       R"("bytes_written": 64000, "most_bytes_read_by_a_thread": 40, "global_load_requests": 0,)"
                       R"("global_store_requests": 1000, "global_store_sectors": 8000, "global_store_bytes": 64000,)"
                       R"("lines": [{"file": "k.cu", "line": 5, "global_store_sectors": 10},)"
                       R"({"file": "k.cu", "line": 9, "global_store_sectors": 7990}]}})"
                       "\n";
  return {"f(n = 1)", 0, outputBytes, launch + launch};
}

}  // namespace

TEST_CASE("a ratio above its limit names the line to blame") {
  auto limits = oneLimit("counter = \"global_store_sectors\"\nper = \"output_sectors\"\nat_most = 2\n");
  CHECK(needsCounters(limits));
  auto finding = brokenLimit(limits, twoLaunches());
  REQUIRE(finding);
  CHECK(finding->message.text() ==
        "the sectors stored to global memory come to 4 times the sectors of output, and this lab needs at most 2");
  CHECK(finding->locations.at(0).line == 9);
  CHECK(finding->help.text() == "because");
  CHECK(!brokenLimit(limits, twoLaunches(256'000)));
  CHECK_MESSAGE(!brokenLimit(limits, twoLaunches(100)), "small calls are not judged");
}

TEST_CASE("counts add up over launches, and a thread's share does not") {
  CHECK(!brokenLimit(oneLimit("counter = \"bytes_written\"\nat_least = 128000\n"), twoLaunches()));
  CHECK(brokenLimit(oneLimit("counter = \"launches\"\nat_most = 1\n"), twoLaunches()));
  CHECK(!brokenLimit(oneLimit("counter = \"most_bytes_read_by_a_thread\"\nat_most = 40\n"), twoLaunches()));
  CHECK(brokenLimit(oneLimit("counter = \"most_blocks_in_a_launch\"\nat_least = 2\n"), twoLaunches()));
  CHECK(!needsCounters(oneLimit("counter = \"bytes_read\"\nper = \"input_bytes\"\nat_least = 1\n")));
}

TEST_CASE("with no launch a count is zero, and a ratio of nothing is not judged") {
  gpulab::harness::CallRecord idle{"f()", 1 << 20, 0, ""};
  CHECK(brokenLimit(oneLimit("counter = \"tensor_flops\"\nat_least = 1\n"), idle));
  CHECK(!brokenLimit(oneLimit("counter = \"bytes_written\"\nper = \"output_bytes\"\nat_least = 1\n"), idle));
}

TEST_CASE("a limit on what ptxas says takes the worst kernel, and is left unchecked where it said nothing") {
  auto limits = oneLimit("counter = \"spill_bytes\"\nat_most = 0\n");
  CHECK(needsPtxas(limits));
  CHECK(!needsPtxas(oneLimit("counter = \"barriers\"\nat_most = 0\n")));

  std::string lines = R"({"launch": {"kernel": "k", "ptxas": {"registers": 64, "spill_bytes": 48}}})"
                      "\n"
                      R"({"launch": {"kernel": "l", "ptxas": {"registers": 16, "spill_bytes": 0}}})"
                      "\n";
  auto finding = brokenLimit(limits, {"f()", 1 << 20, 0, lines});
  REQUIRE(finding);
  CHECK(finding->message.text() ==
        "the bytes that a thread spills from its registers come to 48, and this lab needs at most 0");
  gpulab::report::SimReport simulator;
  simulator.addLines(lines);
  CHECK(!uncheckedWithoutPtxas(limits, simulator));

  CHECK(!brokenLimit(limits, twoLaunches()));
  simulator.addLines(twoLaunches().simulatorLines);
  CHECK(uncheckedWithoutPtxas(limits, simulator).value_or("").text().starts_with("left unchecked: a."));
}

TEST_CASE("a lab changes or drops a limit of the course") {
  auto course = oneLimit("counter = \"barriers\"\nat_most = 1\n");
  auto changed = limitsFrom("[limits.a]\nat_most = 5\n", course);
  CHECK(changed.at(0).atMost == 5);
  CHECK(changed.at(0).counter == "barriers");
  CHECK(limitsFrom("[limits.a]\nenabled = false\n", course).empty());
  course = limitsFrom("[limits.b]\nwhy = \"so\"\ncounter = \"barriers\"\nat_most = 1\npart_of = \"a\"\n", course);
  CHECK(limitsFrom("[limits.a]\nenabled = false\n", course).empty());
  CHECK(limitsFrom("[limits.b]\nenabled = false\n", course).size() == 1);
}
