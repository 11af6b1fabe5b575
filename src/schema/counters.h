#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gpulab::report {

// The counters of a launch or of one source line, and the ratios that are made of them.
struct Counters {
#define COUNTER(member, name, words) std::uint64_t member = 0;
#include "schema/counters.inc"
#undef COUNTER

  Counters& operator+=(const Counters& other);
  void scale(std::uint64_t numerator, std::uint64_t denominator);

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
  const char* words;
};
const std::vector<CounterField>& counterFields();

// The counters, and the ratios made of them such as "global_load_sectors_per_request".
std::vector<std::string_view> counterNames();
bool isCounterName(std::string_view name);
bool isRatioName(std::string_view name);
// What a counter or a ratio is called in a sentence, for translated().
const char* wordsForCounter(std::string_view name);

// Returns nothing for an unknown name, or for a ratio whose denominator is zero.
std::optional<double> counterValue(const Counters& counters, std::string_view name);

// How much a line contributes: the counter itself, or for a ratio the waste that makes it poor.
double blameShare(const Counters& counters, std::string_view name);

}  // namespace gpulab::report
