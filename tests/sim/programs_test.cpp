// Runs the programs in programs/. The first line of each says `// expect: clean`, or the kind of its finding, and
// `<-- here` marks the lines that the finding must name. A line `// warning: KIND` expects a warning, and
// `// devices: 2` simulates two GPUs.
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

std::set<int> markedLines(const std::string& source) {
  std::set<int> marked;
  std::istringstream lines(source);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.find("<-- here") != std::string::npos) marked.insert(number);
  }
  return marked;
}

std::string expectedKind(const std::string& source) {
  const std::string prefix = "// expect: ";
  REQUIRE(source.starts_with(prefix));
  return source.substr(prefix.size(), source.find('\n') - prefix.size());
}

std::set<std::string> expectedWarnings(const std::string& source) {
  const std::string prefix = "// warning: ";
  std::set<std::string> kinds;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix)) kinds.insert(line.substr(prefix.size()));
  }
  return kinds;
}

std::string deviceCount(const gpulab::Path& file) {
  const std::string source = gpulab::readFile(file), prefix = "// devices: ";
  const std::size_t at = source.find(prefix);
  return at == std::string::npos ? "1" : source.substr(at + prefix.size(), 1);
}

}  // namespace

TEST_CASE("a correct program prints ok with no finding that it does not expect, also when it is profiled" *
          doctest::test_suite("good")) {
  forEachProgram("good", [](const Path& file) {
    const SimulatedRun run = SimulatedProgram(std::vector{file}, {"--counters"})
                                 .run({{"GPULAB_SIM_COUNTERS", "1"}, {"GPULAB_SIM_DEVICES", deviceCount(file)}});
    INFO(run.output, run.errors, nlohmann::json(run.findings).dump(2));
    CHECK(run.exit.succeeded());
    CHECK(run.output.ends_with("ok\n"));
    CHECK(run.kinds().empty());
    CHECK(run.kinds("warning") == expectedWarnings(gpulab::readFile(file)));
    for (const auto& launch : run.launches) CHECK(launch.value("instructions", 0) > 0);
  });
}

TEST_CASE("a program with one bug gets one kind of finding, at its line" * doctest::test_suite("bad")) {
  forEachProgram("bad", [](const Path& file) {
    const std::string source = gpulab::readFile(file);
    const std::string kind = expectedKind(source);
    const SimulatedRun run = SimulatedProgram(std::vector{file}).run({{"GPULAB_SIM_DEVICES", deviceCount(file)}});
    INFO(run.errors, nlohmann::json(run.findings).dump(2));
    CHECK(run.exit.signal == 0);
    CHECK(run.kinds(kind == "leak" ? "warning" : "error") == std::set{kind});
    const std::set<int> marked = markedLines(source);
    REQUIRE(!marked.empty());
    for (const int line : marked) CHECK(run.linesOf(kind).contains(line));
    REQUIRE(!run.findings.empty());
    CHECK(marked.contains(run.findings[0]["locations"][0]["line"].get<int>()));
    CHECK(!run.findings[0]["help"].get<std::string>().empty());
  });
}
