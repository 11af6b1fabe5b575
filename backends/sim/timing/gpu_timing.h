// The parameters of the timing model. bench/timing measures each one, and its output is in measured/.
//
// Times inside a kernel are in cycles of an SM, and the others are in seconds.
#pragma once

#include <map>
#include <string_view>

#include "machine/device_profile.h"

namespace gpulab::sim {

constexpr int schedulersPerSm = 4;

struct UnitTiming {
  double interval = 0;  // Between two warp instructions of one scheduler. For memory, of the whole SM.
  double latency = 0;
};

struct Latency {
  double mean = 0;
  double spread = 0;  // The scale of its exponential tail.
};

// For how many cycles a request occupies a level of the memory system. A sector here is alone in its line.
struct MemoryRates {
  double readLine = 0, writeLine = 0, readSector = 0, writeSector = 0, writePartOfSector = 0;

  [[nodiscard]] double readCost(int sectors) const { return readSector + (sectors - 1) * (readLine - readSector) / 3; }
  [[nodiscard]] double writeCost(int sectors, bool isPartial) const {
    return (isPartial ? writePartOfSector : writeSector) + (sectors - 1) * (writeLine - writeSector) / 3;
  }
};

struct TransferTiming {
  double seconds = 0;
  double bytesPerSecond = 0;

  [[nodiscard]] double secondsFor(std::size_t bytes) const {
    return seconds + static_cast<double>(bytes) / bytesPerSecond;
  }
};

struct GpuTiming {
  double hertz = 0;

  UnitTiming fp16, fp32, fp64, logic, multiply, special, tensor, shuffle, vote;
  std::map<std::string_view, UnitTiming> routines;
  double loopCycles = 0;  // Of an empty counted loop, in a warp that is alone.

  double sharedLatency = 0, wavefrontCycles = 0, sharedAtomicCycles = 0;
  UnitTiming sharedRetry;                 // One round of a compare-and-swap loop.
  double sharedContendedRetryCycles = 0;  // For each lane, when many lanes have the same address.
  double l1Bytes = 0;                     // Together with shared memory. This one is a published figure.
  double l1Latency = 0, l1RequestCycles = 0, l1LineCycles = 0;
  UnitTiming constant, texture;
  double barrierLatency = 0, barrierCyclesPerWarp = 0, fenceLatency = 0;
  double blockStartInterval = 0, blockStartLatency = 0, warpStartCycles = 0;

  Latency l2Latency, dramLatency;
  MemoryRates port;  // Between one SM and L2.
  MemoryRates l2, dram;
  double dramCopyLine = 0;     // A read and a write cost more together than apart.
  double dramQueueCycles = 0;  // When DRAM is busy a share u of the time, its latency grows by this times u / (1 - u).
  double dramCopyQueueCycles = 0;                    // The same when half of its work is writes.
  double l2HoldsAllBytes = 0, l2HoldsNoneBytes = 0;  // Nine tenths, and one tenth, of an array of this size stay in L2.
  // A slice of L2 does one pass over one sector at a time. Lanes with the same address need a pass each.
  double atomicPassCycles = 0, floatAtomicPassCycles = 0;
  double atomicSectorCycles = 0;  // Of the whole GPU, on addresses that are all apart.
  int linesInAtomicSlice = 1;     // How many consecutive lines are in the same slice.

  double callSeconds = 0, eventCallSeconds = 0, graphCallSeconds = 0, instantiateNodeSeconds = 0;  // On the host.
  double allocateSeconds = 0, freeSeconds = 0, pinBytesPerSecond = 0;
  double waitSeconds = 0;  // From the end of the work until the host goes on.
  double launchSeconds = 0, graphNodeSeconds = 0, eventPairSeconds = 0, deviceCopySeconds = 0, fillSeconds = 0;
  TransferTiming pinnedUpload, pinnedDownload, pageableUpload, pageableDownload, pageFaults, prefetch;
  TransferTiming peerCopy;  // With peer access. It is not measured.
};

// The published rate of the link between two such GPUs, in each direction. It is 0 if they have no peer access.
double peerLinkBytesPerSecond(const DeviceProfile& profile);

GpuTiming timingOf(const DeviceProfile& profile);

}  // namespace gpulab::sim
