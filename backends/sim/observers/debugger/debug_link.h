// The device's end of `gpulab debug`: it decides where to stop, and serves the debugger while it is stopped.
//
// A launch runs the same way each time. So going back means undoing it and running it twice more: once to find the last
// suitable moment before now, and once to stop there.
#pragma once

#include <set>

#include "base/system/channel.h"
#include "observers/debugger/breakpoints.h"
#include "observers/finding.h"

namespace gpulab::sim {

class DebugLink {
 public:
  // Turns a finding into a line of the report.
  using FindingWriter = std::function<std::string(const Finding&)>;

  DebugLink(Descriptor socket, const Program& program, FindingWriter writeFinding)
      : channel_(std::move(socket), 1 << 20), program_(program), writeFinding_(std::move(writeFinding)) {}

  void launchStarts();
  void passStarts() { time_ = 0; }
  // Stops in host code, unless the finding has been shown.
  void reported(const Finding& finding);

  // Each of these may stop, and may throw Restart.
  void beforeInstruction(const StoppedBlock& state, const Step& step, bool startsLine, bool isEntry);
  void written(const StoppedBlock& state, const Access& store);
  void found(const StoppedBlock& state, const Finding& finding, std::uint32_t runningThread);

 private:
  using DebuggerStop = report::debugging::Stop;
  using Motion = report::debugging::Motion;

  enum class Phase : std::uint8_t { forward, scanning, seeking };

  // The warp that is stepping, or the thread that is looked for.
  struct Stepper {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
    int depth = 0;
    SiteId site = noSite;
  };

  [[nodiscard]] std::optional<DebuggerStop> stepEndingAt(const Step& step, bool startsLine) const;
  void offer(const StoppedBlock& state, std::optional<DebuggerStop> stop);
  void serve(const StoppedBlock* state, DebuggerStop stop);
  void resume(const StoppedBlock* state, const report::debugging::Resume& resume);
  [[nodiscard]] bool hasKnock() const;

  Channel channel_;
  const Program& program_;
  FindingWriter writeFinding_;
  Breakpoints breakpoints_;
  std::set<std::pair<FindingKind, SiteId>> shownInKernels_;
  std::set<std::string> shownOnHost_;

  Motion motion_ = Motion::proceed;
  std::optional<Stepper> stepper_, racer_;
  Phase phase_ = Phase::forward;
  std::uint64_t time_ = 0;  // It counts instructions and writes since the start of the launch.
  std::uint64_t scanEnd_ = 0;
  std::optional<std::pair<std::uint64_t, DebuggerStop>> target_;  // With its time.
};

}  // namespace gpulab::sim
