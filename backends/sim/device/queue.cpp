#include "device/queue.h"

#include <algorithm>

#include "device/device.h"

namespace gpulab::sim {

Queue::Queue(Device& device) : device(device), order(device.gpu) {}

SlotSet Queue::ancestry(const Frontier& frontier) const {
  SlotSet slots;
  for (const JobId id : frontier) {
    require(id < firstId + jobs.size());
    if (id < firstId) continue;
    slots |= jobs[id - firstId].before;
    slots.set(id - firstId);
  }
  return slots;
}

bool Queue::guard(const std::vector<HostRange>& ranges) {
  request::Guard guardable;
  std::ranges::copy_if(ranges, std::back_inserter(guardable.ranges), [&](const HostRange& range) {
    const Allocation* buffer = device.gpu.memory.containing(range.begin);
    return buffer != nullptr &&
           (buffer->guardBytes != 0 || (buffer->isVariable && hostPageBytes() == watchedPageBytes));
  });
  if (!guardable.ranges.empty()) {
    hasGuards = true;
    device.host.ask(guardable);
  }
  return guardable.ranges.size() == ranges.size();
}

void Queue::guardPendingJobs() {
  for (const Job& job : jobs) guard(job.hostRanges);
}

void Queue::openGuards() {
  if (std::exchange(hasGuards, false)) device.host.ask(request::Guard{});
}

void Queue::catchUpWithHost() {
  if (!device.host.keepsOwnCopies()) return;
  openGuards();
  device.host.pullChanges();
  guardPendingJobs();
}

JobId Queue::add(Job job) {
  if (jobs.size() == queueSlots) waitForAll();
  job.before = ancestry(job.after) | done;
  std::erase_if(job.after, [&](JobId id) { return id < firstId || done[id - firstId]; });
  join(job.after, hostFrontier);
  job.slot = jobs.size();
  job.id = firstId + job.slot;

  if (const SlotSet concurrent = pending & ~job.before; concurrent.any()) {
    overlapping |= concurrent;
    overlapping.set(job.slot);
  }
  pending.set(job.slot);
  if (device.clock) device.clock->noteQueued(job);
  const bool isGuarded = guard(job.hostRanges);
  awaitedSilently |= job.kind == JobKind::hostFunction || (job.kind == JobKind::kernel && !isGuarded);
  return jobs.emplace_back(std::move(job)).id;
}

void Queue::wait(const Frontier& frontier) { run(ancestry(frontier) & pending); }

void Queue::waitForAll() { run(SlotSet(pending)); }

void Queue::waitForDevice(int number, Frontier alsoFor) {
  for (const Job& job : jobs) {
    if (job.work.device == number && pending[job.slot]) alsoFor.push_back(job.id);
  }
  wait(alsoFor);
}

bool Queue::poll(const Frontier& frontier) {
  const SlotSet awaited = ancestry(frontier) & pending;
  if ((awaited & ~polled).any() && (awaited & polled).none()) {
    polled |= awaited;
    return false;
  }
  run(awaited);
  return true;
}

void Queue::run(const SlotSet& slots) {
  if (slots.none()) return;
  openGuards();
  device.host.pullChanges();
  device.repeats.noteHostRan();
  running = true;
  device.progress.resume();
  for (Job& job : jobs) {
    if (slots[job.slot]) run(job);
  }
  device.progress.pause();
  running = false;
  ++waits;
  if (device.clock) device.clock->noteWait(pending.none());
  device.host.pushChanges();
  pending.none() ? startAfresh() : guardPendingJobs();
}

void Queue::run(Job& job) {
  pending.reset(job.slot);
  done.set(job.slot);
  std::erase_if(hostFrontier, [&](JobId id) { return std::ranges::count(job.after, id) != 0; });
  hostFrontier.push_back(job.id);
  job.hostRanges.clear();
  if (device.stickyErrors[job.work.device] != cudaSuccess) return;

  job.mayOverlap = overlapping[job.slot];
  std::visit([&](const auto& what) { perform(device, job, what); }, job.work.what);
  job.staged = {};
  if (device.clock) device.clock->schedule(job);
  device.reporter.reportJob(job);
  if (!device.gpu.settings.checks) return;
  const std::vector<Finding> findings = order.check(job);
  foundMissingSync |= !findings.empty();
  device.reporter.report(findings);
}

void Queue::startAfresh() {
  if (!foundMissingSync) device.reporter.report(heldBack);
  firstId += jobs.size();
  order.clear();
  jobs.clear();
  heldBack.clear();
  done = overlapping = polled = {};
  foundMissingSync = awaitedSilently = false;
}

void Queue::report(std::vector<Finding> findings) {
  if (!findings.empty()) device.progress.clear();
  const auto held = std::stable_partition(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.kind != FindingKind::uninitialized || overlapping.none();
  });
  heldBack.insert(heldBack.end(), held, findings.end());
  findings.erase(held, findings.end());
  device.reporter.report(findings);
}

void Queue::noteHostAccess(Allocation& buffer, Address address, bool writes, const Place& place) {
  overlapping |= pending;
  awaitedSilently = true;
  if (!buffer.holds(address, 1)) return;
  order.noteHostAccess(buffer, address, writes, place, pending);
  buffer.managedPages.move(address - buffer.begin, 1, ManagedPages::Side::coming, ManagedPages::Side::host);
}

}  // namespace gpulab::sim
