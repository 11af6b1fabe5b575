#include "sim/simulated_program.h"

#include <sstream>

using gpulab::Finished;
using gpulab::Path;

namespace {

Finished runCompileScript(std::vector<std::string> words) {
  words.insert(words.begin(), SIM_COMPILE_SCRIPT);
  return gpulab::runProcess({.command = words});
}

}  // namespace

std::set<std::string> SimulatedRun::kinds(const std::string& severity) const {
  std::set<std::string> found;
  for (const auto& finding : findings) {
    if (finding["severity"] == severity) found.insert(finding["kind"].get<std::string>());
  }
  return found;
}

std::set<int> SimulatedRun::linesOf(const std::string& kind) const {
  std::set<int> lines;
  for (const auto& finding : findings) {
    for (const auto& location : finding["locations"]) {
      if (finding["kind"] == kind) lines.insert(location["line"].get<int>());
    }
  }
  return lines;
}

SimulatedProgram::SimulatedProgram(const std::string& source, const std::vector<std::string>& flags) {
  const Path file = folder_.path() / "program.cu";
  gpulab::writeFile(file, source);
  build({file}, flags);
}

SimulatedProgram::SimulatedProgram(const std::vector<Path>& files, const std::vector<std::string>& flags) {
  build(files, flags);
}

void SimulatedProgram::build(const std::vector<Path>& files, const std::vector<std::string>& flags) {
  std::vector<std::string> link{"link", folder_.path() / "program"};
  for (const Path& file : files) {
    link.push_back(folder_.newPath("object.o"));
    std::vector<std::string> words{"object", file, link.back()};
    words.insert(words.end(), flags.begin(), flags.end());
    const Finished compiled = runCompileScript(words);
    REQUIRE_MESSAGE(compiled.succeeded(), compiled.errors);
  }
  const Finished linked = runCompileScript(link);
  REQUIRE_MESSAGE(linked.succeeded(), linked.errors);
}

SimulatedRun SimulatedProgram::run(gpulab::Environment settings, const std::vector<std::string>& arguments) const {
  const Path report = folder_.path() / "report.jsonl";
  gpulab::writeFile(report, "");
  settings.try_emplace("GPULAB_SIM_REPORT", report);
  std::vector<std::string> command{folder_.path() / "program"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Finished finished =
      gpulab::runProcess({.command = command, .environment = settings}, gpulab::secondsFromNow(300));
  REQUIRE_MESSAGE(finished.exit.has_value(), "the program did not end");

  SimulatedRun run{
      finished.exit.value_or(gpulab::Exit()), finished.output, finished.errors, gpulab::readFile(report), {}, {}, {}};
  std::istringstream lines(run.report);
  for (std::string line; std::getline(lines, line);) {
    const auto entry = nlohmann::json::parse(line);
    (entry.contains("finding")  ? run.findings
     : entry.contains("launch") ? run.launches
                                : run.operations)
        .push_back(entry.front());
  }
  return run;
}

Finished SimulatedProgram::compileOnly(const std::string& source) {
  const gpulab::ScratchFolder folder;
  gpulab::writeFile(folder.path() / "program.cu", source);
  return runCompileScript({"object", folder.path() / "program.cu", folder.path() / "program.o"});
}
