#include "observers/debugger/debug_link.h"

#include <poll.h>
#include <unistd.h>

#include "base/system/wire.h"

namespace gpulab::sim {
namespace {

namespace debugging = report::debugging;

constexpr std::uint64_t timeBetweenPolls = 1 << 14;

std::uint64_t flattened(const Index3& index, const Index3& extent) {
  return index[0] + extent[0] * (index[1] + std::uint64_t{extent[1]} * index[2]);
}

// Memory that device code has freed cannot be brought back.
bool canReplay(const Kernel& kernel) { return kernel.isRepeatable || !kernel.needsOneHostThread; }

}  // namespace

bool DebugLink::hasKnock() const {
  pollfd socket{channel_.descriptor(), POLLIN, 0};
  return poll(&socket, 1, 0) > 0;
}

// A step off the end of a kernel ends at the start of the next.
void DebugLink::launchStarts() {
  stepper_.reset();
  phase_ = Phase::forward;
  serve(nullptr, {});
}

void DebugLink::reported(const Finding& finding) {
  if (!finding.locations.empty() && shownInKernels_.contains({finding.kind, finding.locations[0].place.site})) return;
  const auto [line, isNew] = shownOnHost_.insert(writeFinding_(finding));
  if (isNew) serve(nullptr, {.reason = DebuggerStop::Reason::finding, .findingLine = *line});
}

std::optional<debugging::Stop> DebugLink::stepEndingAt(const Step& step, bool startsLine) const {
  if (motion_ == Motion::proceed || motion_ == Motion::reverseProceed || step.instruction.site == noSite)
    return std::nullopt;
  DebuggerStop stop{.reason = motion_ == Motion::pause ? DebuggerStop::Reason::pause : DebuggerStop::Reason::step,
                    .thread = step.warp.firstThread + firstLane(step.lanes)};
  if (motion_ == Motion::pause || !stepper_) return startsLine ? std::optional(stop) : std::nullopt;
  const auto lane = static_cast<int>(stepper_->thread - step.warp.firstThread);
  if (stepper_->block != step.block.index || lane < 0 || lane >= step.block.warpSize) return std::nullopt;
  if (hasLane(step.lanes, lane)) stop.thread = stepper_->thread;
  bool ends = startsLine;
  if (motion_ == Motion::stepOut) ends = step.frame.depth < stepper_->depth;
  if (motion_ == Motion::stepOver || motion_ == Motion::reverseStepOver) ends &= step.frame.depth <= stepper_->depth;
  if (motion_ == Motion::toOtherAccess) ends = hasLane(step.lanes, lane) && step.site() == stepper_->site;
  return ends ? std::optional(stop) : std::nullopt;
}

void DebugLink::beforeInstruction(const StoppedBlock& state, const Step& step, bool startsLine, bool isEntry) {
  if (time_ % timeBetweenPolls == 0 && phase_ == Phase::forward && hasKnock()) serve(nullptr, {});
  if (phase_ == Phase::forward && stepper_) {
    // Once the warp has ended, the step ends in whichever warp runs next.
    const bool hasEnded = stepper_->block != step.block.index
                              ? !step.block.pass.kernel.hasOrderedAccesses && !step.block.launch().cooperative
                              : step.block.warps[stepper_->thread / step.block.warpSize].liveLanes == 0;
    if (hasEnded) stepper_.reset();
  }
  std::optional<DebuggerStop> stop = stepEndingAt(step, startsLine);
  // While one warp steps, the others pass their breakpoints.
  const bool isOtherWarp =
      stepper_ && (stepper_->block != step.block.index ||
                   stepper_->thread - step.warp.firstThread >= static_cast<std::uint32_t>(step.block.warpSize));
  if (startsLine && !stop && !isOtherWarp && phase_ != Phase::seeking && motion_ != Motion::toOtherAccess)
    stop = breakpoints_.hitAt(step, isEntry);
  if (startsLine && phase_ == Phase::scanning && !target_ && !stop)
    stop = {.reason = DebuggerStop::Reason::startOfLaunch, .thread = step.warp.firstThread + firstLane(step.lanes)};
  offer(state, std::move(stop));
}

void DebugLink::written(const StoppedBlock& state, const Access& store) {
  const bool watches = phase_ == Phase::forward || (phase_ == Phase::scanning && motion_ == Motion::reverseProceed);
  offer(state, watches ? breakpoints_.hitBy(store) : std::nullopt);
}

void DebugLink::found(const StoppedBlock& state, const Finding& finding, std::uint32_t runningThread) {
  if (phase_ == Phase::scanning && time_ >= scanEnd_) offer(state, std::nullopt);
  if (phase_ != Phase::forward) return;
  DebuggerStop stop{
      .reason = DebuggerStop::Reason::finding, .findingLine = writeFinding_(finding), .thread = runningThread};
  if (!finding.locations.empty()) shownInKernels_.emplace(finding.kind, finding.locations[0].place.site);
  const Launch& launch = state.block.launch();
  if (finding.blockAndThread) {
    const auto& [block, thread] = *finding.blockAndThread;
    const auto named = static_cast<std::uint32_t>(flattened(thread, launch.block));
    if (finding.laterThread) {
      stop.otherBlock = {block.begin(), block.end()};
      stop.otherThread = named;
      racer_ = {flattened(block, launch.grid), named, 0, finding.locations[0].place.site};
    }
    if (finding.laterThread || block == state.block.position) stop.thread = finding.laterThread.value_or(named);
  }
  serve(&state, std::move(stop));
}

void DebugLink::offer(const StoppedBlock& state, std::optional<DebuggerStop> stop) {
  ++time_;
  if (phase_ == Phase::forward) {
    if (stop) serve(&state, std::move(*stop));
  } else if (phase_ == Phase::scanning) {
    if (stop && (time_ < scanEnd_ || !target_)) target_ = {time_, std::move(*stop)};
    if (target_ && target_->first >= scanEnd_) target_->second.reason = DebuggerStop::Reason::startOfLaunch;
    if (time_ < scanEnd_ || !target_) return;
    phase_ = Phase::seeking;
    throw Restart();
  } else if (time_ == target_->first) {
    phase_ = Phase::forward;
    serve(&state, target_->second);
  }
}

void DebugLink::resume(const StoppedBlock* state, const debugging::Resume& resume) {
  if (resume.motion == Motion::carryOn) return;
  motion_ = resume.motion;
  stepper_.reset();
  if (state == nullptr) return;
  const std::vector<Step> frames = state->framesOf(resume.focus.thread);
  const bool isOfOneWarp = motion_ != Motion::proceed && motion_ != Motion::reverseProceed && motion_ != Motion::pause;
  if (isOfOneWarp && !frames.empty()) {
    const std::size_t frame =
        motion_ == Motion::stepOut ? std::min<std::size_t>(resume.focus.frame, frames.size() - 1) : 0;
    stepper_ = {state->block.index, resume.focus.thread, frames[frame].frame.depth};
  }
  if (motion_ == Motion::toOtherAccess) stepper_ = racer_;
  if (motion_ < Motion::reverseProceed) return;
  phase_ = Phase::scanning;
  scanEnd_ = time_;
  target_.reset();
  throw Restart();
}

void DebugLink::serve(const StoppedBlock* state, DebuggerStop stop) try {
  if (state != nullptr) {
    state->describe(stop);
    stop.canGoBack = canReplay(state->block.pass.kernel);
  }
  std::fflush(stdout);
  channel_.send(toWire(stop));
  while (true) {
    const auto request = fromWire<debugging::Request>(channel_.receive());
    if (std::holds_alternative<debugging::Knock>(request)) continue;
    if (const auto* motion = std::get_if<debugging::Resume>(&request)) return resume(state, *motion);
    debugging::Reply reply;
    try {
      if (const auto* set = std::get_if<debugging::SetBreakpoints>(&request)) {
        reply.items = breakpoints_.set(*set, program_, state);
      } else if (state != nullptr) {
        reply.items = state->inspect(std::get<debugging::Inspect>(request));
      } else {
        throw DebuggerError{phrase("the program has stopped in host code, where the debugger shows no variables")};
      }
    } catch (const DebuggerError& error) {
      reply.error = error.message.text();
    }
    channel_.send(toWire(reply));
  }
} catch (const ChannelClosed&) {
  _exit(1);  // The debugger has gone.
}

}  // namespace gpulab::sim
