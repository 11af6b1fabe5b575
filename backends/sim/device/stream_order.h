// Finds memory that two streams, or a stream and the host, use with nothing to order them.
#pragma once

#include <map>

#include "device/job.h"
#include "observers/finding.h"

namespace gpulab::sim {

class StreamOrder {
 public:
  explicit StreamOrder(Gpu& gpu) : memory(gpu.memory), namesDevices(gpu.settings.deviceCount > 1) {}

  // `pending` are the jobs that the host had not waited for.
  void noteHostAccess(const Allocation& buffer, Address address, bool writes, const Place& place,
                      const SlotSet& pending);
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
    std::size_t byte;
    bool writes;
    Place place;
    SlotSet pending;
  };

  [[nodiscard]] Location locate(const Job& job, const Touch& touch) const;
  Finding describe(const PageKey& page, std::size_t byte);
  Finding betweenStreams(const PageKey& page, const Visit& earlier, const Visit& later);
  Finding withHost(const PageKey& page, const HostVisit& host, const Visit& device);

  MemoryMap& memory;
  bool namesDevices;
  std::map<PageKey, std::vector<Visit>> visits;
  std::map<PageKey, std::vector<HostVisit>> hostVisits;
};

}  // namespace gpulab::sim
