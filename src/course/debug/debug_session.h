// A program or a lab's case under the debugger. The terminal and the Debug Adapter Protocol are two faces of this.
#pragma once

#include "base/system/channel.h"
#include "course/check/check.h"
#include "course/check/run.h"
#include "schema/debugging.h"

namespace gpulab::course {

namespace debugging = report::debugging;

struct DebugRequest {
  RunOptions program{};
  TargetOptions target{};
  std::optional<Lab> lab{};  // If so, `program` has only the student's file.
  CheckOptions check{};
};

class DebugSession {
 public:
  struct Listener {
    std::function<void(const std::string& text, bool isError)> onOutput;
    // The device has moved a breakpoint to this line, or cannot set it for this reason.
    std::function<void(const debugging::Breakpoint& breakpoint, const std::string& problem)> onBreakpointChanged;
  };

  // Compiles. Throws Error with the compiler's messages.
  DebugSession(const DebugRequest& request, Listener listener);

  // Both throw Error if a breakpoint cannot be set at once. It is then not kept. One with no id gets the next.
  int add(debugging::Breakpoint breakpoint);
  void setCondition(int id, const std::string& condition);
  void removeIf(const std::function<bool(const debugging::Breakpoint&)>& isRemoved);
  [[nodiscard]] const std::vector<debugging::Breakpoint>& breakpoints() const { return breakpoints_; }

  // Starts the program from its beginning, which ends an earlier run.
  void start(bool stopsAtEntry);
  // Throws Error if the program cannot move in that way from here.
  void resume(debugging::Motion motion, const debugging::Focus& focus);
  void pause();
  // Returns once the program has stopped or ended, or else when the descriptor can be read.
  void wait(int descriptor = -1);

  [[nodiscard]] bool isRunning() const { return process_ != nullptr && !stop; }
  // Throws Error.
  std::vector<debugging::Item> inspect(const debugging::Inspect& request);

  std::optional<debugging::Stop> stop;  // While it is stopped.
  std::optional<int> exitStatus;        // Once it has ended.
  debugging::Focus focus;
  std::optional<report::Finding> finding;  // Of this stop.
  const std::string mainFile;

 private:
  void buildLab(const DebugRequest& request, const Target& target);
  debugging::Reply ask(const debugging::Request& request);
  void noteChangedBreakpoints();
  void sendBreakpoints();
  void knock();
  void takeStop();
  void forwardOutput();
  void finish();

  Listener listener_;
  ScratchFolder scratch_;
  std::unique_ptr<LabProgram> labProgram_;
  ProcessOptions command_;
  std::unique_ptr<Process> process_;
  std::optional<Channel> channel_;
  std::string judgeOutput_;
  std::function<void(report::Finding&)> reword_;

  std::vector<debugging::Breakpoint> breakpoints_;
  std::map<int, std::string> problems_;  // By the breakpoint's id.
  int lastId_ = 0;
  bool areBreakpointsSent_ = false;
  bool wantsPause_ = false;
  bool hasFoundError_ = false;
};

// "5", or "(5, 2)" in a block of two dimensions.
std::string coordinatesText(const debugging::Coordinates& coordinates, const debugging::Coordinates& extent);
std::string threadText(const debugging::Stop& stop, std::uint32_t thread);
// "0-15, 20"
std::string lanesText(std::uint64_t lanes);
// The lanes that are at the same place as the thread. Null if it has ended.
const debugging::LaneGroup* groupOf(const debugging::Stop& stop, std::uint32_t thread);

}  // namespace gpulab::course
