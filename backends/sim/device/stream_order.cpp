#include "device/stream_order.h"

#include <set>

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {

Location StreamOrder::locate(const Job& job, const Touch& touch) const {
  const Phrase who = job.kind == JobKind::kernel ? job.name : phrase("this {}", phraseOf(job.name));
  Phrase stream = job.stream == 0 ? phrase("the default stream") : phrase("stream {}", job.stream);
  if (namesDevices) stream = phrase("{} of device {}", stream, job.work.device);
  const Phrase verb = job.kind == JobKind::allocate ? phrase("allocates")
                      : job.kind == JobKind::free   ? phrase("frees")
                      : touch.writes                ? phrase("writes")
                                                    : phrase("reads");
  return {touch.site != noSite ? Place{touch.site} : job.work.place, phrase("{}, in {}, {} it", who, stream, verb)};
}

void StreamOrder::noteHostAccess(const Allocation& buffer, Address address, bool writes, const Place& place,
                                 const SlotSet& pending) {
  const std::size_t offset = address - buffer.begin;
  std::vector<HostVisit>& page = hostVisits[{buffer.begin, offset >> watchedPageBits}];
  // A write to a protected page faults twice, and the first fault looks like a read. Remove that false read.
  if (writes && !page.empty() && page.back().place.hostStack == place.hostStack && !page.back().writes) page.pop_back();
  page.push_back({offset % watchedPageBytes, writes, place, pending});
}

Finding StreamOrder::describe(const PageKey& page, std::size_t byte) {
  Finding finding;
  finding.kind = FindingKind::missingSync;
  finding.message = phrase("a buffer");
  if (Allocation* buffer = memory.nearest(page.first)) {
    const Region region = regionOf(*buffer);
    finding.message = describeElement(region, static_cast<std::int64_t>(page.second * watchedPageBytes + byte), 0);
    finding.notes = {describeRegion(region, 0)};
  }
  return finding;
}

Finding StreamOrder::betweenStreams(const PageKey& page, const Visit& earlier, const Visit& later) {
  Finding finding = describe(page, earlier.touch.bytes.firstInCommon(later.touch.bytes));
  const bool isOneDevice = earlier.job->work.device == later.job->work.device;
  finding.message = isOneDevice ? phrase("two streams use {} with nothing to order them", finding.message)
                                : phrase("two devices use {} with nothing to order them", finding.message);
  finding.locations = {locate(*later.job, later.touch), locate(*earlier.job, earlier.touch)};
  if (later.job->id < earlier.job->id) std::swap(finding.locations[0], finding.locations[1]);
  finding.help = isOneDevice ? phrase(
                                   "record an event after the first step and call cudaStreamWaitEvent before the "
                                   "second, or put both in one stream")
                             : phrase(
                                   "each device has its own default stream: record an event after the first step, and "
                                   "call cudaStreamWaitEvent on the other device");
  return finding;
}

Finding StreamOrder::withHost(const PageKey& page, const HostVisit& host, const Visit& device) {
  Finding finding = describe(page, host.byte);
  finding.message = host.writes
                        ? phrase("the host writes {} while the GPU may still be using it", finding.message)
                        : phrase("the host reads {} before the GPU is known to have written it", finding.message);
  finding.locations = {{host.place, host.writes ? phrase("the host writes it here") : phrase("the host reads it here")},
                       locate(*device.job, device.touch)};
  finding.help = phrase(
      "launches and asynchronous copies return at once: call cudaDeviceSynchronize or cudaStreamSynchronize first");
  return finding;
}

std::vector<Finding> StreamOrder::check(Job& job) {
  std::vector<Finding> findings;
  std::set<std::tuple<SiteId, SiteId, CallStack>> reported;
  for (const TouchedPage& touched : std::exchange(job.footprint, {})) {
    const PageKey key{touched.buffer, touched.page};
    std::vector<Visit>& earlierVisits = visits[key];
    for (const Touch& touch : touched.touches) {
      const Visit visit{&job, touch};
      for (const HostVisit& host : hostVisits[key]) {
        if (host.pending[job.slot] && (host.writes || touch.writes) && touch.sharing != Sharing::hostToo &&
            touch.bytes.contains(host.byte) && reported.insert({noSite, noSite, host.place.hostStack}).second) {
          findings.push_back(withHost(key, host, visit));
        }
      }
      std::erase_if(earlierVisits, [&](const Visit& earlier) {
        const Touch& other = earlier.touch;
        if (earlier.job == &job) return false;
        // Drop an earlier access that happens before this one and touches the same bytes no more strongly. Any later
        // access that races with it also races with this one.
        if (job.before[earlier.job->slot])
          return touch.writes >= other.writes && touch.sharing <= other.sharing && touch.bytes == other.bytes;
        if ((touch.writes || other.writes) && std::min(touch.sharing, other.sharing) == Sharing::nobody &&
            touch.bytes.firstInCommon(other.bytes) != watchedPageBytes &&
            reported.insert({touch.site, other.site, earlier.job->work.place.hostStack}).second) {
          findings.push_back(betweenStreams(key, earlier, visit));
        }
        return false;
      });
      earlierVisits.push_back(visit);
    }
  }
  return findings;
}

void StreamOrder::clear() {
  visits.clear();
  hostVisits.clear();
}

}  // namespace gpulab::sim
