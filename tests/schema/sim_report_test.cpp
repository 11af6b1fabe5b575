#include "schema/sim_report.h"

#include <nlohmann/json.hpp>

#include "report/support.h"
#include "schema/report_json.h"

using namespace gpulab;
using namespace gpulab::report;

namespace {

std::string findingLine(const std::string& kind, int first, int second, const std::string& severity = "error") {
  const nlohmann::json locations = {{{"file", "a.cu"}, {"line", first}}, {{"file", "a.cu"}, {"line", second}}};
  const nlohmann::json finding = {
      {"kind", kind}, {"severity", severity}, {"message", severity}, {"locations", locations}, {"count", 5}};
  return nlohmann::json{{"finding", finding}}.dump() + '\n';
}

SimReport reportOf(const std::string& lines) {
  SimReport report;
  report.addLines(lines);
  return report;
}

const std::string launchLine =
    R"({"launch":{"kernel":"k","grid":[2,1,1],"block":[64,1,1],"bytes_read":100,"bytes_written":28,)"
    R"("global_load_requests":104,"global_load_sectors":528,"global_load_bytes":13312,"fp32_flops":64,"lines":[)"
    R"({"file":"a.cu","line":3,"global_load_requests":100,"global_load_sectors":400,"global_load_bytes":12800},)"
    R"({"file":"a.cu","line":4,"global_load_requests":4,"global_load_sectors":128,"global_load_bytes":512,)"
    R"("worst_access":{"space":"global","bytes":4,"addresses":[0,null,64],"cost":2,"ideal":1}}]}})"
    "\n";

}  // namespace

TEST_CASE("findings merge by kind and lines, in either order") {
  const SimReport report = reportOf(findingLine("race", 1, 2) + findingLine("race", 2, 1) + findingLine("race", 1, 3) +
                                    findingLine("hang", 1, 2));
  REQUIRE(report.findings().size() == 3);
  CHECK(report.findings()[0].count == 10);
  CHECK(report.findings()[1].count == 5);

  SimReport twice = report;
  twice.merge(report);
  REQUIRE(twice.findings().size() == 3);
  CHECK(twice.findings()[0].count == 20);
}

TEST_CASE("a warning does not hide a later error on its lines") {
  const SimReport report = reportOf(findingLine("race", 1, 2, "warning") + findingLine("race", 1, 2));
  REQUIRE(report.findings().size() == 1);
  CHECK(report.findings()[0].message == "error");
  CHECK(report.exitStatus() == 1);
}

TEST_CASE("the first error decides the exit status") {
  CHECK(reportOf(findingLine("leak", 1, 1, "warning")).exitStatus() == 0);
  CHECK(reportOf(findingLine("unsupported", 1, 1) + findingLine("uninitialized", 2, 2)).exitStatus() == 2);
  CHECK(reportOf(findingLine("race", 1, 1) + findingLine("unsupported", 2, 2)).exitStatus() == 1);
}

TEST_CASE("a torn line is read once it is complete") {
  const ScratchFolder folder;
  SimReport report;
  CHECK(report.read(folder.path() + "/missing") == 0);

  const std::string first = findingLine("race", 1, 2);
  const std::string file = folder.append("lines", first + launchLine.substr(0, 40));
  const std::uint64_t offset = report.read(file);
  CHECK(offset == first.size());
  CHECK(report.launches().empty());

  folder.append("lines", launchLine.substr(40));
  CHECK(report.read(file, offset) == first.size() + launchLine.size());
  CHECK(report.launches().size() == 1);
  CHECK(report.findings().at(0).count == 5);
  CHECK(report.unreadableLines() == 0);
}

TEST_CASE("garbage is counted and skipped") {
  const SimReport report =
      reportOf("hello\n\n[1]\n{\"finding\":3}\n{\"launch\":\n\xff\xfe\n" + findingLine("race", 1, 2));
  CHECK(report.unreadableLines() == 5);
  CHECK(report.findings().size() == 1);
}

TEST_CASE("odd fields do not lose a line") {
  const std::string deep = std::string(200000, '[') + std::string(200000, ']');
  const SimReport report = reportOf(
      "{\"finding\":{\"kind\":\"race\",\"message\":\"a\",\"count\":-1,\"block\":7,\"locations\":[5,{\"line\":1e99}]"
      "}}\n"
      "{\"launch\":{\"kernel\":\"k\",\"lines\":[{\"worst_access\":{\"bytes\":99999999,\"addresses\":[1]},"
      "\"divergence\":{\"active\":\"11\",\"taken\":\"1\"}}],\"deep\":" +
      deep + "}}\n");
  REQUIRE(report.findings().size() == 1);
  CHECK(report.findings()[0].message == "a");
  CHECK(report.findings()[0].count == 1);
  CHECK(report.findings()[0].severity == Severity::error);
  CHECK_FALSE(report.launches().at(0).lines.at(0).worstAccess);
  CHECK_FALSE(report.launches().at(0).lines.at(0).divergence);
  CHECK(nlohmann::json::accept(jsonText(report)));
}

TEST_CASE("counters are found by name, over all launches") {
  const SimReport report = reportOf(launchLine + launchLine);
  CHECK(report.counter("global_load_sectors") == 1056);
  CHECK(report.counter("global_load_sectors_per_request") == 528.0 / 104);
  CHECK(report.counter("global_load_efficiency") == 13312.0 / (528 * 32));
  CHECK(report.counter("arithmetic_intensity") == 0.5);
  CHECK(report.counter("bank_conflicts") == 0);
  CHECK_FALSE(report.counter("global_store_sectors_per_request"));
  CHECK_FALSE(report.counter("no_such_counter"));
  CHECK_FALSE(isCounterName("no_such_counter"));
  CHECK(isCounterName("global_efficiency"));
}

TEST_CASE("a counter that was not collected is not zero") {
  const SimReport report = reportOf("{\"launch\":{\"kernel\":\"k\",\"bytes_read\":8}}\n");
  CHECK_FALSE(report.counter("bank_conflicts"));
  CHECK(report.counter("bytes_read") == 8);
}

TEST_CASE("a total blames the largest line, and a ratio the most wasteful") {
  const SimReport report = reportOf(launchLine);
  CHECK(report.lineToBlame("global_load_sectors").value().line == 3);
  CHECK(report.lineToBlame("global_load_sectors_per_request").value().line == 4);
  CHECK(report.lineToBlame("global_load_efficiency").value().line == 4);
  CHECK_FALSE(report.lineToBlame("bank_conflicts"));
}

TEST_CASE("the report has the contract's fields, and all of a launch's") {
  const auto document = nlohmann::json::parse(jsonText(reportOf(findingLine("race", 12, 14) + launchLine)));
  CHECK(document["format"] == 1);
  CHECK(document["findings"][0]["kind"] == "race");
  CHECK(document["findings"][0]["severity"] == "error");
  CHECK(document["findings"][0]["locations"][1]["file"] == "a.cu");
  CHECK(document["findings"][0]["locations"][1]["line"] == 14);
  const nlohmann::json given = nlohmann::json::parse(launchLine)["launch"];
  const nlohmann::json& written = document["launches"][0];
  for (const auto& field : given.items()) {
    if (field.key() != "lines") CHECK_MESSAGE(written.at(field.key()) == field.value(), field.key());
  }
  for (const auto& field : given["lines"][0].items())
    CHECK_MESSAGE(written["lines"][0].at(field.key()) == field.value(), field.key());
  CHECK(toJson(SimReport())["findings"].is_array());
  CHECK(toJson(SimReport())["launches"].is_array());
}
