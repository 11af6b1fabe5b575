// The base class of every observer. docs/simulator-internals.md says how to add one.
//
// Each Block has its own instance of each observer. To receive an event, an observer declares a function of that name,
// which hides the empty one below. State that all blocks share goes in a nested type `Shared`, which has one instance
// for each pass.
#pragma once

#include <span>

#include "machine/access.h"
#include "observers/finding_log.h"
#include "observers/footprint.h"
#include "observers/origins.h"
#include "observers/trace.h"
#include "schema/launch.h"

namespace gpulab::sim {

// The results that the observers collect from a pass.
struct Observations {
  std::vector<Finding> findings;
  report::Launch profile;  // Only its counters and lines.
  Footprint footprint;
  std::uint64_t peerBytes = 0;  // Read or written on other devices.
  LaunchTrace trace{};          // Only if times are wanted.
};

struct ObserverSetup {
  Block& block;
  FindingLog& findings;  // The log of the host thread that runs the block.
  Origins& origins;
};

// The state of a serial pass when no resident block finishes and no further block can start.
struct StalledGrid {
  std::span<Block* const> resident;
  bool allRepeat;  // Every block that is not at a grid barrier loops without polling memory.
  bool blocksAreLeft;
};

class Observer {
 public:
  struct Shared {
    explicit Shared(Pass& /*pass*/) {}

    // Only a serial pass sends these three events.
    void gridAdvanced() {}
    void gridStalled(const StalledGrid& /*grid*/) {}
    void gridBarrierReached(std::span<Block* const> /*resident*/) {}

    // After a pass that succeeded.
    void collect(Observations& /*observations*/) {}
  };

  Observer(const ObserverSetup& setup, Shared& /*shared*/) : block(setup.block), findings(setup.findings) {}

#define GPULAB_IGNORE_EVENT(name, parameters, arguments) \
  template <class... Details>                            \
  void name(Details&&... /*details*/) {}
  GPULAB_BLOCK_EVENTS(GPULAB_IGNORE_EVENT)
#undef GPULAB_IGNORE_EVENT

 protected:
  Block& block;
  FindingLog& findings;
};

// A State for each host thread, on cache lines of its own.
template <class State>
class WorkerStates {
 public:
  explicit WorkerStates(const Pass& pass) : states(pass.workers.size()) {}

  State& of(const Block& block) { return states[block.worker.index].state; }

  template <class Visit>
  void forEach(Visit visit) {
    for (Padded& padded : states) visit(padded.state);
  }

 private:
  struct alignas(64) Padded {
    State state{};
  };

  std::vector<Padded> states;
};

// A State for each page of global memory, made from the BufferPage when it is first needed.
template <class State>
class PageStates {
 public:
  explicit PageStates(Pass& pass) : attachment(pass.claimPageAttachment()), states(pass) {}

  // The page must be locked.
  State& of(BufferPage& page, const Block& block) {
    void*& state = page.attachments.at(attachment);
    if (state == nullptr) state = &states.of(block).emplace_back(page);
    return *static_cast<State*>(state);
  }

  template <class Visit>
  void forEach(Visit visit) {
    states.forEach([&](std::deque<State>& some) { std::ranges::for_each(some, visit); });
  }

 private:
  std::size_t attachment;
  WorkerStates<std::deque<State>> states;
};

// Whether the checks that --no-checks turns off are wanted in this pass.
inline bool wantsOptionalChecks(const Pass& pass) { return pass.gpu.settings.checks && !pass.plan.isCounting; }

}  // namespace gpulab::sim
