// Counts what a profiler would, by site.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "machine/lanes.h"

namespace gpulab::sim {

struct Access;
struct Step;

enum class Counter : std::uint8_t {
  Instructions,
  ActiveLanes,
  Branches,
  DivergentBranches,
  Barriers,
  GlobalLoadRequests,
  GlobalLoadSectors,
  GlobalLoadBytes,
  GlobalStoreRequests,
  GlobalStoreSectors,
  GlobalStoreBytes,
  SharedLoadRequests,
  SharedStoreRequests,
  SharedLoadBytes,
  SharedWavefronts,
  BankConflicts,
  GlobalAtomics,
  SharedAtomics,
  LocalLoadBytes,
  LocalStoreBytes,
  ConstantRequests,
  ConstantReplays,
  TextureFetches,
  ManagedBytes,
  PageFaults,
  Shuffles,
  LoadWaits,
  Fp16Flops,  // These five are in the order of Unit.
  Fp32Flops,
  Fp64Flops,
  SfuFlops,
  TensorFlops,
};

constexpr std::array<std::string_view, 32> counterNames{"instructions",
                                                        "active_lanes",
                                                        "branches",
                                                        "divergent_branches",
                                                        "barriers",
                                                        "global_load_requests",
                                                        "global_load_sectors",
                                                        "global_load_bytes",
                                                        "global_store_requests",
                                                        "global_store_sectors",
                                                        "global_store_bytes",
                                                        "shared_load_requests",
                                                        "shared_store_requests",
                                                        "shared_load_bytes",
                                                        "shared_wavefronts",
                                                        "bank_conflicts",
                                                        "global_atomics",
                                                        "shared_atomics",
                                                        "local_load_bytes",
                                                        "local_store_bytes",
                                                        "constant_requests",
                                                        "constant_replays",
                                                        "texture_fetches",
                                                        "managed_bytes",
                                                        "page_faults",
                                                        "shuffles",
                                                        "load_waits",
                                                        "fp16_flops",
                                                        "fp32_flops",
                                                        "fp64_flops",
                                                        "sfu_flops",
                                                        "tensor_flops"};

// One warp's instruction, kept to be drawn. Among equals, the one from the lowest block is kept.
struct Example {
  int badness = 0;
  std::uint64_t block = 0;
  int warp = 0;
  LaneMask lanes = 0;
};

struct AccessExample : Example {
  bool isShared = false;
  bool isStore = false;
  int bytes = 0;
  int cost = 0;  // Sectors or wavefronts.
  int ideal = 0;
  PerLane<std::uint64_t> offsets{};
};

struct BranchExample : Example {
  LaneMask taken = 0;
};

struct Counters {
  std::array<std::uint64_t, counterNames.size()> values{};
  std::optional<AccessExample> worstAccess;
  std::optional<BranchExample> divergence;

  std::uint64_t& operator[](Counter counter) { return values[static_cast<int>(counter)]; }
  void merge(const Counters& other);
};

void countInstruction(const Step& step);
void countBranch(const Step& step, LaneMask taken);
void countAccess(const Access& access);

}  // namespace gpulab::sim
