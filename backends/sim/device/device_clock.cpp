#include "device/device_clock.h"

namespace gpulab::sim {
namespace {

// The rate of the unit that does most of the launch's arithmetic.
double peakFlopsPerSecond(const DeviceProfile& profile, const GpuTiming& timing, const report::Counters& counters) {
  constexpr double flopsOfMeasuredTile = 2.0 * 16 * 8 * 16 / laneGroup;
  const std::pair<std::uint64_t, double> units[] = {
      {counters.fp32Flops, 2 / timing.fp32.interval},
      {counters.fp64Flops, 2 / timing.fp64.interval},
      {counters.fp16Flops, 4 / timing.fp16.interval},
      {counters.tensorFlops, flopsOfMeasuredTile / timing.tensor.interval}};
  const double perLaneAndCycle = std::ranges::max(units, {}, [](const auto& unit) { return unit.first; }).second;
  return perLaneAndCycle * profile.warpSize * schedulersPerSm * profile.multiprocessors * timing.hertz;
}

void shareAmongLines(const Program& program, const KernelTime& time, report::Launch& profile) {
  std::map<std::pair<std::string_view, int>, double> shares;
  for (SiteId site = noSite + 1; site < time.shareBySite.size(); ++site) {
    shares[{program.line(site).file, program.line(site).line}] += time.shareBySite[site];
  }
  const auto faults = static_cast<double>(profile.counters.pageFaults);
  for (report::LineProfile& line : profile.lines) {
    line.timeShare = time.limitedBy == Limiter::pageFaults ? static_cast<double>(line.counters.pageFaults) / faults
                                                           : shares[{line.file, line.line}];
  }
}

}  // namespace

DeviceClock::DeviceClock(Gpu& gpu, bool isForJudge)
    : timing(timingOf(gpu.profile)), gpu_(gpu), isForJudge_(isForJudge) {
  while (std::ssize(devices_) < gpu.settings.deviceCount) devices_.push_back({L2Cache(timing)});
}

void DeviceClock::noteAllocation(MemoryKind kind, std::size_t bytes, bool frees) {
  // A judge's worker allocates the arrays that it passes in host memory, and that is no part of the call.
  if (isForJudge_ && isHostVisible(kind)) return;
  call_.involvesHost = true;
  call_.keptBuffers += frees ? -1 : 1;
  now_ += frees ? timing.freeSeconds : timing.allocateSeconds;
  if (!frees && kind >= MemoryKind::pinned) now_ += static_cast<double>(bytes) / timing.pinBytesPerSecond;
}

void DeviceClock::noteQueued(Job& job) {
  call_.involvesHost |= call_.hasWaited || std::exchange(call_.stream, job.stream).value_or(job.stream) != job.stream;
  if (job.work.graphLaunch == 0) {
    now_ += timing.callSeconds;
  } else if (std::exchange(lastGraphLaunch_, job.work.graphLaunch) != job.work.graphLaunch) {
    now_ += timing.graphCallSeconds;
  }
  job.queuedAt = now_;
  // The host itself moves pageable memory to a pinned buffer, piece by piece.
  if (job.kind == JobKind::copyToDevice && job.fromPageable && job.work.graphLaunch == 0) {
    now_ += timing.pageableUpload.secondsFor(job.bytes);
  }
}

void DeviceClock::timeKernel(Job& job, const Launch& launch, KnownLaunch& known) {
  report::Launch& profile = known.result.profile;
  KernelTime time =
      estimateKernel(gpu_.profile, timing, devices_[launch.device].l2, launch, known.result.trace, known.times);
  const double overhead = job.work.graphLaunch == 0 ? timing.launchSeconds : timing.graphNodeSeconds;
  const std::uint64_t faults = profile.counters.pageFaults;
  const double migration = faults == 0 ? 0 : timing.pageFaults.secondsFor(faults * ManagedPages::pageBytes);
  if (overhead > time.seconds) time.limitedBy = Limiter::launch;
  if (migration > time.seconds) time.limitedBy = Limiter::pageFaults;
  const std::uint64_t peerBytes = known.result.peerBytes;
  const double onLink =
      peerBytes == 0 || timing.peerCopy.bytesPerSecond == 0 ? 0 : timing.peerCopy.secondsFor(peerBytes);
  const double seconds = overhead + std::max(time.seconds, onLink) + migration;
  job.seconds += seconds;  // The launches that a kernel makes belong to its job.
  job.gpuShare = time.gpuShare;
  profile.estimate = {.milliseconds = 1e3 * seconds,
                      .limitedBy = time.limitedBy,
                      .dramBytes = static_cast<std::uint64_t>(time.dramBytes),
                      .peakBytesPerSecond = cacheLineBytes / timing.dram.readLine * timing.hertz,
                      .peakFlopsPerSecond = peakFlopsPerSecond(gpu_.profile, timing, profile.counters),
                      .multiprocessors = static_cast<std::uint64_t>(gpu_.profile.multiprocessors)};
  shareAmongLines(gpu_.program, time, profile);
}

// A tuned library is taken to reach a fixed share of the peak that limits it.
void DeviceClock::timeLibraryCall(Job& job, const report::Counters& work) {
  constexpr double shareOfPeakReached = 0.75;
  const double computing = static_cast<double>(work.flops()) / peakFlopsPerSecond(gpu_.profile, timing, work);
  const double moving =
      static_cast<double>(work.bytesRead + work.bytesWritten) / cacheLineBytes * timing.dram.readLine / timing.hertz;
  job.seconds = 2 * timing.launchSeconds + std::max(computing / shareOfPeakReached, moving);
}

DramTraffic DeviceClock::sweepL2(const Strided& side, const Job& job, bool writes) {
  const Allocation* buffer = gpu_.memory.containing(side.start);
  if (buffer == nullptr || buffer->isHostVisible()) return {};
  return devices_[buffer->device].l2.sweep(buffer->id, side.start - buffer->begin, std::min(job.bytes, buffer->bytes),
                                           writes);
}

double DeviceClock::secondsInMemory(const DramTraffic& traffic, double l2Cycles) const {
  return std::max(traffic.cycles() * devices_[0].l2.turnaround(traffic), l2Cycles) / timing.hertz;
}

// Without peer access, the bytes go down to the host and up again.
Interval DeviceClock::schedulePeerCopy(const Job& job, double ready) {
  const auto& copy = std::get<CopyWork>(job.work.what);
  const auto hardwareOf = [&](const Strided& side) -> Hardware& {
    const Allocation* buffer = gpu_.memory.nearest(side.start);
    return devices_[buffer != nullptr ? buffer->device : job.work.device];
  };
  if (job.usesPeerLink && timing.peerCopy.bytesPerSecond > 0) {
    return hardwareOf(copy.from).peerLink.scheduleUnbroken(ready, timing.peerCopy.secondsFor(job.bytes));
  }
  const Interval down =
      hardwareOf(copy.from).downloads.scheduleUnbroken(ready, timing.pinnedDownload.secondsFor(job.bytes));
  const Interval up = hardwareOf(copy.to).uploads.scheduleUnbroken(down.start + timing.pinnedDownload.seconds,
                                                                   timing.pinnedUpload.secondsFor(job.bytes));
  return {down.start, std::max(down.end, up.end)};
}

Interval DeviceClock::scheduleCopy(const Job& job, double ready) {
  Hardware& device = devices_[job.work.device];
  const auto& copy = std::get<CopyWork>(job.work.what);
  DramTraffic traffic = sweepL2(copy.from, job, false);
  traffic.add(sweepL2(copy.to, job, true));
  if (job.kind == JobKind::copyBetweenDevices) return schedulePeerCopy(job, ready);
  if (job.kind == JobKind::copyOnDevice) {
    const double l2Cycles =
        static_cast<double>(job.bytes) / cacheLineBytes * (timing.l2.readLine + timing.l2.writeLine);
    return device.multiprocessors.schedule(ready, timing.deviceCopySeconds + secondsInMemory(traffic, l2Cycles));
  }
  call_.involvesHost = true;
  if (job.kind == JobKind::copyToDevice) {
    return device.uploads.scheduleUnbroken(
        ready, (job.fromPageable ? timing.pageableUpload : timing.pinnedUpload).secondsFor(job.bytes));
  }
  const bool isPinned = job.kind == JobKind::copyToHost && !job.toPageable;
  return device.downloads.scheduleUnbroken(
      ready, (isPinned ? timing.pinnedDownload : timing.pageableDownload).secondsFor(job.bytes));
}

void DeviceClock::schedule(Job& job) {
  Hardware& device = devices_[job.work.device];
  const double ready = std::max(job.queuedAt, endOf(job.after));
  job.ran = {ready, ready};
  if (job.kind == JobKind::kernel) {
    job.ran = device.multiprocessors.schedule(ready, job.seconds, job.gpuShare);
  } else if (const auto* fill = std::get_if<FillWork>(&job.work.what)) {
    const double l2Cycles = static_cast<double>(job.bytes) / cacheLineBytes * timing.l2.writeLine;
    job.ran = device.multiprocessors.schedule(
        ready, timing.fillSeconds + secondsInMemory(sweepL2(fill->to, job, true), l2Cycles));
  } else if (const auto* prefetch = std::get_if<PrefetchWork>(&job.work.what)) {
    job.ran = (prefetch->toDevice ? device.uploads : device.downloads)
                  .scheduleUnbroken(ready, timing.prefetch.secondsFor(job.bytes));
  } else if (std::holds_alternative<CopyWork>(job.work.what) && job.bytes != 0) {
    job.ran = scheduleCopy(job, ready);
  }
  if (ends_.size() <= job.id) ends_.resize(job.id + 1);
  ends_[job.id] = job.ran.end;
  lastEnd_ = std::max(lastEnd_, job.ran.end);
  call_.busySeconds += job.ran.end - job.ran.start;
}

void DeviceClock::noteWait(bool isQueueEmpty) {
  now_ = std::max(now_, lastEnd_ + timing.waitSeconds);
  call_.hasWaited = true;
  if (!isQueueEmpty) return;
  for (Hardware& device : devices_) {
    for (Engine* engine : {&device.multiprocessors, &device.uploads, &device.downloads, &device.peerLink})
      engine->forgetBefore(now_);
  }
}

double DeviceClock::endOf(const Frontier& frontier) const {
  double end = 0;
  for (const JobId id : frontier) end = std::max(end, id < ends_.size() ? ends_[id] : 0);
  return end;
}

void DeviceClock::beginCall() {
  for (Hardware& device : devices_) {
    device.l2.flush();
    device.multiprocessors = device.uploads = device.downloads = device.peerLink = {};
  }
  now_ = lastEnd_ = 0;
  ends_.clear();
  call_ = {};
}

report::CallTime DeviceClock::callTime() const {
  return {.wholeMilliseconds = 1e3 * (std::max(now_ - timing.waitSeconds, lastEnd_) + timing.eventPairSeconds),
          .deviceMilliseconds = 1e3 * (call_.busySeconds + timing.eventPairSeconds),
          .involvesHost = call_.involvesHost,
          .keepsMemory = call_.keptBuffers > 0};
}

}  // namespace gpulab::sim
