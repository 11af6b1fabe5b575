// Runs the programs in programs/. The first line of each says `// expect: clean`, or the kind of its finding.
// `<-- here` marks the lines that the finding must name, one of them first, and `<-- cause` others that it must name.
// Further lines may give a setting:
//
//   // warning: KIND            a correct program gets this warning
//   // severity: warning        a faulty program gets no error
//   // help: TEXT               the finding's help has this text
//   // devices: 2
//   // flags: --warp-size 64
#include <sstream>

#include "sim/simulated_program.h"

namespace {

using gpulab::Path;

template <class Check>
void forEachProgram(const std::string& folder, Check check) {
  const std::set<Path> files(std::filesystem::directory_iterator(Path(SIM_TESTS_FOLDER) / "programs" / folder), {});
  for (const Path& file : files) {
    SUBCASE(file.stem().c_str()) { check(file); }
  }
}

std::set<int> markedLines(const std::string& source, const std::string& mark) {
  std::set<int> marked;
  std::istringstream lines(source);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.find("<-- " + mark) != std::string::npos) marked.insert(number);
  }
  return marked;
}

std::set<std::string> settings(const std::string& source, const std::string& name) {
  const std::string prefix = "// " + name + ": ";
  std::set<std::string> values;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix)) values.insert(line.substr(prefix.size()));
  }
  return values;
}

std::string setting(const std::string& source, const std::string& name, const std::string& fallback = "") {
  const std::set<std::string> values = settings(source, name);
  return values.empty() ? fallback : *values.begin();
}

gpulab::Environment environmentFor(const std::string& source) {
  return {{"GPULAB_SIM_DEVICES", setting(source, "devices", "1")},
          {"GPULAB_SIM_WARP_SIZE", setting(source, "flags") == "--warp-size 64" ? "64" : "32"}};
}

}  // namespace

TEST_CASE("a correct program prints ok with no finding that it does not expect, also when it is profiled" *
          doctest::test_suite("good")) {
  forEachProgram("good", [](const Path& file) {
    const std::string source = gpulab::readFile(file);
    gpulab::Environment environment = environmentFor(source);
    environment["GPULAB_SIM_COUNTERS"] = "1";
    const SimulatedRun run = SimulatedProgram(std::vector{file}, {"--counters"}).run(environment);
    INFO(run.output, run.errors, nlohmann::json(run.findings).dump(2));
    CHECK(run.exit.succeeded());
    CHECK(run.output.ends_with("ok\n"));
    CHECK(run.kinds().empty());
    CHECK(run.kinds("warning") == settings(source, "warning"));
    for (const auto& launch : run.launches) CHECK(launch.value("instructions", 0) > 0);
  });
}

TEST_CASE("a program with one bug gets one kind of finding, at its line" * doctest::test_suite("bad")) {
  forEachProgram("bad", [](const Path& file) {
    const std::string source = gpulab::readFile(file);
    const std::string kind = setting(source, "expect");
    const SimulatedRun run = SimulatedProgram(std::vector{file}).run(environmentFor(source));
    INFO(run.errors, nlohmann::json(run.findings).dump(2));
    CHECK((run.exit.signal != 0) == (kind == "crash"));
    const std::string severity = setting(source, "severity", kind == "leak" ? "warning" : "error");
    CHECK(run.kinds(severity) == std::set{kind});
    CHECK(run.kinds().empty() == (severity == "warning"));
    for (const int line : markedLines(source, "cause")) CHECK(run.linesOf(kind).contains(line));
    const std::set<int> marked = markedLines(source, "here");
    REQUIRE(!marked.empty());
    for (const int line : marked) CHECK(run.linesOf(kind).contains(line));
    REQUIRE(!run.findings.empty());
    CHECK(marked.contains(run.findings[0]["locations"][0]["line"].get<int>()));
    CHECK(run.findings[0]["help"].get<std::string>().find(setting(source, "help", " ")) != std::string::npos);
  });
}
