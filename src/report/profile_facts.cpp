#include "report/profile_facts.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/language.h"
#include "report/unicode.h"
#include "report/wording.h"

namespace gpulab::report {
namespace {

constexpr std::string_view none = "none";

double ratio(std::uint64_t above, std::uint64_t below) {
  return below == 0 ? 0 : static_cast<double>(above) / static_cast<double>(below);
}

Fact absent(std::string label) { return {std::move(label), std::string(none), ""}; }

// "3 FP32, 4 SFU": the parts that are not zero.
std::string parts(std::initializer_list<std::pair<std::uint64_t, std::string_view>> all) {
  std::string text;
  for (const auto& [number, name] : all) {
    if (number > 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", withCommas(number), name);
  }
  return text;
}

// Lanes that share an address, or a few active lanes, also leave most of a sector unused, but cost no more than a
// coalesced request of four sectors.
bool wastesSectors(std::uint64_t requests, std::uint64_t sectors, std::uint64_t bytes) {
  return sectors > 4 * requests && ratio(bytes, sectors * sectorBytes) < 0.6;
}

Fact globalFact(std::string label, std::uint64_t requests, std::uint64_t sectors, std::uint64_t bytes) {
  if (requests == 0) return absent(std::move(label));
  const double efficiency = ratio(bytes, sectors * sectorBytes);
  const bool cheap = efficiency < 0.6 && sectors <= 2 * requests;
  return {std::move(label), percent(efficiency) + " efficient",
          fmt::format("{}, {} ({} a request{})", counted(requests, "request"), counted(sectors, "sector"),
                      decimal(ratio(sectors, requests)), cheap ? ", so cheap" : ""),
          wastesSectors(requests, sectors, bytes)};
}

bool conflictsOften(const Counters& c) { return c.bankConflicts > 0 && 4 * c.bankConflicts >= c.sharedRequests(); }

Fact sharedFact(const Counters& c) {
  if (c.sharedRequests() == 0 && c.sharedWavefronts == 0) return absent("shared memory");
  std::string requests = c.sharedLoadRequests > 0 ? counted(c.sharedLoadRequests, "load") : "";
  if (c.sharedStoreRequests > 0)
    requests += (requests.empty() ? "" : " and ") + counted(c.sharedStoreRequests, "store");
  return {"shared memory", c.bankConflicts == 0 ? "no bank conflicts" : counted(c.bankConflicts, "bank conflict"),
          requests + " in " + counted(c.sharedWavefronts, "wavefront"), conflictsOften(c)};
}

Fact branchFact(const Counters& c, bool costly) {
  if (c.branches == 0) return absent("branches");
  return {"branches", percent(ratio(c.divergentBranches, c.branches)) + " divergent",
          fmt::format("{} of {} split their warp", withCommas(c.divergentBranches), withCommas(c.branches)), costly};
}

Fact laneFact(const Counters& c, std::uint64_t warpSize) {
  if (c.instructions == 0) return absent("active lanes");
  return {"active lanes", fmt::format("{} of {}", decimal(ratio(c.activeLanes, c.instructions)), warpSize),
          "on average, over " + counted(c.instructions, "warp instruction")};
}

Fact totalFact(std::string label, std::uint64_t total, std::string detail = "") {
  if (total == 0) return absent(std::move(label));
  return {std::move(label), withCommas(total), std::move(detail)};
}

Fact localFact(const Counters& c) {
  if (c.localBytes() == 0) return absent("local memory");
  return {"local memory", byteSize(c.localBytes()),
          fmt::format("{} loaded, {} stored", byteSize(c.localLoadBytes), byteSize(c.localStoreBytes)),
          c.localLoadBytes > 0};
}

std::vector<Fact> counterFacts(const Counters& c, std::uint64_t warpSize, bool diverges) {
  std::vector<Fact> facts = {
      globalFact("global loads", c.globalLoadRequests, c.globalLoadSectors, c.globalLoadBytes),
      globalFact("global stores", c.globalStoreRequests, c.globalStoreSectors, c.globalStoreBytes),
      sharedFact(c),
      localFact(c),
      branchFact(c, diverges),
      laneFact(c, warpSize),
      totalFact("barriers", c.barriers),
      totalFact("atomics", c.atomics(), parts({{c.globalAtomics, "global"}, {c.sharedAtomics, "shared"}})),
  };
  if (c.shuffles > 0) facts.push_back(totalFact("shuffles", c.shuffles));
  if (c.constantRequests > 0) {
    facts.push_back({"constants", counted(c.constantReplays, "replay"), "in " + counted(c.constantRequests, "request"),
                     c.constantReplays > c.constantRequests});
  }
  if (c.textureFetches > 0) facts.push_back(totalFact("texture reads", c.textureFetches));
  if (c.pageFaults > 0) {
    facts.push_back(
        {tr("page faults"), withCommas(c.pageFaults), tr("on managed memory that was not prefetched"), true});
  }
  facts.push_back(totalFact("FLOPs", c.flops(),
                            parts({{c.fp16Flops, "FP16"},
                                   {c.fp32Flops, "FP32"},
                                   {c.fp64Flops, "FP64"},
                                   {c.sfuFlops, "SFU"},
                                   {c.tensorFlops, "tensor"}})));
  return facts;
}

Fact intensityFact(const Counters& c) {
  const std::optional<double> intensity = counterValue(c, "arithmetic_intensity");
  if (!intensity) return absent("intensity");
  return {
      "intensity", decimal(*intensity) + " FLOP/byte",
      fmt::format("threads read {} and write {} of global memory", byteSize(c.bytesRead), byteSize(c.bytesWritten))};
}

std::string limitOf(const Occupancy& occupancy) {
  if (occupancy.limitedBy == "warps") return "the warps that an SM holds";
  if (occupancy.limitedBy == "blocks") return "the blocks that an SM holds";
  if (occupancy.limitedBy != "shared memory") return printable(occupancy.limitedBy);
  return fmt::format("shared memory ({} a block)", byteSize(occupancy.sharedBytesPerBlock));
}

void addOccupancyFacts(std::vector<Fact>& facts, const Occupancy& o) {
  facts.push_back({"occupancy", percent(ratio(o.warpsPerSm, o.maxWarpsPerSm)),
                   fmt::format("{} of {} warps an SM, in {}; limited by {}", o.warpsPerSm, o.maxWarpsPerSm,
                               counted(o.blocksPerSm, "block"), limitOf(o))});
  facts.push_back({"registers", fmt::format("{} a thread", o.registersPerThread),
                   o.registersFrom == "ptxas" ? "counted by ptxas, NVIDIA's assembler"
                                              : "the simulator's estimate; a GPU's compiler may differ"});
}

std::string shapeText(const LaunchShape& shape) {
  const auto of = [](const Index3& size, std::string_view noun) {
    return fmt::format("{} {}{}", extent(size), noun, size == Index3{1, 1, 1} ? "" : "s");
  };
  return of(shape.grid, "block") + " of " + of(shape.block, "thread");
}

}  // namespace

bool isUncoalesced(const LineProfile& line) {
  const Counters& c = line.counters;
  return wastesSectors(c.globalLoadRequests, c.globalLoadSectors, c.globalLoadBytes) ||
         wastesSectors(c.globalStoreRequests, c.globalStoreSectors, c.globalStoreBytes);
}

bool hasManyConflicts(const LineProfile& line) { return conflictsOften(line.counters); }

// A bounds check or `if (t < half)` cuts a warp into a run or two of neighbouring lanes, and cannot be done better.
bool divergesOften(const LineProfile& line) {
  if (line.counters.divergentBranches < 2) return false;
  std::string runs = line.divergence ? line.divergence->pathsOfActiveLanes() : "";
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  return ratio(line.counters.divergentBranches, line.counters.branches) > (runs.size() > 4 ? 0.25 : 0.9);
}

bool usesLocalArrays(const LineProfile& line) { return line.counters.localLoadBytes > 0; }

std::vector<Fact> kernelFacts(const KernelProfile& kernel) {
  std::vector<Fact> facts = counterFacts(kernel.counters, kernel.warpSize,
                                         std::any_of(kernel.lines.begin(), kernel.lines.end(), divergesOften));
  facts.push_back(intensityFact(kernel.counters));
  if (!kernel.shapes.empty()) {
    if (const std::optional<Occupancy>& occupancy = kernel.shapes.front().occupancy)
      addOccupancyFacts(facts, *occupancy);
  }
  if (kernel.ptxas && kernel.ptxas->spillBytes > 0) {
    facts.push_back({tr("spills"), tr("{} a thread", byteSize(kernel.ptxas->spillBytes)),
                     tr("go to local memory, for lack of registers"), true});
  }
  return facts;
}

std::vector<Fact> lineFacts(const LineProfile& line, std::uint64_t warpSize) {
  const Counters& counters = line.counters;
  std::vector<Fact> facts = counterFacts(counters, warpSize, divergesOften(line));
  const bool lanesIdle = ratio(counters.activeLanes, counters.instructions * warpSize) < 0.9;
  std::erase_if(facts, [&](const Fact& fact) {
    return fact.headline == none || (fact.label == "branches" && counters.divergentBranches == 0) ||
           (fact.label == "active lanes" && !lanesIdle);
  });
  return facts;
}

std::string codeOf(const LineProfile& line, SourceFiles& sources) {
  if (line.line == 0) return "(code that the compiler tied to no line)";
  return sources.line(line.file, line.line).value_or("(source not found)");
}

std::string launchSummary(const KernelProfile& kernel) {
  std::string launches = counted(kernel.launches, "launch");
  if (kernel.shapes.empty()) return launches;
  const std::string shape = shapeText(kernel.shapes.front());
  if (kernel.shapes.size() == 1) return launches + ", " + shape;
  return fmt::format("{} in {} shapes; occupancy is for the busiest, {}", launches, kernel.shapes.size(), shape);
}

std::string deviceSummary(const KernelProfile& kernel) {
  return fmt::format("a simulated {}, with warps of {} lanes", kernel.device.empty() ? "GPU" : printable(kernel.device),
                     kernel.warpSize);
}

std::vector<Advice> adviceFor(const KernelProfile& kernel) {
  std::vector<Advice> advice;
  const auto advise = [&](Waste waste, bool (*applies)(const LineProfile&), std::string_view counter,
                          const char* text) {
    const LineProfile* worst = nullptr;
    for (const LineProfile& line : kernel.lines) {
      if (line.line == 0 || !applies(line)) continue;
      if (worst == nullptr || blameShare(line.counters, counter) > blameShare(worst->counters, counter)) worst = &line;
    }
    if (worst != nullptr) advice.push_back({waste, worst, text});
  };
  advise(Waste::sectors, isUncoalesced, "global_efficiency",
         "The lanes of a warp use addresses far apart, so most of each sector is wasted. Let neighbouring threads "
         "(threadIdx.x) use neighbouring elements.");
  advise(Waste::bankConflicts, hasManyConflicts, "bank_conflicts",
         "Lanes use different words of one bank, and must take turns. Pad each row of the shared array by one element, "
         "or let neighbouring threads use neighbouring words.");
  advise(Waste::divergence, divergesOften, "divergent_branches",
         "The lanes of a warp disagree here, so it runs both paths in turn. Where you can, give whole warps the same "
         "path.");
  advise(Waste::localMemory, usesLocalArrays, "local_load_bytes",
         "A thread's own array is in local memory, which is as far away as global memory. Index it only by constants "
         "(unroll the loop), and it can live in registers.");
  std::stable_sort(advice.begin(), advice.end(), [](const Advice& a, const Advice& b) { return a.line < b.line; });
  return advice;
}

const std::vector<Term>& profileTerms() {
  static const std::vector<Term> terms = {
      {"request", "one load or store by a whole warp; a lane is one thread of the warp"},
      {"sector", "32 bytes, the least that global memory delivers; 32 neighbouring floats take 4"},
      {"efficient", "the share of those bytes that the lanes asked for; 100% is fully coalesced"},
      {"wavefront", "here, one turn of shared memory, in which each of its 32 banks serves one word"},
      {"bank conflict", "an extra wavefront, because lanes want different words of one bank"},
      {"intensity", "FLOPs for each byte of global memory; when it is low, memory sets the speed"},
      {"occupancy", "how full of warps an SM (one of a GPU's processors) can be with this kernel"},
  };
  return terms;
}

}  // namespace gpulab::report
