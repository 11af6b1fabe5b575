#include "schema/counters.h"

#include <algorithm>

namespace gpulab::report {
namespace {

// A ratio, and the waste that ranks the lines which are to blame for it.
struct Fraction {
  std::uint64_t above;
  std::uint64_t below;
  std::uint64_t waste;
};

struct Ratio {
  std::string_view name;
  Fraction (*of)(const Counters&);
};

std::uint64_t unusedBytes(std::uint64_t bytes, std::uint64_t sectors) {
  return sectors * sectorBytes - std::min(bytes, sectors * sectorBytes);
}

Fraction sectorsPerRequest(std::uint64_t sectors, std::uint64_t requests, std::uint64_t bytes) {
  // With no byte unused, the line that moves the most is to blame.
  return {sectors, requests, unusedBytes(bytes, sectors) + sectors};
}

Fraction efficiency(std::uint64_t bytes, std::uint64_t sectors) {
  return {bytes, sectors * sectorBytes, unusedBytes(bytes, sectors)};
}

Fraction activeLanes(const Counters& c) {
  // A line does not know its warp size, so count the idle lanes of the narrowest warp that holds its average.
  const std::uint64_t lanes = c.instructions * (c.activeLanes > 32 * c.instructions ? 64 : 32);
  return {c.activeLanes, c.instructions, lanes - std::min(lanes, c.activeLanes)};
}

using C = const Counters&;
const std::vector<Ratio>& ratios() {
  static const std::vector<Ratio> all = {
      {"global_load_sectors_per_request",
       [](C c) { return sectorsPerRequest(c.globalLoadSectors, c.globalLoadRequests, c.globalLoadBytes); }},
      {"global_store_sectors_per_request",
       [](C c) { return sectorsPerRequest(c.globalStoreSectors, c.globalStoreRequests, c.globalStoreBytes); }},
      {"global_sectors_per_request",
       [](C c) { return sectorsPerRequest(c.globalSectors(), c.globalRequests(), c.globalBytes()); }},
      {"global_load_efficiency", [](C c) { return efficiency(c.globalLoadBytes, c.globalLoadSectors); }},
      {"global_store_efficiency", [](C c) { return efficiency(c.globalStoreBytes, c.globalStoreSectors); }},
      {"global_efficiency", [](C c) { return efficiency(c.globalBytes(), c.globalSectors()); }},
      {"bank_conflicts_per_request",
       [](C c) {
         return Fraction{c.bankConflicts, c.sharedRequests(), c.bankConflicts};
       }},
      {"divergent_branch_share",
       [](C c) {
         return Fraction{c.divergentBranches, c.branches, c.divergentBranches};
       }},
      {"active_lanes_per_instruction", activeLanes},
      {"arithmetic_intensity",
       [](C c) {
         return Fraction{c.flops(), c.bytesRead + c.bytesWritten, c.globalBytes()};
       }},
  };
  return all;
}

template <class Entry>
const Entry* findNamed(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry& e) { return e.name == name; });
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace

const std::vector<CounterField>& counterFields() {
  static const std::vector<CounterField> all = {
      {"instructions", &Counters::instructions},
      {"active_lanes", &Counters::activeLanes},
      {"branches", &Counters::branches},
      {"divergent_branches", &Counters::divergentBranches},
      {"barriers", &Counters::barriers},
      {"global_load_requests", &Counters::globalLoadRequests},
      {"global_load_sectors", &Counters::globalLoadSectors},
      {"global_load_bytes", &Counters::globalLoadBytes},
      {"global_store_requests", &Counters::globalStoreRequests},
      {"global_store_sectors", &Counters::globalStoreSectors},
      {"global_store_bytes", &Counters::globalStoreBytes},
      {"shared_load_requests", &Counters::sharedLoadRequests},
      {"shared_store_requests", &Counters::sharedStoreRequests},
      {"shared_load_bytes", &Counters::sharedLoadBytes},
      {"shared_wavefronts", &Counters::sharedWavefronts},
      {"bank_conflicts", &Counters::bankConflicts},
      {"global_atomics", &Counters::globalAtomics},
      {"shared_atomics", &Counters::sharedAtomics},
      {"local_load_bytes", &Counters::localLoadBytes},
      {"local_store_bytes", &Counters::localStoreBytes},
      {"constant_requests", &Counters::constantRequests},
      {"constant_replays", &Counters::constantReplays},
      {"texture_fetches", &Counters::textureFetches},
      {"managed_bytes", &Counters::managedBytes},
      {"page_faults", &Counters::pageFaults},
      {"shuffles", &Counters::shuffles},
      {"load_waits", &Counters::loadWaits},
      {"fp16_flops", &Counters::fp16Flops},
      {"fp32_flops", &Counters::fp32Flops},
      {"fp64_flops", &Counters::fp64Flops},
      {"sfu_flops", &Counters::sfuFlops},
      {"tensor_flops", &Counters::tensorFlops},
      {"bytes_read", &Counters::bytesRead},
      {"bytes_written", &Counters::bytesWritten},
  };
  return all;
}

Counters& Counters::operator+=(const Counters& other) {
  for (const CounterField& field : counterFields()) this->*field.member += other.*field.member;
  return *this;
}

std::vector<std::string_view> counterNames() {
  std::vector<std::string_view> names;
  for (const CounterField& field : counterFields()) names.push_back(field.name);
  for (const Ratio& ratio : ratios()) names.push_back(ratio.name);
  return names;
}

bool isCounterName(std::string_view name) {
  return findNamed(counterFields(), name) != nullptr || findNamed(ratios(), name) != nullptr;
}

std::optional<double> counterValue(const Counters& counters, std::string_view name) {
  if (const CounterField* field = findNamed(counterFields(), name)) return static_cast<double>(counters.*field->member);
  const Ratio* ratio = findNamed(ratios(), name);
  if (ratio == nullptr) return std::nullopt;
  const Fraction fraction = ratio->of(counters);
  if (fraction.below == 0) return std::nullopt;
  return static_cast<double>(fraction.above) / static_cast<double>(fraction.below);
}

double blameShare(const Counters& counters, std::string_view name) {
  if (const Ratio* ratio = findNamed(ratios(), name)) return static_cast<double>(ratio->of(counters).waste);
  if (name == "bytes_read") return static_cast<double>(counters.globalLoadBytes);
  if (name == "bytes_written") return static_cast<double>(counters.globalStoreBytes);
  return counterValue(counters, name).value_or(0);
}

}  // namespace gpulab::report
