// The GPU models that the simulator can imitate.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace gpulab::sim {

struct DeviceProfile {
  std::string_view key;
  std::string_view name;
  std::string_view architecture;
  bool isAmd;
  int major;
  int minor;
  int warpSize;
  int multiprocessors;
  std::size_t memoryBytes;
  int clockKilohertz;
  int memoryClockKilohertz;
  int memoryBusBits;
  int l2Bytes;
  int copyEngines;
  // The limits of one multiprocessor.
  int maxThreads;
  int maxBlocks;
  int registers;
  int sharedBytes;
  // The limits of one block.
  int defaultSharedBytes;
  int optInSharedBytes;
  int reservedSharedBytes;
  int sharedGranularity;
};

constexpr int maxBlockThreads = 1024;
constexpr int maxBlockDepth = 64;
constexpr int maxGridWidth = 2147483647;
constexpr int maxGridHeight = 65535;

std::span<const DeviceProfile> deviceProfiles();

struct Occupancy {
  int blocks = 0;  // For each multiprocessor.
  std::string_view limitedBy;
};

// `sharedBytes` is the block's static and dynamic shared memory together.
Occupancy computeOccupancy(const DeviceProfile& profile, int blockThreads, int registers, std::size_t sharedBytes);

}  // namespace gpulab::sim
