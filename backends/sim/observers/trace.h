// What the timing model needs to know of a launch. The tracer writes it, and timing/ replays it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "machine/access.h"

namespace gpulab::sim {

constexpr int cacheLineBytes = 128;
constexpr int sectorsInLine = 4;

// A buffer's number and the line's place in it. Unlike an address, this is the same in every run.
using LineId = std::uint64_t;

constexpr LineId lineIdOf(std::uint64_t buffer, std::uint64_t offset) { return buffer << 32 | offset / cacheLineBytes; }

constexpr std::uint64_t scramble(std::uint64_t number) {
  number = (number ^ number >> 31) * 0x9e3779b97f4a7c15;
  number = (number ^ number >> 29) * 0xbf58476d1ce4e5b9;
  return number ^ number >> 32;
}

// L2 is simulated for one of every so many consecutive lines.
constexpr std::uint64_t linesPerSample = 64;
constexpr LineId sampledLineOf(std::uint64_t group) {
  return group * linesPerSample + -scramble(group) % linesPerSample;
}
constexpr bool isSampledLine(LineId line) { return line == sampledLineOf(line / linesPerSample); }

// The part of an access that lies in one cache line.
struct LineUse {
  LineId line;
  std::uint8_t sectors;  // A bit for each.
  std::uint8_t bytes;
  std::uint8_t passes;  // For an atomic: the most lanes that have the same address, summed over the sectors.
};

struct AccessRecord {
  RegionKind kind = RegionKind::none;  // None if no lane made the access.
  std::uint8_t wavefronts = 0;         // For constant memory, the different addresses.
  std::uint8_t wavefrontsIfUnrolled = 0;
  std::uint8_t lineCount = 0;
  std::uint32_t firstLine = 0;
};

struct WarpTrace {
  // The warp ran a region so many times in a row. Each run has a record for each of the region's accesses.
  struct Runs {
    const CodeRegion* region;
    std::uint32_t count;
  };

  std::vector<Runs> runs;
  std::vector<AccessRecord> accesses;
  std::vector<LineUse> lines;
  // In machine instructions. A long trace is cut short, and then it holds only a part of the work.
  std::uint64_t work = 0;
  std::uint64_t recordedWork = 0;
};

struct BlockTrace {
  std::uint64_t index = 0;
  std::vector<WarpTrace> warps;
  std::uint64_t spinCycles = 0;  // How long it waited for its clock.
};

// The loads of one place in the source, or its stores and atomics.
using AccessStream = std::uint32_t;
constexpr AccessStream accessStreamOf(SiteId site, bool writes) { return 2 * site + (writes ? 1 : 0); }

struct SampledLineUse {
  LineUse use{};
  std::uint64_t block = 0;
  std::uint32_t progress = 0;  // How many global accesses the warp had made before.
  AccessStream stream = 0;
  bool reads = false;
  bool writes = false;
};

// The atomics on a group of lines. Consecutive lines are in consecutive groups.
struct AtomicLoad {
  std::uint64_t passes = 0;
  std::uint64_t floatPasses = 0;  // Only those on the busiest address of each request.
};
constexpr std::size_t atomicGroups = 256;

struct LaunchTrace {
  std::vector<BlockTrace> sample;  // Spread evenly over the grid.
  BlockTrace longest;              // The block that has the warp with the most work.
  // The rest is of all the blocks that ran.
  std::uint64_t blocks = 0;
  std::uint64_t work = 0;
  std::vector<SampledLineUse> sampledLines;
  bool areLinesInOrder = false;
  std::vector<std::uint64_t> sectorsByStream;
  std::vector<AtomicLoad> atomics;
  std::uint64_t hostSectorsRead = 0, hostSectorsWritten = 0;  // In pinned memory.
  std::map<std::uint64_t, std::uint64_t> bufferBytes;         // Of the buffers that it used, by their number.
};

// How the blocks of a launch are placed on the GPU.
struct Placement {
  explicit Placement(const DeviceProfile& profile, const Launch& launch);

  std::uint64_t blocks;
  std::uint64_t blocksPerSm;  // That the busiest SM runs, one after another or at once.
  std::uint64_t resident;     // The most that an SM has at once.
  std::uint64_t sampleSize;   // All of an SM's blocks, or a few waves of them and the last, partial wave.
  int warpsPerBlock;
  std::size_t sharedBytesPerBlock;
};

}  // namespace gpulab::sim
