#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gpulab::report {

// What the simulator counts, for a launch or for one source line. docs/profiling.md defines each.
struct Counters {
  std::uint64_t instructions = 0, activeLanes = 0, branches = 0, divergentBranches = 0, barriers = 0;
  std::uint64_t globalLoadRequests = 0, globalLoadSectors = 0, globalLoadBytes = 0;
  std::uint64_t globalStoreRequests = 0, globalStoreSectors = 0, globalStoreBytes = 0;
  std::uint64_t sharedLoadRequests = 0, sharedStoreRequests = 0, sharedLoadBytes = 0, sharedWavefronts = 0,
                bankConflicts = 0;
  std::uint64_t globalAtomics = 0, sharedAtomics = 0, localLoadBytes = 0, localStoreBytes = 0;
  std::uint64_t constantRequests = 0, constantReplays = 0, textureFetches = 0, shuffles = 0;
  std::uint64_t managedBytes = 0, pageFaults = 0, loadWaits = 0;
  std::uint64_t fp16Flops = 0, fp32Flops = 0, fp64Flops = 0, sfuFlops = 0, tensorFlops = 0;
  std::uint64_t bytesRead = 0, bytesWritten = 0;  // Of a whole launch only.

  Counters& operator+=(const Counters& other);

  std::uint64_t globalRequests() const { return globalLoadRequests + globalStoreRequests; }
  std::uint64_t globalSectors() const { return globalLoadSectors + globalStoreSectors; }
  std::uint64_t globalBytes() const { return globalLoadBytes + globalStoreBytes; }
  std::uint64_t sharedRequests() const { return sharedLoadRequests + sharedStoreRequests; }
  std::uint64_t atomics() const { return globalAtomics + sharedAtomics; }
  std::uint64_t localBytes() const { return localLoadBytes + localStoreBytes; }
  std::uint64_t flops() const { return fp16Flops + fp32Flops + fp64Flops + sfuFlops + tensorFlops; }
};

constexpr std::uint64_t sectorBytes = 32;
constexpr std::uint64_t bankCount = 32;
constexpr std::uint64_t bankWordBytes = 4;

struct CounterField {
  std::string_view name;  // As in the JSON.
  std::uint64_t Counters::*member;
};
const std::vector<CounterField>& counterFields();

// The counters, and the ratios made of them such as "global_load_sectors_per_request".
std::vector<std::string_view> counterNames();
bool isCounterName(std::string_view name);

// Nothing for an unknown name, or for a ratio with nothing below the line.
std::optional<double> counterValue(const Counters& counters, std::string_view name);

// How much a line contributes: the counter itself, or for a ratio the waste that makes it poor.
double blameShare(const Counters& counters, std::string_view name);

}  // namespace gpulab::report
