// The table, the page and the JSON of `bench --all`, from made-up figures.
#include <nlohmann/json.hpp>

#include "course/bench/bench_page.h"
#include "course/bench/bench_pictures.h"
#include "course/bench/bench_table.h"
#include "course/json_output.h"
#include "sample_benchmarks.h"
#include "support/checks.h"

using namespace gpulab;
using namespace gpulab::course;

namespace {

// The number that follows `before`, the first time that comes after `anchor`.
double numberAfter(const std::string& text, const std::string& anchor, const std::string& before) {
  size_t found = text.find(before, text.find(anchor));
  REQUIRE(found != std::string::npos);
  return std::stod(text.substr(found + before.size(), 20));
}

}  // namespace

TEST_CASE("the table of benchmarks lines up, and has a Markdown form") {
  BenchResults results = sampleBenchResults();
  results.outcomes = {results.outcomes[0], results.outcomes[3]};
  results.outcomes[0].benchmarks[1].name = "小矩阵";
  CHECK(asText(benchTable(results)) ==
        "lab          file      work        ms          rate  baseline         ms   speed  spread\n"
        "transpose    tuned.cu  large   0.8000     2500 GB/s  cublasSgeam  1.0000  1.250x    1.0%\n"
        "                       小矩阵  0.0400     50.0 GB/s  cublasSgeam  0.0200  0.500x    1.0%\n"
        "fast-matmul  tuned.cu  cube    2.0000  50.0 TFLOP/s  cublasSgemm  2.1000  1.050x    1.0%\n");
  CHECK_CONTAINS(asMarkdown(benchTable(results)),
                 "| --- | ---: | ---: | ---: |\n"
                 "| transpose | tuned.cu | large | 0.8000 | 2500 GB/s | cublasSgeam | 1.0000 | 1.250x | 1.0% |\n");
}

TEST_CASE("what has no figures is named, and only a skip leaves the run passed") {
  BenchResults results = sampleBenchResults();
  results.untimed.push_back({"textures", "solution.cu", "it needs textures"});
  CHECK(results.exitStatus() == 0);
  results.outcomes.push_back({.verdict = Verdict::wrongOutput, .lab = "scan", .file = "tuned.cu"});
  CHECK(results.exitStatus() == 1);
  results.untimed.push_back({"radix-sort", "tuned.cu", "the baseline failed", true});
  CHECK(results.exitStatus() == 2);
  for (const std::string& text : {asText(benchTable(results)), asMarkdown(benchTable(results)), benchPage(results)}) {
    CHECK_CONTAINS(text, "textures: it needs textures");
    CHECK_CONTAINS(text, "scan: tuned.cu failed (wrong-output)");
    CHECK_CONTAINS(text, "radix-sort: the baseline failed");
  }
  auto report = nlohmann::json::parse(reportJson(results));
  CHECK(report["format"] == 2);
  CHECK(report["passed"] == false);
  CHECK(report["labs"][0]["benchmarks"][0]["speed_ratio"] == 1.25);
  CHECK(report["labs"][6]["verdict"] == "wrong-output");
  CHECK(report["untimed"][1]["fault"] == true);
}

TEST_CASE("a file's name stays text in the table and on the page") {
  BenchResults results = sampleBenchResults();
  results.outcomes.back().file = "<img>|*.cu";
  CHECK(benchPage(results).find("<img>") == std::string::npos);
  CHECK_CONTAINS(asMarkdown(benchTable(results)), R"(| \<img\>\|\*.cu |)");
}

TEST_CASE("a kernel that reaches both limits lies on the roofline's ridge") {
  BenchResults results = sampleBenchResults();
  results.outcomes.push_back({.lab = "ideal", .benchmarks = {sampleComparison("", 3e9, 6e10, 1, "slow", 10)}});
  std::string picture = rooflinePicture(results).markup();
  double across = numberAfter(picture, "<title>ideal", "class='measured' cx='");
  double down = numberAfter(picture.substr(picture.find("<title>ideal")), "class='measured'", "cy='");
  CHECK_CONTAINS(picture, fmt::format("<path class='roof' d='M{:.1f} {:.1f}H", across, down));
  CHECK(numberAfter(picture, "<title>ideal", "cy='") > down);  // Its baseline.
  CHECK(picture.find("transpose") == std::string::npos);       // It does no arithmetic.

  std::string bars = bandwidthPicture(results).markup();
  CHECK(numberAfter(bars, "<title>transpose", "width='") / numberAfter(bars, "<title>ideal", "width='") ==
        doctest::Approx(2500.0 / 3000).epsilon(0.001));
  CHECK(bars.find("fast-matmul") == std::string::npos);  // Memory is not its limit.
}

TEST_CASE("the pictures do without limits that are not known, and without figures") {
  BenchResults results = sampleBenchResults();
  results.peaks.bytesPerSecond = results.peaks.flopsPerSecond = 0;
  std::string pictures = rooflinePicture(results).markup() + bandwidthPicture(results).markup();
  CHECK_CONTAINS(pictures, "fast-matmul");
  CHECK(pictures.find("nan") == std::string::npos);
  CHECK(pictures.find("inf") == std::string::npos);
  results.outcomes.clear();
  CHECK(benchPage(results).find("<svg") == std::string::npos);
}
