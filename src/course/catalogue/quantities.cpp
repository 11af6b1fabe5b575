#include "course/catalogue/quantities.h"

#include <algorithm>

#include "base/text/wording.h"

namespace gpulab::course {
namespace {

using Call = const harness::CallRecord&;
using Report = const report::SimReport&;

constexpr std::string_view estimatedSpills = "estimated_spill_bytes";

struct CallQuantity {
  std::string_view name;
  const char* words;
  double (*measure)(Call, Report);
};

template <class Measure>
double largestOfLaunches(Report simulator, Measure measure) {
  std::uint64_t largest = 0;
  for (const report::Launch& launch : simulator.launches()) largest = std::max(largest, measure(launch));
  return static_cast<double>(largest);
}

constexpr CallQuantity callQuantities[] = {
    {"input_bytes", translatable("bytes of input"), [](Call call, Report) { return 1.0 * call.inputBytes; }},
    {"output_bytes", translatable("bytes of output"), [](Call call, Report) { return 1.0 * call.outputBytes; }},
    {"input_sectors", translatable("sectors of input"),
     [](Call call, Report) { return 1.0 * call.inputBytes / report::sectorBytes; }},
    {"output_sectors", translatable("sectors of output"),
     [](Call call, Report) { return 1.0 * call.outputBytes / report::sectorBytes; }},
    {"percent_from_host", translatable("results that host code works out"),
     [](Call call, Report) { return 100 * call.hostShare; }},
    {estimatedSpills, translatable("bytes that a thread is estimated to spill from its registers"),
     [](Call, Report simulator) {
       return largestOfLaunches(
           simulator, [](auto& launch) { return launch.occupancy.value_or(report::Occupancy()).estimatedSpillBytes; });
     }},
    {"launches", translatable("launches"), [](Call, Report simulator) { return 1.0 * simulator.launches().size(); }},
    {"most_blocks_in_a_launch", translatable("blocks of the largest launch"),
     [](Call, Report simulator) {
       return largestOfLaunches(simulator,
                                [](auto& launch) { return launch.grid[0] * launch.grid[1] * launch.grid[2]; });
     }},
    {"most_bytes_read_by_a_thread", translatable("bytes that the busiest thread reads"), [](Call, Report simulator) {
       return largestOfLaunches(simulator, [](auto& launch) { return launch.mostBytesReadByAThread; });
     }}};

struct PtxasQuantity {
  std::string_view name;
  const char* words;
  std::uint64_t report::PtxasFigures::*member;
};

constexpr PtxasQuantity ptxasQuantities[] = {
    {"registers_per_thread", translatable("registers of a thread"), &report::PtxasFigures::registers},
    {"spill_bytes", translatable("bytes that a thread spills from its registers"), &report::PtxasFigures::spillBytes},
    {"stack_bytes", translatable("bytes of a thread's stack"), &report::PtxasFigures::stackBytes}};

template <class Quantity, std::size_t count>
const Quantity* find(const Quantity (&table)[count], std::string_view name) {
  const Quantity* found = std::ranges::find(table, name, &Quantity::name);
  return found != std::end(table) ? found : nullptr;
}

}  // namespace

std::vector<std::string_view> quantityNames() {
  std::vector<std::string_view> names = report::counterNames();
  for (const CallQuantity& quantity : callQuantities) names.push_back(quantity.name);
  names.push_back(timeAgainstSolution);
  for (const PtxasQuantity& quantity : ptxasQuantities) names.push_back(quantity.name);
  return names;
}

std::optional<double> quantityOf(std::string_view name, Call call, Report simulator) {
  if (const CallQuantity* quantity = find(callQuantities, name)) return quantity->measure(call, simulator);
  if (const PtxasQuantity* quantity = find(ptxasQuantities, name)) {
    if (std::ranges::none_of(simulator.launches(), [](auto& launch) { return launch.ptxas.has_value(); }))
      return std::nullopt;
    return largestOfLaunches(
        simulator, [&](auto& launch) { return launch.ptxas.value_or(report::PtxasFigures()).*quantity->member; });
  }
  return simulator.launches().empty() ? report::counterValue({}, name) : simulator.counter(name);
}

Phrase wordsForQuantity(std::string_view name) {
  if (const CallQuantity* quantity = find(callQuantities, name)) return phraseOf(quantity->words);
  if (const PtxasQuantity* quantity = find(ptxasQuantities, name)) return phraseOf(quantity->words);
  return phraseOf(report::wordsForCounter(name));
}

std::string amountOf(std::string_view name, double value) {
  return decimal(value) + (name.starts_with("percent_") ? "%" : "");
}

bool needsProfile(std::string_view name) {
  if (name == estimatedSpills) return true;
  if (name == timeAgainstSolution) return false;
  return !name.empty() && find(callQuantities, name) == nullptr && name != "bytes_read" && name != "bytes_written";
}

bool comesFromPtxas(std::string_view name) { return find(ptxasQuantities, name) != nullptr; }

}  // namespace gpulab::course
