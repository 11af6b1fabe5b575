#include "schema/counters.h"

#include <algorithm>

#include "base/language/language.h"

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
  const char* words;
  Fraction (*of)(const Counters&);
};

std::uint64_t unusedBytes(std::uint64_t bytes, std::uint64_t sectors) {
  return sectors * sectorBytes - std::min(bytes, sectors * sectorBytes);
}

Fraction sectorsPerRequest(std::uint64_t sectors, std::uint64_t requests, std::uint64_t bytes) {
  // Adding `sectors` breaks ties: if no bytes are wasted, the line that moves the most ranks first.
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
      {"global_load_sectors_per_request", translatable("sectors for each global load"),
       [](C c) { return sectorsPerRequest(c.globalLoadSectors, c.globalLoadRequests, c.globalLoadBytes); }},
      {"global_store_sectors_per_request", translatable("sectors for each global store"),
       [](C c) { return sectorsPerRequest(c.globalStoreSectors, c.globalStoreRequests, c.globalStoreBytes); }},
      {"global_sectors_per_request", translatable("sectors for each global access"),
       [](C c) { return sectorsPerRequest(c.globalSectors(), c.globalRequests(), c.globalBytes()); }},
      {"global_load_efficiency", translatable("bytes used for each byte of the loaded sectors"),
       [](C c) { return efficiency(c.globalLoadBytes, c.globalLoadSectors); }},
      {"global_store_efficiency", translatable("bytes written for each byte of the stored sectors"),
       [](C c) { return efficiency(c.globalStoreBytes, c.globalStoreSectors); }},
      {"global_efficiency", translatable("bytes used for each byte of the moved sectors"),
       [](C c) { return efficiency(c.globalBytes(), c.globalSectors()); }},
      {"bank_conflicts_per_request", translatable("bank conflicts for each shared access"),
       [](C c) {
         return Fraction{c.bankConflicts, c.sharedRequests(), c.bankConflicts};
       }},
      {"divergent_branch_share", translatable("divergent branches for each branch"),
       [](C c) {
         return Fraction{c.divergentBranches, c.branches, c.divergentBranches};
       }},
      {"active_lanes_per_instruction", translatable("active lanes in an instruction"), activeLanes},
      {"arithmetic_intensity", translatable("operations for each byte of global memory traffic"),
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
#define COUNTER(member, name, words) {name, &Counters::member, words},
#include "schema/counters.inc"
#undef COUNTER
  };
  return all;
}

void Counters::scale(std::uint64_t numerator, std::uint64_t denominator) {
  for (const CounterField& counter : counterFields())
    this->*counter.member = this->*counter.member * numerator / denominator;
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

bool isRatioName(std::string_view name) { return findNamed(ratios(), name) != nullptr; }

const char* wordsForCounter(std::string_view name) {
  const CounterField* field = findNamed(counterFields(), name);
  return field != nullptr ? field->words : findNamed(ratios(), name)->words;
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
