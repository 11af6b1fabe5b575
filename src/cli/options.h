// The options that several commands share.
#pragma once

#include <string>

#include "cli/command.h"
#include "course/bench/bench.h"
#include "course/check/check.h"
#include "course/check/run.h"

namespace gpulab::cli {

void addTargetOptions(Command& command, course::TargetOptions& options);

// For the commands that build and run a whole program.
void addProgramOptions(Command& command, course::RunOptions& program, course::TargetOptions& target);

// Also picks a random seed, which --seed overrides.
void addSeedOption(Command& command, course::CheckOptions& options);
// --seed and --timeout
void addCheckOptions(Command& command, course::CheckOptions& options);
// --case and --small
void addCaseOptions(Command& command, course::CheckOptions& options);

// --report FILE
class ReportOption {
 public:
  void addTo(Command& command);
  bool wanted() const { return !file_.empty(); }

  void requireUsable() const;
  void write(const course::Outcome& outcome) const;
  void write(const course::BenchResults& results) const;

 private:
  std::string file_;
};

// A source file has an extension, and a lab's name has none.
inline bool namesLab(const std::string& word) { return !Path(word).has_extension(); }

// The LAB and FILE arguments, and the options that control the check.
struct LabArguments {
  void addTo(Command& command, const std::string& labHelp);
  Path fileFor(const course::Lab& chosen) const;

  std::string lab;
  std::string file;
  course::TargetOptions target;
  course::CheckOptions check;
  ReportOption report;
};

}  // namespace gpulab::cli
