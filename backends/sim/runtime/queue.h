// The work that the host has queued and not yet waited for.
//
// Work runs only when the host waits for it, so a program sees streams at their most asynchronous, and all that has
// run is ordered before whatever the host does next.
#pragma once

#include <deque>

#include "checks/stream_order.h"
#include "runtime/host_guard.h"
#include "runtime/reporter.h"

namespace gpulab::sim {

void join(Frontier& frontier, const Frontier& other);

class Queue {
 public:
  Queue(Device& device, Reporter& reporter) : device(device), reporter(reporter), order(device.memory) {}

  JobId add(const Work& work, Frontier after, int stream);
  void wait(const Frontier& frontier);
  void waitForAll();
  // The first time that the host asks about some work, it is not ready. The second time, it is.
  bool poll(const Frontier& frontier);
  [[nodiscard]] bool isDone(const Frontier& frontier) const { return (ancestry(frontier) & pending).none(); }

  // For a fault at an address in `buffer`. Returns false unless the cause was our own guard.
  bool noteHostAccess(Allocation& buffer, Address address);
  // Reports findings of a job. Unwritten memory waits until it is clear that no missing wait explains it.
  void report(std::vector<Finding> findings);

  [[nodiscard]] bool isRunning() const { return running; }
  [[nodiscard]] bool mayBeAwaitedSilently() const { return awaitedSilently; }
  [[nodiscard]] JobId nextId() const { return firstId + jobs.size(); }

  HostGuard guard;
  bool deviceFailed = false;  // Nothing runs after a kernel has faulted.

 private:
  [[nodiscard]] SlotSet ancestry(const Frontier& frontier) const;
  void run(const SlotSet& slots);
  void run(Job& job);
  void startAfresh();

  Device& device;
  Reporter& reporter;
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
  bool awaitedSilently = false;  // The host may be waiting for a host function or a flag, without calling us.
};

}  // namespace gpulab::sim
