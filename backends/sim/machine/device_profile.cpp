#include "machine/device_profile.h"

#include <algorithm>
#include <array>
#include <climits>

#include "base/utility/round_up.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

// The first of each warp size is the default. An MI250X is two devices; this is one of them.
constexpr std::array<DeviceProfile, 6> profiles{{
    {"h100",
     "NVIDIA H100",
     "sm_90",
     false,
     9,
     0,
     32,
     132,
     81079 * mebibyte,
     1980000,
     2619000,
     5120,
     50 << 20,
     3,  //
     2048,
     32,
     65536,
     228 << 10,
     48 << 10,
     227 << 10,
     1024,
     128},
    {"mi250x",
     "AMD Instinct MI250X",
     "gfx90a",
     true,
     9,
     0,
     64,
     110,
     65520 * mebibyte,
     1700000,
     1600000,
     4096,
     8 << 20,
     2,
     2048,
     32,
     131072,
     64 << 10,
     64 << 10,
     64 << 10,
     0,
     512},
    {"h200",
     "NVIDIA H200",
     "sm_90",
     false,
     9,
     0,
     32,
     132,
     143155 * mebibyte,
     1980000,
     3201000,
     6016,
     60 << 20,
     3,  //
     2048,
     32,
     65536,
     228 << 10,
     48 << 10,
     227 << 10,
     1024,
     128},
    {"a100",
     "NVIDIA A100",
     "sm_80",
     false,
     8,
     0,
     32,
     108,
     40960 * mebibyte,
     1410000,
     1215000,
     5120,
     40 << 20,
     3,  //
     2048,
     32,
     65536,
     164 << 10,
     48 << 10,
     163 << 10,
     1024,
     128},
    {"rtx4090",
     "NVIDIA GeForce RTX 4090",
     "sm_89",
     false,
     8,
     9,
     32,
     128,
     24564 * mebibyte,
     2520000,
     10501000,
     384,
     72 << 20,
     2,
     1536,
     24,
     65536,
     100 << 10,
     48 << 10,
     99 << 10,
     1024,
     128},
    {"t4",    "NVIDIA T4", "sm_75", false,    7,        5,        32, 40, 15360 * mebibyte,
     1590000, 5001000,     256,     4 << 20,  3,  //
     1024,    16,          65536,   64 << 10, 48 << 10, 64 << 10, 0,  256},
}};

// Both vendors split a multiprocessor's registers among four schedulers, and hand them out eight at a time.
int blocksByRegisters(const DeviceProfile& profile, int blockWarps, int registers) {
  constexpr int schedulers = 4;
  if (registers == 0) return INT_MAX;
  if (registers > (profile.isAmd ? 512 : 256)) return 0;
  const int warpRegisters = roundUp(registers, 8) * profile.warpSize;
  return profile.registers / schedulers / warpRegisters * schedulers / blockWarps;
}

int blocksBySharedMemory(const DeviceProfile& profile, std::size_t sharedBytes) {
  if (sharedBytes > static_cast<std::size_t>(profile.optInSharedBytes)) return 0;
  const int blockBytes =
      roundUp(static_cast<int>(sharedBytes) + profile.reservedSharedBytes, profile.sharedGranularity);
  return blockBytes == 0 ? INT_MAX : profile.sharedBytes / blockBytes;
}

}  // namespace

std::span<const DeviceProfile> deviceProfiles() { return profiles; }

Occupancy computeOccupancy(const DeviceProfile& profile, int blockThreads, int registers, std::size_t sharedBytes) {
  if (blockThreads < 1 || blockThreads > maxBlockThreads) return {0, "warps"};
  const int blockWarps = roundUp(blockThreads, profile.warpSize) / profile.warpSize;
  return std::min(
      {Occupancy{profile.maxThreads / profile.warpSize / blockWarps, "warps"}, Occupancy{profile.maxBlocks, "blocks"},
       Occupancy{blocksByRegisters(profile, blockWarps, registers), "registers"},
       Occupancy{blocksBySharedMemory(profile, sharedBytes), "shared memory"}},
      [](const Occupancy& one, const Occupancy& other) { return one.blocks < other.blocks; });
}

}  // namespace gpulab::sim
