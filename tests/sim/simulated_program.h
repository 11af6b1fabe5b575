// Compiles a program for the simulator and runs it, through the compile script and the environment alone.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "base/system/files.h"
#include "base/system/process.h"
#include "support/checks.h"

struct SimulatedRun {
  gpulab::Exit exit;
  std::string output;
  std::string errors;
  std::string report;  // As written, a line of JSON each.
  std::vector<nlohmann::json> findings;
  std::vector<nlohmann::json> launches;
  std::vector<nlohmann::json> operations;

  // The kinds of the findings of that severity.
  std::set<std::string> kinds(const std::string& severity = "error") const;
  std::set<int> linesOf(const std::string& kind) const;
};

class SimulatedProgram {
 public:
  // Both fail the test if the program does not build.
  explicit SimulatedProgram(const std::string& source, const std::vector<std::string>& flags = {});
  explicit SimulatedProgram(const std::vector<gpulab::Path>& files, const std::vector<std::string>& flags = {});

  SimulatedRun run(gpulab::Environment settings = {}, const std::vector<std::string>& arguments = {}) const;

  static gpulab::Finished compileOnly(const std::string& source);

 private:
  void build(const std::vector<gpulab::Path>& files, const std::vector<std::string>& flags);

  gpulab::ScratchFolder folder_;
};
