#include "host/early_accesses.h"

#include <mutex>
#include <set>

#include "host/call_stack.h"
#include "host/host_clocks.h"

namespace gpulab::sim::early_accesses {
namespace {

constexpr std::size_t mostRangesOfAnInstruction = 4096;

struct AccessLog {
  std::mutex mutex;
  std::set<HostRange> watched;
  std::map<Address, operation::HostAccesses> byInstruction;
};

AccessLog& accessLog() {
  static AccessLog& log = *new AccessLog;  // Static destructors access memory.
  return log;
}

}  // namespace

void watch(const HostRange& range) {
  const std::scoped_lock lock(accessLog().mutex);
  accessLog().watched.insert(range);
  lowest = std::min(lowest.load(), range.begin);
  highest = std::max(highest.load(), range.begin + range.bytes);
}

void stopWatching() {
  const std::scoped_lock lock(accessLog().mutex);
  accessLog().watched.clear();
  lowest = UINT64_MAX;
  highest = 0;
}

void note(const HostRange& access, Address code) {
  if (SimulatorAtWork::isOnThisThread()) return;
  AccessLog& log = accessLog();
  const std::scoped_lock lock(log.mutex);
  const auto conflicts = [&](const HostRange& range) {
    return access.begin - range.begin < range.bytes && (access.isWritten || range.isWritten);
  };
  if (std::ranges::none_of(log.watched, conflicts)) return;
  const auto [entry, isNew] = log.byInstruction.try_emplace(code);
  if (isNew) entry->second.place = currentHostPlace();
  std::vector<HostRange>& ranges = entry->second.ranges;
  if (!ranges.empty() && access.begin - ranges.back().begin <= ranges.back().bytes) {
    ranges.back().bytes = std::max(ranges.back().bytes, access.begin + access.bytes - ranges.back().begin);
  } else if (ranges.size() < mostRangesOfAnInstruction) {
    ranges.push_back(access);
  }
}

std::vector<operation::HostAccesses> take() {
  const std::scoped_lock lock(accessLog().mutex);
  std::vector<operation::HostAccesses> accesses;
  for (auto& [code, ofOne] : std::exchange(accessLog().byInstruction, {})) accesses.push_back(std::move(ofOne));
  return accesses;
}

}  // namespace gpulab::sim::early_accesses
