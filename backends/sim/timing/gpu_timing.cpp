#include "timing/gpu_timing.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a member, or a member of one.
#define PARAMETER(name, value) timing.name = value;
#define ROUTINE(name, interval, latency) timing.routines[name] = {interval, latency};
// NOLINTEND(bugprone-macro-parentheses)

constexpr double hopperL1Bytes = 256 << 10;

GpuTiming measuredOnH100() {
  GpuTiming timing;
  timing.l1Bytes = hopperL1Bytes;
#include "timing/measured/h100.inc"
  return timing;
}

GpuTiming measuredOnH200() {
  GpuTiming timing;
  timing.l1Bytes = hopperL1Bytes;
#include "timing/measured/h200.inc"
  return timing;
}

#undef PARAMETER
#undef ROUTINE

// From the vendors' data sheets and white papers. The rates are results for each SM and cycle.
struct PublishedFigures {
  std::string_view key;
  double fp32, fp64, integer, tensorFmas;
  double l1Kibibytes;
  int pcieGeneration;
};

constexpr PublishedFigures published[] = {{"h100", 128, 64, 64, 2048, 256, 5},
                                          {"a100", 64, 32, 64, 1024, 192, 4},
                                          {"rtx4090", 128, 2, 64, 256, 128, 4},
                                          {"t4", 64, 2, 64, 512, 96, 3},
                                          {"mi250x", 64, 64, 64, 512, 80, 4}};

double dramBytesPerCycle(const DeviceProfile& profile) {
  return 2.0 * profile.memoryClockKilohertz * profile.memoryBusBits / 8 / profile.clockKilohertz;
}

void slowDown(MemoryRates& rates, double factor) {
  for (double* cost :
       {&rates.readLine, &rates.writeLine, &rates.readSector, &rates.writeSector, &rates.writePartOfSector}) {
    *cost *= factor;
  }
}

// A GPU that was not measured has its published rates and sizes. It is taken to have the H100's latencies in cycles,
// and to reach the same share of its peak bandwidth.
GpuTiming scaledFromH100(const DeviceProfile& profile) {
  const DeviceProfile& h100 = deviceProfiles()[0];
  const PublishedFigures& figures = *std::ranges::find(published, profile.key, &PublishedFigures::key);
  GpuTiming timing = measuredOnH100();
  timing.hertz = 1e3 * profile.clockKilohertz;
  const double lanes = schedulersPerSm * profile.warpSize;
  timing.fp32.interval = lanes / figures.fp32;
  timing.fp16.interval = timing.fp32.interval;
  timing.logic.interval = timing.multiply.interval = lanes / figures.integer;
  timing.special.interval *= profile.warpSize / static_cast<double>(h100.warpSize);
  timing.tensor.interval = schedulersPerSm * 16 * 8 * profile.warpSize / 2.0 / figures.tensorFmas;
  const double fp64Slowness = lanes / figures.fp64 / timing.fp64.interval;
  timing.fp64.interval *= fp64Slowness;
  timing.l1Bytes = 1024 * figures.l1Kibibytes;

  const double dramSlowness = dramBytesPerCycle(h100) / dramBytesPerCycle(profile);
  slowDown(timing.dram, dramSlowness);
  timing.dramCopyLine *= dramSlowness;
  slowDown(timing.l2, static_cast<double>(h100.multiprocessors) / profile.multiprocessors);
  for (double* bytes : {&timing.l2HoldsAllBytes, &timing.l2HoldsNoneBytes})
    *bytes *= 1.0 * profile.l2Bytes / h100.l2Bytes;
  for (TransferTiming* overPcie : {&timing.pinnedUpload, &timing.pinnedDownload, &timing.prefetch}) {
    overPcie->bytesPerSecond /= 1 << (published[0].pcieGeneration - figures.pcieGeneration);
  }
  return timing;
}

}  // namespace

double peerLinkBytesPerSecond(const DeviceProfile& profile) {
  // NVLink, PCIe for the T4, and the Infinity Fabric between the two halves of an MI250X.
  constexpr std::pair<std::string_view, double> links[] = {
      {"h100", 450e9}, {"h200", 450e9}, {"a100", 300e9}, {"t4", 16e9}, {"mi250x", 200e9}};
  const auto* link = std::ranges::find(links, profile.key, &std::pair<std::string_view, double>::first);
  return link != std::end(links) ? link->second : 0;
}

GpuTiming timingOf(const DeviceProfile& profile) {
  constexpr double shareOfPeakReached = 0.8;
  GpuTiming timing = profile.key == "h100"   ? measuredOnH100()
                     : profile.key == "h200" ? measuredOnH200()
                                             : scaledFromH100(profile);
  timing.peerCopy = {timing.pinnedUpload.seconds, shareOfPeakReached * peerLinkBytesPerSecond(profile)};
  return timing;
}

}  // namespace gpulab::sim
