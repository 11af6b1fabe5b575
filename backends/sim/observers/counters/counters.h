// Counts what a hardware profiler would, for each source line. It is active only for the optimised build.
#pragma once

#include "observers/counters/load_waits.h"
#include "observers/observer.h"

namespace gpulab::sim {

// The worst execution of an instruction by one warp, kept so that the report can draw it.
template <class Picture>
struct Example {
  int badness = 0;
  std::uint64_t block = 0;
  std::optional<Picture> picture;

  // Whether the other example should replace this one. In a tie the lower block wins, so the result is deterministic.
  [[nodiscard]] bool yieldsTo(int otherBadness, std::uint64_t otherBlock) const {
    return !picture || std::pair(-otherBadness, otherBlock) < std::pair(-badness, block);
  }
};

struct SiteProfile {
  report::Counters counters;
  Example<report::Access> worstAccess;
  Example<report::Divergence> divergence;

  void merge(const SiteProfile& other);
};

class Profiler : public Observer {
 public:
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pass(pass), sites(pass) {}
    void collect(Observations& observations);

    const Pass& pass;
    WorkerStates<std::vector<SiteProfile>> sites;
  };

  Profiler(const ObserverSetup& setup, Shared& shared);

  void blockFinished();
  void frameEntered(Frame& frame) const { frame.isObserved |= isActive; }
  void instruction(const Step& step) {
    if (isActive) countInstruction(step);
  }
  void branched(const Step& step, LaneMask taken) {
    if (isActive) countBranch(step, taken);
  }
  void accessed(const Access& access, LaneMask /*unchanged*/) {
    if (isActive) countAccess(access);
  }

 private:
  void countInstruction(const Step& step);
  void countBranch(const Step& step, LaneMask taken);
  void countAccess(const Access& access);

  const bool isActive;
  std::vector<SiteProfile>& sites;
  std::vector<LoadWaits> loadWaits;  // By warp.
};

}  // namespace gpulab::sim
