// Finds what reaches DRAM, by simulating L2 for a sample of the lines. It keeps its contents from one job to the next.
#pragma once

#include "timing/gpu_timing.h"
#include "timing/line_cache.h"

namespace gpulab::sim {

struct DramTraffic {
  double missedSectors = 0;
  double readCycles = 0;
  double writeCycles = 0;  // For the dirty lines that were evicted.
  double bytes = 0;

  bool operator==(const DramTraffic&) const = default;
  void add(const DramTraffic& other, double factor = 1);
  [[nodiscard]] double cycles() const { return readCycles + writeCycles; }
  // From 0 for only reads or only writes, to 1 for as many of each.
  [[nodiscard]] double mixture() const { return cycles() == 0 ? 0 : 2 * std::min(readCycles, writeCycles) / cycles(); }
};

class L2Cache {
 public:
  explicit L2Cache(const GpuTiming& timing);

  // By access stream. `concurrentBlocks` is how many blocks the GPU runs at once.
  std::vector<DramTraffic> run(LaunchTrace& trace, std::uint64_t concurrentBlocks);
  // A copy or a fill goes through these bytes of a buffer.
  DramTraffic sweep(std::uint64_t buffer, std::uint64_t offset, std::uint64_t bytes, bool writes);
  void flush() { lines_.clear(); }

  // How much longer than its reads and writes apart this traffic keeps DRAM busy, as a factor.
  [[nodiscard]] double turnaround(const DramTraffic& traffic) const;

 private:
  struct Line {
    std::uint8_t validSectors = 0;
    std::uint8_t dirtySectors = 0;
    std::uint16_t writtenBytes = 0;
  };

  DramTraffic access(const LineUse& use, bool reads, bool writes);

  const GpuTiming& timing_;
  LineCache<Line> lines_;
};

}  // namespace gpulab::sim
