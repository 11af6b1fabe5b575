// bench, limits on time and a teacher's recorded times, with no GPU.
#include <doctest/doctest.h>

#include "desk.h"

using gpulab::readFile;

namespace {

class DeskWithCache : public Desk {
 public:
  DeskWithCache() { setenv("XDG_CACHE_HOME", cache_.path().c_str(), 1); }

 private:
  gpulab::ScratchFolder cache_;
};

const std::string reduction = "5-patterns/reduction/solution.cu";

nlohmann::json versionNamed(const Ran& ran, const std::string& name) {
  for (const nlohmann::json& other : ran.report["benchmarks"][0].value("others", nlohmann::json::array())) {
    if (other["name"] == name) return other;
  }
  return nullptr;
}

double millisecondsOf(const Ran& ran) { return ran.report["benchmarks"][0]["measured"]["median_ms"]; }

}  // namespace

TEST_SUITE("estimates") {
  TEST_CASE_FIXTURE(DeskWithCache, "bench marks every estimate, repeats exactly, and remembers the previous version") {
    const Ran first = lab("bench", "reduction", labFile(reduction), {"--html", "page.html"});
    REQUIRE_MESSAGE(first.status == 0, first.said());
    CHECK(first.report["estimated"] == true);
    CHECK(first.report["benchmarks"][0]["speed_ratio"] == doctest::Approx(1).epsilon(0.2));
    CHECK(first.report["launches"][0]["limited_by"] == "atomics");
    CHECK(versionNamed(first, "the tuned solution")["estimated"] == true);
    CHECK(versionNamed(first, "CUB")["estimated"] == false);
    CHECK(versionNamed(first, "its previous version").is_null());
    CHECK_CONTAINS(first.output, "measured on NVIDIA H100");
    CHECK_CONTAINS(readFile("page.html"), "No GPU ran these files");

    const std::string smallBlocks = labFile(reduction, "blockSize = 256", "blockSize = 128");
    const Ran second = lab("bench", "reduction", smallBlocks), third = lab("bench", "reduction", smallBlocks);
    CHECK(millisecondsOf(second) > 1.5 * millisecondsOf(first));
    CHECK(millisecondsOf(third) == millisecondsOf(second));
    CHECK(versionNamed(third, "its previous version")["median_ms"] == doctest::Approx(millisecondsOf(first)));
  }

  TEST_CASE_FIXTURE(DeskWithCache, "a file that breaks a limit gets its time, and a wrong one does not") {
    const Ran slow = lab("bench", "divergence", labFile("3-warps/divergence/starter.cu"));
    CHECK(slow.report["verdict"] == "limit");
    CHECK(slow.report["benchmarks"][0]["speed_ratio"] < 0.4);
    const Ran wrong = lab("bench", "reduction", labFile(reduction, "? values[i] :", "? 1 :"));
    CHECK(wrong.status == 1);
    CHECK_FALSE(wrong.report.contains("benchmarks"));
  }

  TEST_CASE_FIXTURE(DeskWithCache, "a GPU that was not measured is labelled") {
    CHECK_CONTAINS(lab("bench", "divergence", labFile("3-warps/divergence/solution.cu"), {"--device", "t4"}).output,
                   "published");
  }

  TEST_CASE_FIXTURE(DeskWithCache, "tiles that are loaded down their columns pass, with a note") {
    const std::string solution = "4-memory/tiled-matmul/solution.cu";
    CHECK(lab("check", "tiled-matmul", labFile(solution)).report["notes"].empty());
    const Ran ran = lab("check", "tiled-matmul",
                        labFile(solution, "x = threadIdx.x, y = threadIdx.y", "x = threadIdx.y, y = threadIdx.x"));
    CHECK(ran.status == 0);
    CHECK_CONTAINS(ran.output, "are not coalesced");
  }

  TEST_CASE_FIXTURE(DeskWithCache,
                    "students get a private lab's estimates, and its limit on time, without its solution") {
    REQUIRE(gpulab({"new-lab", "triple"}).status == 0);
    write("triple/lab.toml",
          readFile("triple/lab.toml") +
              "\n[limits.fast]\ncounter = \"time_against_solution\"\nat_most = 2\nwhy = \"be quick\"\n");
    write("triple/test.cpp", readFile("triple/test.cpp") + R"(
      BENCHMARK("too large") { measure({}, [] { checkScale(1 << 28); }); }
      BENCHMARK("small enough") { measure({}, [] { checkScale(1 << 21); }); })");
    write("week.toml", "title = \"Week\"\nlabs = [\"./triple\"]\n");
    REQUIRE(gpulab({"assign", "week.toml", "--out", "out"}).status == 0);
    CHECK_FALSE(std::filesystem::exists("triple/times.toml"));
    REQUIRE(gpulab::runProcess({.command = {"unzip", "-q", "out/handout.zip"}}).succeeded());

    std::filesystem::current_path("week");
    REQUIRE(gpulab({"start", "."}).status == 0);
    write("triple/triple.cu", readFile("../triple/solution.cu"));
    CHECK_CONTAINS(gpulab({"bench", "triple", "--backend", "sim"}).output, "1.00x the speed of the lab's solution");
    replaceIn("triple/triple.cu", "blockSize = 256", "blockSize = 32");
    const Ran slow = gpulab({"check", "triple", "--backend", "sim"});
    CHECK(slow.status == 1);
    CHECK_CONTAINS(slow.output, "FAIL  is fast enough on small enough");
    CHECK_CONTAINS(gpulab({"check", "triple", "--device", "t4"}).output, "left unchecked: the time");
  }
}
