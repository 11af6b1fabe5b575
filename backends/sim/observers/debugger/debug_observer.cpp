#include "observers/debugger/debug_observer.h"

namespace gpulab::sim {

[[gnu::noinline]] void DebugObserver::startFrame(Frame& frame) {
  frame.isObserved = frame.isAlwaysObserved = true;
  linesByFrame.resize(std::max<std::size_t>(linesByFrame.size(), frame.index + 1));
  linesByFrame[frame.index] = {};
}

[[gnu::noinline]] void DebugObserver::beforeInstruction(const Step& step) {
  running.emplace(step);
  lookForFinding();
  // The code that stores a function's arguments has its first line, and no column.
  const SourceLine& place = block.gpu().program.line(step.instruction.site);
  FrameLines& frame = linesByFrame[step.frame.index];
  bool startsLine = false, isEntry = false;
  forEachLane(place.column != 0 ? step.lanes : 0, [&](int lane) {
    const std::uint32_t last = std::exchange(frame.lines[lane], place.line);
    startsLine |= last != place.line;
    isEntry |= last == 0;
    if (last != place.line && last != UINT32_MAX) frame.changedInLoop |= laneBit(lane);
  });
  link->beforeInstruction({block, running}, step, startsLine, isEntry);
}

// Each turn of a loop that has only one line starts that line again.
[[gnu::noinline]] void DebugObserver::repeatLine(const Step& step, LaneMask lanes) {
  FrameLines& frame = linesByFrame[step.frame.index];
  forEachLane(lanes & ~frame.changedInLoop, [&](int lane) { frame.lines[lane] = UINT32_MAX; });
  frame.changedInLoop &= ~lanes;
}

[[gnu::noinline]] void DebugObserver::afterAccess(const Access& access) {
  lookForFinding();
  const Opcode opcode = access.step.instruction.opcode;
  if (opcode != Opcode::load && opcode != Opcode::loadFrame) link->written({block, running}, access);
}

[[gnu::noinline]] void DebugObserver::lookForFinding() {
  if (link == nullptr || std::exchange(shared.findingsSeen, findings.count()) == findings.count()) return;
  link->found({block, running}, *findings.latest(),
              running ? running->warp.firstThread + firstLane(running->lanes) : 0);
}

}  // namespace gpulab::sim
