// Finds memory that two streams, or a stream and the host, use with nothing to order them.
#pragma once

#include <map>

#include "device/job.h"
#include "observers/finding.h"

namespace gpulab::sim {

class StreamOrder {
 public:
  explicit StreamOrder(Gpu& gpu) : memory(gpu.memory), namesDevices(gpu.settings.deviceCount > 1) {}

  // `pending` are the jobs that have not run yet. A conflict with one that has run unawaited is returned at once.
  std::optional<Finding> noteHostAccess(const Allocation& buffer, const HostRange& range, const Place& place,
                                        const SlotSet& pending);
  // The host frees a buffer, and does not wait for the jobs that are about to run.
  void noteHostFree(const Allocation& buffer, const Place& place) { hostFree = {buffer.begin, place}; }
  // For a job that has just run although the host has not waited for it.
  void keepAsUnawaited(const Job& job);
  void forgetUnawaited() { unawaited.clear(); }
  // Checks a job that has just run against earlier jobs and host accesses. It moves the footprint out of the job.
  std::vector<Finding> check(Job& job);
  // Call this when the queue is empty.
  void clear();

 private:
  using PageKey = std::pair<Address, std::size_t>;
  struct Visit {
    const Job* job;
    Touch touch;
  };
  struct HostVisit {
    PageBytes bytes;
    bool writes;
    Place place;
    SlotSet pending;

    [[nodiscard]] bool conflictsWith(const Touch& touch) const {
      return (writes || touch.writes) && touch.sharing != Sharing::hostToo &&
             touch.bytes.firstInCommon(bytes) != watchedPageBytes;
    }
  };

  [[nodiscard]] Location locate(const Job& job, const Touch& touch) const;
  Finding describe(const PageKey& page, std::size_t byte);
  Finding betweenStreams(const PageKey& page, const Visit& earlier, const Visit& later);
  Finding withHost(const PageKey& page, const HostVisit& host, const Touch& touch, const Location& device);
  std::optional<Finding> withHostFree(const Job& job, const TouchedPage& touched);
  std::optional<Finding> withLandingCopy(const Job& job, const TouchedPage& touched);

  MemoryMap& memory;
  bool namesDevices;
  std::map<PageKey, std::vector<Visit>> visits;
  std::map<PageKey, std::vector<HostVisit>> hostVisits;
  std::map<PageKey, std::vector<std::pair<Touch, Location>>> unawaited;
  std::optional<std::pair<Address, Place>> hostFree;
};

}  // namespace gpulab::sim
