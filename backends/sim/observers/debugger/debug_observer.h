// Tells the debugger's link when a warp comes to a new line, writes memory or makes a finding.
#pragma once

#include "observers/debugger/debug_link.h"
#include "observers/observer.h"

namespace gpulab::sim {

// It comes after the checkers, so that it sees their findings at once.
class DebugObserver : public Observer {
 public:
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), link(pass.plan.isCounting ? nullptr : pass.gpu.debugLink) {
      if (link != nullptr) link->passStarts();
    }

    DebugLink* link;
    std::size_t findingsSeen = 0;
  };

  DebugObserver(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared), shared(shared), link(shared.link) {}

  void frameEntered(Frame& frame) {
    if (link != nullptr) startFrame(frame);
  }
  void instruction(const Step& step) {
    if (link != nullptr) beforeInstruction(step);
  }
  void loopRepeated(const Step& step, LaneMask lanes, std::uint32_t /*length*/) {
    if (link != nullptr) repeatLine(step, lanes);
  }
  void accessed(const Access& access, LaneMask /*unchanged*/) {
    if (link != nullptr) [[unlikely]]
      afterAccess(access);
  }
  void frameAccessed(const Step& step) {
    if (link != nullptr) afterAccess(FrameAccess(step).access);
  }
  void badAddress(const Step& /*step*/, const Region& /*region*/, int /*lane*/, Address /*address*/) {
    lookForFinding();
  }
  void allWaiting() { lookForFinding(); }
  void aborting() { lookForFinding(); }
  void blockFinished() { lookForFinding(); }

 private:
  // The line that each lane has last been at.
  struct FrameLines {
    PerLane<std::uint32_t> lines{};
    LaneMask changedInLoop = 0;
  };

  void startFrame(Frame& frame);
  void beforeInstruction(const Step& step);
  void repeatLine(const Step& step, LaneMask lanes);
  void afterAccess(const Access& access);
  void lookForFinding();

  Shared& shared;
  DebugLink* const link;
  std::vector<FrameLines> linesByFrame;
  std::optional<Step> running;
};

}  // namespace gpulab::sim
