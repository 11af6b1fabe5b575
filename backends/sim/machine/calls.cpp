#include "machine/calls.h"

namespace gpulab::sim {
namespace {

void copyObject(Block& block, const ObjectCopy& copy) {
  copyObjectBytes(copy, {copy.to.locals.data(), block.warpSize},
                  {const_cast<std::byte*>(copy.from.locals.data()), block.warpSize});
  block.events.objectCopied(copy);
}

void enter(const Step& step, std::uint32_t position, const Function& callee, LaneMask lanes) {
  if (step.frame.depth == maxCallDepth) step.stop({Stop::Cause::stackOverflow, lanes}, Fault::illegalAddress);
  if (&callee == step.frame.function) step.block.events.loopRepeated(step, lanes, 0);
  Frame& frame = step.block.enterFunction(callee, lanes);
  frame.caller = &step.frame;
  frame.callPosition = position;
  frame.callSite = step.site();
  frame.depth = step.frame.depth + 1;
  frame.firstObject = step.frame.firstObject + step.frame.function->objects.size();
  const std::span arguments = std::span(step.instruction.callObjects).subspan(step.instruction.mode);
  for (std::uint32_t at = 0; at < std::min<std::size_t>(arguments.size(), callee.parameterCount); ++at) {
    copyObject(step.block, {frame, callee.resultCount + at, step.frame, arguments[at], lanes});
  }
  step.warp.paths.push_back({&frame, 0, lanes, PathState::ready, 0});
}

}  // namespace

void copyObjectBytes(const ObjectCopy& copy, const LocalMemory& to, const LocalMemory& from) {
  const LocalObject& target = copy.to.function->objects[copy.toObject];
  const LocalObject& source = copy.from.function->objects[copy.fromObject];
  to.copyFrom(from, source.offset, target.offset, std::min(target.bytes, source.bytes), copy.lanes);
}

void callFunction(const Step& step, std::uint32_t position) {
  if (step.instruction.callee != nullptr) return enter(step, position, *step.instruction.callee, step.lanes);
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const Address target = step.get(step.source(0), firstLane(remaining));
    LaneMask same = 0;
    forEachLane(remaining, [&](int lane) { same |= step.get(step.source(0), lane) == target ? laneBit(lane) : 0; });
    const Function* callee = step.block.gpu().program.functionAt(target, step.block.pass.kernel.build);
    if (callee == nullptr) step.stop({Stop::Cause::badCall, same, target}, Fault::illegalAddress);
    enter(step, position, *callee, same);
    remaining &= ~same;
  }
}

void returnFromFunction(const Step& step) {
  Frame& caller = *step.frame.caller;
  const Instruction& call = caller.function->code[step.frame.callPosition];
  if (call.mode != 0 && step.frame.function->resultCount != 0) {
    copyObject(step.block, {caller, call.callObjects[0], step.frame, 0, step.lanes});
  }
  step.warp.paths.push_back({&caller, step.frame.callPosition + 1, step.lanes, PathState::ready, 0});
  step.block.leaveFunction(step.frame, step.lanes);
}

}  // namespace gpulab::sim
