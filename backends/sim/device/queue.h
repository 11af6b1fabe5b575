// The work that the host has queued and not yet waited for.
//
// Work runs only when the host waits for it. That is the latest time that CUDA allows, so a missing wait has a visible
// effect. It also means that all work that has run happens before whatever the host does next.
#pragma once

#include <deque>

#include "device/reporter.h"
#include "device/stream_order.h"

namespace gpulab::sim {

class Device;

class Queue {
 public:
  explicit Queue(Device& device);

  JobId add(Job job);
  void wait(const Frontier& frontier);
  void waitForAll();
  void waitForDevice(int number, Frontier alsoFor);
  // The first time that the host asks about some work, it is not ready. The second time, it is.
  bool poll(const Frontier& frontier);
  [[nodiscard]] bool isDone(const Frontier& frontier) const { return (ancestry(frontier) & pending).none(); }

  // The host has accessed memory that was guarded because queued work uses it.
  void noteHostAccess(Allocation& buffer, const HostRange& range, const Place& place);
  void noteHostFree(const Allocation& buffer, const Place& place);
  // Copies to the device what the host has written to pinned and managed memory so far.
  void catchUpWithHost();

  // Reports a job's findings. If jobs overlap, `uninitialized` findings are held back, and are dropped if a missing
  // synchronisation is found, since that is their likely cause.
  void report(std::vector<Finding> findings);

  [[nodiscard]] bool isRunning() const { return running; }
  // If so, values that the host finds unset are most likely its effect.
  [[nodiscard]] bool hasFoundMissingSync() const { return foundMissingSync; }
  [[nodiscard]] bool isBusy() const { return pending.any(); }
  [[nodiscard]] std::uint64_t waitCount() const { return waits; }
  [[nodiscard]] bool hostMaySpin() const { return awaitedSilently; }

 private:
  [[nodiscard]] SlotSet ancestry(const Frontier& frontier) const;
  // Returns false if some range cannot be guarded, because it shares its pages with the rest of the program.
  bool guard(const std::vector<HostRange>& ranges);
  void guardPendingJobs();
  void openGuards();
  void makeRoom();
  void runForHost(const SlotSet& slots);
  void run(const SlotSet& slots);
  void run(Job& job);
  void startAfresh();

  Device& device;
  StreamOrder order;

  std::deque<Job> jobs;
  JobId firstId = 1;
  std::uint64_t waits = 0;
  SlotSet pending;
  SlotSet done;
  SlotSet overlapping;
  SlotSet polled;
  Frontier hostFrontier;
  // Of the jobs that have run only because the queue was full. They stay guarded until the host waits.
  std::set<HostRange> unawaitedRanges;
  bool isMakingRoom = false;

  std::vector<Finding> heldBack;
  bool foundMissingSync = false;
  bool running = false;
  bool hasGuards = false;
  bool awaitedSilently = false;
};

}  // namespace gpulab::sim
