#include "observers/checks/stops.h"

#include "machine/calls.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

struct Explanation {
  FindingKind kind;
  Phrase message;
  Phrase help;
};

Explanation explainBadCall(bool isOnHost) {
  return {isOnHost ? FindingKind::hostPointerOnDevice : FindingKind::outOfBounds,
          isOnHost ? phrase("a kernel calls through a pointer to a host function")
                   : phrase("a kernel calls through a pointer that leads to no function"),
          phrase("take the address of a __device__ function in device code, and construct objects with virtual "
                 "functions there")};
}

Explanation explain(const Step& step, const Stop& stop) {
  switch (stop.cause) {
    case Stop::Cause::stackOverflow:
      return {FindingKind::outOfBounds, phrase("the stack overflows after {} nested calls", maxCallDepth),
              phrase("make sure that the recursion ends; a GPU thread has only 1 KB of stack by default")};
    case Stop::Cause::badCall: return explainBadCall(step.block.gpu().isHostMemory(stop.callTarget));
    case Stop::Cause::noTexture:
      if (step.get(step.source(0), firstLane(stop.lanes)) == 0) {
        return {FindingKind::invalidCall, phrase("a kernel reads a texture object that was never made"),
                phrase("call cudaCreateTextureObject before the launch, and check its result")};
      }
      [[fallthrough]];
    case Stop::Cause::freedTexture:
      return {FindingKind::useAfterFree,
              stop.cause == Stop::Cause::noTexture
                  ? phrase("a kernel reads a texture object that was destroyed or never created")
                  : phrase("a kernel reads a texture whose memory was freed"),
              phrase("keep the texture object and its memory until the kernels that read them have finished")};
    case Stop::Cause::assertion:
      return {FindingKind::assertion, phrase("Assertion `{}` failed", stop.assertion),
              phrase("work out what this thread's indices are, and why the condition does not hold for them")};
    case Stop::Cause::trap:
      return {
          FindingKind::assertion, phrase("the kernel stops itself with a trap"),
          phrase("look at the condition that leads here; a function that ends without returning its value also traps")};
    case Stop::Cause::unsupported: break;
  }
  return {FindingKind::unsupported, phrase("the simulator cannot run {}", step.instruction.feature),
          phrase("this is the simulator's limit and may be no fault of the program: run it on a GPU")};
}

}  // namespace

void StopChecker::stopping(const Step& step, const Stop& stop) {
  if (!block.pass.plan.isSerial) throw Restart();
  const Explanation explanation = explain(step, stop);
  Finding* finding = findings.report(step, explanation.kind, stop.lanes);
  if (finding == nullptr) return;
  finding->message = explanation.message;
  finding->locations[0].label = phrase("{} stops here", threadName(step, firstLane(stop.lanes)));
  finding->help = explanation.help;
}

void StopChecker::badFree(const Step& step, int lane, Allocation* nearest) {
  Finding* finding = findings.report(step, FindingKind::invalidFree, laneBit(lane));
  if (finding == nullptr) return;
  finding->message = nearest != nullptr && nearest->freed
                         ? phrase("device code frees a buffer that is already free")
                         : phrase("device code frees a pointer that did not come from malloc or new in device code");
  finding->help =
      phrase("let exactly one thread free each buffer; memory from cudaMalloc is freed by the host, with cudaFree");
  if (nearest != nullptr) finding->notes = describeLifetime(*nearest, 0);
}

}  // namespace gpulab::sim
