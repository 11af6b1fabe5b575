// --html FILE
#pragma once

#include <string>

#include "cli/command.h"
#include "course/check/outcome.h"

namespace gpulab::cli {

class HtmlOption {
 public:
  void addTo(Command& command);
  void addTo(Command& command, const std::string& help);
  bool wanted() const { return !file_.empty(); }

  // Refuses a path where the page could overwrite an unrelated file.
  void requireUsable() const;

  // Does nothing without the option. Otherwise it checks the path, selects the simulator, and turns on the counters
  // that the page's pictures need.
  void prepare(course::TargetOptions& target, int& counters) const;

  void write(const course::Outcome& outcome, const std::string& title) const;
  void writePage(const std::string& page) const;

 private:
  std::string file_;
};

// Throws Error if another backend was asked for. `what` is the command or option that needs the simulator.
void requireSimulator(course::TargetOptions& target, const std::string& what);

}  // namespace gpulab::cli
