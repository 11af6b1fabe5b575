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
  request::Guard guards;
  for (const HostRange& range : ranges) {
    const Allocation* buffer = device.gpu.memory.containing(range.begin);
    const bool hasOwnPages =
        buffer != nullptr && (buffer->guardBytes != 0 || (buffer->isVariable && hostPageBytes() == watchedPageBytes));
    (hasOwnPages ? guards.ranges : guards.inSharedPages).push_back(range);
  }
  if (!ranges.empty()) {
    hasGuards = true;
    device.host.ask(guards);
  }
  return guards.inSharedPages.empty();
}

void Queue::guardPendingJobs() {
  for (const Job& job : jobs) guard(job.hostRanges);
  guard({unawaitedRanges.begin(), unawaitedRanges.end()});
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

void Queue::makeRoom() {
  for (const Job& job : jobs) {
    if (!job.hostRanges.empty()) overlapping.set(job.slot);
    unawaitedRanges.insert(job.hostRanges.begin(), job.hostRanges.end());
  }
  isMakingRoom = true;
  run(SlotSet(pending));
  isMakingRoom = false;
}

void Queue::runForHost(const SlotSet& slots) {
  if (!unawaitedRanges.empty()) {
    unawaitedRanges.clear();
    order.forgetUnawaited();
    openGuards();
    guardPendingJobs();
  }
  run(slots);
}

JobId Queue::add(Job job) {
  if (jobs.size() == queueSlots) makeRoom();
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

void Queue::wait(const Frontier& frontier) { runForHost(ancestry(frontier) & pending); }

void Queue::waitForAll() { runForHost(SlotSet(pending)); }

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
  runForHost(awaited);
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
  if (pending.none()) startAfresh();
  guardPendingJobs();
}

void Queue::run(Job& job) {
  pending.reset(job.slot);
  done.set(job.slot);
  std::erase_if(hostFrontier, [&](JobId id) { return std::ranges::count(job.after, id) != 0; });
  hostFrontier.push_back(job.id);
  job.hostRanges.clear();
  if (device.stickyErrors[job.work.device] != cudaSuccess) return;

  job.mayOverlap = overlapping[job.slot] || job.landingCopy != nullptr;
  std::visit([&](const auto& what) { perform(device, job, what); }, job.work.what);
  job.staged = {};
  if (device.clock) device.clock->schedule(job);
  device.reporter.reportJob(job);
  if (!device.gpu.settings.checks) return;
  if (isMakingRoom) order.keepAsUnawaited(job);
  const std::vector<Finding> findings = order.check(job);
  foundMissingSync |= std::ranges::count(findings, Severity::error, &Finding::severity) != 0;
  device.reporter.report(findings);
}

void Queue::startAfresh() {
  if (!foundMissingSync) device.reporter.report(heldBack);
  firstId += jobs.size();
  order.clear();
  jobs.clear();
  heldBack.clear();
  done = overlapping = polled = {};
  awaitedSilently = false;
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

void Queue::noteHostAccess(Allocation& buffer, const HostRange& range, const Place& place) {
  overlapping |= pending;
  awaitedSilently |= pending.any();
  if (range.bytes == 0 || !buffer.holds(range.begin, range.bytes)) return;
  const std::optional<Finding> finding = order.noteHostAccess(buffer, range, place, pending);
  if (finding && !std::exchange(foundMissingSync, true)) device.reporter.report(*finding);
  buffer.managedPages.move(range.begin - buffer.begin, 1, ManagedPages::Side::coming, ManagedPages::Side::host);
}

void Queue::noteHostFree(const Allocation& buffer, const Place& place) {
  overlapping |= pending;
  if (pending.any()) order.noteHostFree(buffer, place);
}

}  // namespace gpulab::sim
