#include "machine/calls.h"

#include "base/language/language.h"

namespace gpulab::sim {
namespace {

constexpr int maxCallDepth = 4096;

// Objects are padded to whole words of 8 bytes.
void copyObject(Frame& to, std::uint32_t toObject, const Frame& from, std::uint32_t fromObject, LaneMask lanes) {
  const LocalObject& target = to.function->objects[toObject];
  const LocalObject& source = from.function->objects[fromObject];
  for (std::size_t done = 0; done < std::min(target.bytes, source.bytes); done += 8) {
    std::byte* toData = to.locals.data() + target.offset + done;
    std::uint8_t* toState = to.localState.data() + target.offset + done;
    const std::byte* fromData = from.locals.data() + source.offset + done;
    const std::uint8_t* fromState = from.localState.data() + source.offset + done;
    forEachLane(lanes, [=, toStride = to.localStride, fromStride = from.localStride](int lane) {
      std::memcpy(toData + lane * toStride, fromData + lane * fromStride, 8);
      std::memcpy(toState + lane * toStride, fromState + lane * fromStride, 8);
    });
  }
}

void enter(const Step& step, std::uint32_t position, const Function& callee, LaneMask lanes) {
  if (step.frame.depth == maxCallDepth) {
    if (Finding* finding = step.report(FindingKind::OutOfBounds, lanes)) {
      finding->message = tr("the stack overflows after {} nested calls", maxCallDepth);
      finding->help = tr("make sure that the recursion ends; a GPU thread has only 1 KB of stack by default");
    }
    throw KernelStopped{Fault::IllegalAddress};
  }
  if (&callee == step.frame.function)
    step.block.loops.noteLoop(step.frame.depth, 0, step.site(), step.warp.index, lanes);
  Frame& frame = step.block.enterFunction(callee, lanes);
  frame.caller = &step.frame;
  frame.callPosition = position;
  frame.callSite = step.site();
  frame.depth = step.frame.depth + 1;
  frame.firstObject = step.frame.firstObject + step.frame.function->objects.size();
  const std::span arguments = std::span(step.instruction.callObjects).subspan(step.instruction.mode);
  for (std::uint32_t at = 0; at < std::min<std::size_t>(arguments.size(), callee.parameterCount); ++at) {
    copyObject(frame, callee.resultCount + at, step.frame, arguments[at], lanes);
  }
  step.warp.paths.push_back({&frame, 0, lanes, PathState::Ready, 0});
}

[[noreturn]] void reportBadTarget(const Step& step, Address target, LaneMask lanes) {
  const bool onHost = isMappedOnHost(reinterpret_cast<void*>(target));
  if (Finding* finding = step.report(onHost ? FindingKind::HostPointerOnDevice : FindingKind::OutOfBounds, lanes)) {
    finding->message = onHost ? tr("a kernel calls through a pointer to a host function")
                              : tr("a kernel calls through a pointer that leads to no function");
    finding->help = tr(
        "take the address of a __device__ function in device code, and construct objects with virtual functions there");
  }
  throw KernelStopped{Fault::IllegalAddress};
}

}  // namespace

void callFunction(const Step& step, std::uint32_t position) {
  if (step.instruction.callee != nullptr) return enter(step, position, *step.instruction.callee, step.lanes);
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const Address target = step.get(step.source(0), firstLane(remaining));
    LaneMask same = 0;
    forEachLane(remaining, [&](int lane) { same |= step.get(step.source(0), lane) == target ? laneBit(lane) : 0; });
    const Function* callee = step.block.device().program.functionAt(target, step.block.pass.kernel.build);
    if (callee == nullptr) reportBadTarget(step, target, same);
    enter(step, position, *callee, same);
    remaining &= ~same;
  }
}

void returnFromFunction(const Step& step) {
  Frame& caller = *step.frame.caller;
  const Instruction& call = caller.function->code[step.frame.callPosition];
  if (call.mode != 0 && step.frame.function->resultCount != 0) {
    copyObject(caller, call.callObjects[0], step.frame, 0, step.lanes);
  }
  step.warp.paths.push_back({&caller, step.frame.callPosition + 1, step.lanes, PathState::Ready, 0});
  step.block.leaveFunction(step.frame, step.lanes);
}

}  // namespace gpulab::sim
