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

std::optional<Finding> StreamOrder::noteHostAccess(const Allocation& buffer, const HostRange& range, const Place& place,
                                                   const SlotSet& pending) {
  Footprint footprint;
  addRange(footprint, buffer, range.begin, range.bytes, range.isWritten);
  std::optional<Finding> finding;
  for (const TouchedPage& touched : footprint) {
    const PageKey key{buffer.begin, touched.page};
    const HostVisit visit{touched.touches[0].bytes, range.isWritten, place, pending};
    std::vector<HostVisit>& page = hostVisits[key];
    // A write to a protected page faults twice, and the first fault looks like a read. Remove that false read.
    if (visit.writes && !page.empty() && page.back().place.hostStack == place.hostStack && !page.back().writes)
      page.pop_back();
    page.push_back(visit);
    for (const auto& [touch, location] : unawaited[key]) {
      if (!finding && visit.conflictsWith(touch)) finding = withHost(key, visit, touch, location);
    }
  }
  return finding;
}

void StreamOrder::keepAsUnawaited(const Job& job) {
  for (const TouchedPage& touched : job.footprint) {
    const Allocation* buffer = memory.containing(touched.buffer);
    if (buffer == nullptr || !buffer->isHostVisible()) continue;
    auto& kept = unawaited[{touched.buffer, touched.page}];
    for (const Touch& touch : touched.touches) {
      const auto isSame = [&](const auto& other) {
        return other.first.kind() == touch.kind() && other.first.bytes == touch.bytes;
      };
      if (std::ranges::none_of(kept, isSame)) kept.emplace_back(touch, locate(job, touch));
    }
  }
}

Finding StreamOrder::describe(const PageKey& page, std::size_t byte) {
  Finding finding;
  finding.kind = FindingKind::missingSync;
  finding.message = phrase("a buffer");
  if (Allocation* buffer = memory.nearest(page.first)) {
    const Region region = regionOf(*buffer);
    finding.message = describeElement(region, static_cast<std::int64_t>(page.second * watchedPageBytes + byte), 0);
    finding.notes = {describeRegion(region, 0)};
    finding.subject = region.begin;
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
  const EventWait* wait = (later.job->id < earlier.job->id ? earlier : later).job->eventWait.get();
  if (wait == nullptr) return finding;
  if (wait->replacedRecord) {
    finding.locations.push_back({*wait->replacedRecord, phrase("the event is recorded here")});
    finding.locations.push_back({*wait->record, phrase("this replaces that record")});
    finding.help = phrase("an event keeps only its latest record: use one event for each stream, and wait for each");
  } else if (!wait->record) {
    finding.locations.push_back({wait->wait, phrase("this waits for nothing, because the event is not recorded yet")});
    finding.help = phrase("call cudaEventRecord before cudaStreamWaitEvent");
  } else {
    finding.locations.push_back({*wait->record, phrase("the stream waits only for what came before this")});
    finding.help = phrase("record the event after the first step and in its stream, and wait for it before the second");
  }
  return finding;
}

std::optional<Finding> StreamOrder::withHostFree(const Job& job, const TouchedPage& touched) {
  if (!hostFree || hostFree->first != touched.buffer || job.kind == JobKind::allocate || touched.touches.empty())
    return std::nullopt;
  const Touch& touch = touched.touches[0];
  Finding finding = describe({touched.buffer, touched.page}, touch.bytes.firstInCommon(touch.bytes));
  finding.message = phrase("the host frees {} while the GPU may still be using it", finding.message);
  finding.locations = {locate(job, touch), {std::exchange(hostFree, {})->second, phrase("it is freed here")}};
  finding.help = phrase(
      "cudaFree does not wait for a buffer from cudaMallocAsync: use cudaFreeAsync in the same stream, or wait first");
  return finding;
}

std::optional<Finding> StreamOrder::withLandingCopy(const Job& job, const TouchedPage& touched) {
  const LandingCopy* copy = job.landingCopy.get();
  for (const Touch& touch : std::span(touched.touches).first(copy != nullptr ? touched.touches.size() : 0)) {
    const std::size_t byte = touch.bytes.firstInCommon(touch.bytes);
    if (touched.buffer + touched.page * watchedPageBytes + byte - copy->begin >= copy->bytes) continue;
    Finding finding = describe({touched.buffer, touched.page}, byte);
    finding.severity = Severity::warning;
    finding.message = phrase("a stream uses {} before the copy to it is known to have ended", finding.message);
    finding.locations = {locate(job, touch),
                         {copy->place, phrase("a copy from pageable memory may return before its bytes arrive")}};
    if (touch.site != noSite) finding.locations.push_back({job.work.place, phrase("launched here")});
    finding.help = phrase(
        "a non-blocking stream does not wait for the default stream: use cudaMemcpyAsync in that stream, or call "
        "cudaDeviceSynchronize first");
    return finding;
  }
  return std::nullopt;
}

Finding StreamOrder::withHost(const PageKey& page, const HostVisit& host, const Touch& touch, const Location& device) {
  Finding finding = describe(page, touch.bytes.firstInCommon(host.bytes));
  finding.message = host.writes
                        ? phrase("the host writes {} while the GPU may still be using it", finding.message)
                        : phrase("the host reads {} before the GPU is known to have written it", finding.message);
  finding.locations = {{host.place, host.writes ? phrase("the host writes it here") : phrase("the host reads it here")},
                       device};
  finding.help = phrase(
      "launches and asynchronous copies return at once: call cudaDeviceSynchronize or cudaStreamSynchronize first");
  return finding;
}

std::vector<Finding> StreamOrder::check(Job& job) {
  std::vector<Finding> findings;
  std::set<std::tuple<SiteId, SiteId, CallStack>> reported;
  for (const TouchedPage& touched : std::exchange(job.footprint, {})) {
    const PageKey key{touched.buffer, touched.page};
    if (std::optional<Finding> finding = withHostFree(job, touched)) findings.push_back(*finding);
    if (std::optional<Finding> finding = withLandingCopy(job, touched)) {
      findings.push_back(*finding);
      job.landingCopy.reset();
    }
    std::vector<Visit>& earlierVisits = visits[key];
    for (const Touch& touch : touched.touches) {
      const Visit visit{&job, touch};
      for (const HostVisit& host : hostVisits[key]) {
        if (host.pending[job.slot] && host.conflictsWith(touch) &&
            reported.insert({noSite, noSite, host.place.hostStack}).second) {
          findings.push_back(withHost(key, host, touch, locate(job, touch)));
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
  hostFree.reset();
}

}  // namespace gpulab::sim
