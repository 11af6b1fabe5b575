// The work that the host has queued and not yet waited for.
//
// Work runs only when the host waits for it. So a program sees its streams at their most asynchronous, and all that
// has run is ordered before whatever the host does next.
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
  // The first time that the host asks about some work, it is not ready. The second time, it is.
  bool poll(const Frontier& frontier);
  [[nodiscard]] bool isDone(const Frontier& frontier) const { return (ancestry(frontier) & pending).none(); }

  // The host has touched a page that was closed to it for queued work.
  void noteHostAccess(Allocation& buffer, Address address, bool writes, const Place& place);
  // Takes in what the host has written to pinned and managed memory so far.
  void catchUpWithHost();

  // Reports findings of a job. Those of unset memory wait until it is clear that no missing wait explains them.
  void report(std::vector<Finding> findings);

  [[nodiscard]] bool isRunning() const { return running; }
  [[nodiscard]] bool mayBeAwaitedSilently() const { return awaitedSilently; }

 private:
  [[nodiscard]] SlotSet ancestry(const Frontier& frontier) const;
  // Returns false if some range cannot be guarded, because it shares its pages with the rest of the program.
  bool guard(const std::vector<HostRange>& ranges);
  void guardPendingJobs();
  void openGuards();
  void run(const SlotSet& slots);
  void run(Job& job);
  void startAfresh();

  Device& device;
  StreamOrder order;

  std::deque<Job> jobs;
  JobId firstId = 1;
  SlotSet pending;
  SlotSet done;
  SlotSet overlapping;
  SlotSet polled;
  Frontier hostFrontier;

  std::vector<Finding> heldBack;
  bool foundMissingSync = false;
  bool running = false;
  bool hasGuards = false;
  bool awaitedSilently = false;
};

}  // namespace gpulab::sim
