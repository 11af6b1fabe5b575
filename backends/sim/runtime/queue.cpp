#include "runtime/queue.h"

#include <algorithm>

namespace gpulab::sim {

void join(Frontier& frontier, const Frontier& other) {
  for (const JobId id : other) {
    if (std::ranges::find(frontier, id) == frontier.end()) frontier.push_back(id);
  }
}

SlotSet Queue::ancestry(const Frontier& frontier) const {
  SlotSet slots;
  for (const JobId id : frontier) {
    if (id < firstId) continue;
    slots |= jobs[id - firstId].before;
    slots.set(id - firstId);
  }
  return slots;
}

JobId Queue::add(const Work& work, Frontier after, int stream) {
  if (jobs.size() == queueSlots) waitForAll();
  const SlotSet before = ancestry(after) | done;
  std::erase_if(after, [&](JobId id) { return id < firstId || done[id - firstId]; });
  join(after, hostFrontier);
  const std::size_t slot = jobs.size();
  jobs.push_back({work, firstId + slot, slot, stream, std::move(after), before, false, {}});
  if (const SlotSet concurrent = pending & ~before; concurrent.any()) {
    overlapping |= concurrent;
    overlapping.set(slot);
  }
  pending.set(slot);
  for (const HostRange& range : work.hostRanges)
    awaitedSilently |= !guard.close(range, device.memory) && work.kind == WorkKind::Kernel;
  awaitedSilently |= work.kind == WorkKind::HostFunction;
  return jobs.back().id;
}

void Queue::wait(const Frontier& frontier) { run(ancestry(frontier) & pending); }

void Queue::waitForAll() { run(SlotSet(pending)); }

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
  guard.openAll();
  running = true;
  for (Job& job : jobs) {
    if (slots[job.slot]) run(job);
  }
  running = false;
  if (pending.none()) return startAfresh();
  for (const Job& job : jobs) {
    for (const HostRange& range : job.work.hostRanges) guard.close(range, device.memory);
  }
}

void Queue::run(Job& job) {
  pending.reset(job.slot);
  done.set(job.slot);
  std::erase_if(hostFrontier, [&](JobId id) { return std::ranges::count(job.after, id) != 0; });
  hostFrontier.push_back(job.id);
  job.work.hostRanges.clear();
  const auto work = std::exchange(job.work.run, nullptr);
  if (deviceFailed) return;

  job.mayOverlap = overlapping[job.slot];
  work(job);
  reporter.reportJob(job);
  if (!device.settings.checks) return;
  const std::vector<Finding> findings = order.check(job);
  foundMissingSync |= !findings.empty();
  reporter.report(findings);
}

void Queue::startAfresh() {
  if (!foundMissingSync) reporter.report(heldBack);
  firstId += jobs.size();
  order.clear();
  jobs.clear();
  heldBack.clear();
  done = overlapping = polled = {};
  foundMissingSync = awaitedSilently = false;
}

void Queue::report(std::vector<Finding> findings) {
  const auto held = std::stable_partition(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.kind != FindingKind::Uninitialized || overlapping.none();
  });
  heldBack.insert(heldBack.end(), held, findings.end());
  findings.erase(held, findings.end());
  reporter.report(findings);
}

bool Queue::noteHostAccess(Allocation& buffer, Address address) {
  const std::optional<bool> writes = guard.openPage(address);
  if (!writes) return false;
  overlapping |= pending;
  awaitedSilently = true;
  if (!buffer.holds(address, 1)) return true;
  order.noteHostAccess(buffer, address, *writes, currentHostPlace(), pending);
  buffer.managedPages.move(address - buffer.begin, 1, ManagedPages::Side::Coming, ManagedPages::Side::Host);
  return true;
}

}  // namespace gpulab::sim
