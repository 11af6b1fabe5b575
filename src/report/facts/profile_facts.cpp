#include "report/facts/profile_facts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"

namespace gpulab::report {
namespace {

double ratio(std::uint64_t above, std::uint64_t below) {
  return below == 0 ? 0 : static_cast<double>(above) / static_cast<double>(below);
}

Fact absent(std::string label) { return {std::move(label), tr("none"), ""}; }

// "3 FP32, 4 SFU": the parts that are not zero.
std::string parts(std::initializer_list<std::pair<std::uint64_t, std::string_view>> all) {
  std::string text;
  for (const auto& [number, name] : all) {
    if (number > 0) text += fmt::format("{}{} {}", text.empty() ? "" : tr(", "), withCommas(number), name);
  }
  return text;
}

// A broadcast, or a warp with few active lanes, also leaves most of a sector unused. We do not count that as waste,
// because it costs no more than a coalesced request of four sectors.
bool wastesSectors(std::uint64_t requests, std::uint64_t sectors, std::uint64_t bytes) {
  return sectors > 4 * requests && ratio(bytes, sectors * sectorBytes) < 0.6;
}

Fact globalFact(std::string label, std::uint64_t requests, std::uint64_t sectors, std::uint64_t bytes) {
  if (requests == 0) return absent(std::move(label));
  const double efficiency = ratio(bytes, sectors * sectorBytes);
  const bool cheap = efficiency < 0.6 && sectors <= 2 * requests;
  return {std::move(label), tr("{} efficient", percent(efficiency)),
          tr("{}, {} ({} a request{})", counted(requests, "request"), counted(sectors, "sector"),
             decimal(ratio(sectors, requests)), cheap ? tr(", so cheap") : ""),
          wastesSectors(requests, sectors, bytes)};
}

bool conflictsOften(const Counters& c) { return c.bankConflicts > 0 && 4 * c.bankConflicts >= c.sharedRequests(); }

Fact sharedFact(const Counters& c) {
  if (c.sharedRequests() == 0 && c.sharedWavefronts == 0) return absent(tr("shared memory"));
  std::string requests = c.sharedLoadRequests > 0 ? counted(c.sharedLoadRequests, "load") : "";
  if (c.sharedStoreRequests > 0) {
    const std::string stores = counted(c.sharedStoreRequests, "store");
    requests = requests.empty() ? stores : tr("{} and {}", requests, stores);
  }
  return {tr("shared memory"),
          c.bankConflicts == 0 ? tr("no bank conflicts") : counted(c.bankConflicts, "bank conflict"),
          tr("{} in {}", requests, counted(c.sharedWavefronts, "wavefront")), conflictsOften(c)};
}

Fact branchFact(const Counters& c, bool costly) {
  if (c.branches == 0) return absent(tr("branches"));
  return {tr("branches"), tr("{} divergent", percent(ratio(c.divergentBranches, c.branches))),
          tr("{} of {} split their warp", withCommas(c.divergentBranches), withCommas(c.branches)), costly};
}

Fact laneFact(const Counters& c, std::uint64_t warpSize) {
  if (c.instructions == 0) return absent(tr("active lanes"));
  return {tr("active lanes"), tr("{} of {}", decimal(ratio(c.activeLanes, c.instructions)), warpSize),
          tr("on average, over {}", counted(c.instructions, "warp instruction"))};
}

Fact totalFact(std::string label, std::uint64_t total, std::string detail = "") {
  if (total == 0) return absent(std::move(label));
  return {std::move(label), withCommas(total), std::move(detail)};
}

Fact localFact(const Counters& c) {
  if (c.localBytes() == 0) return absent(tr("local memory"));
  return {tr("local memory"), byteSize(c.localBytes()),
          tr("{} loaded, {} stored", byteSize(c.localLoadBytes), byteSize(c.localStoreBytes)), c.localLoadBytes > 0};
}

std::vector<Fact> counterFacts(const Counters& c, std::uint64_t warpSize, bool diverges) {
  std::vector<Fact> facts = {
      globalFact(tr("global loads"), c.globalLoadRequests, c.globalLoadSectors, c.globalLoadBytes),
      globalFact(tr("global stores"), c.globalStoreRequests, c.globalStoreSectors, c.globalStoreBytes),
      sharedFact(c),
      localFact(c),
      branchFact(c, diverges),
      laneFact(c, warpSize),
      totalFact(tr("barriers"), c.barriers),
      totalFact(tr("atomics"), c.atomics(), parts({{c.globalAtomics, tr("global")}, {c.sharedAtomics, tr("shared")}})),
  };
  if (c.shuffles > 0) facts.push_back(totalFact(tr("shuffles"), c.shuffles));
  if (c.constantRequests > 0) {
    facts.push_back({tr("constants"), counted(c.constantReplays, "replay"),
                     tr("in {}", counted(c.constantRequests, "request")), c.constantReplays > c.constantRequests});
  }
  if (c.textureFetches > 0) facts.push_back(totalFact(tr("texture reads"), c.textureFetches));
  if (c.pageFaults > 0) {
    facts.push_back(
        {tr("page faults"), withCommas(c.pageFaults), tr("on managed memory that was not prefetched"), true});
  }
  facts.push_back(totalFact(tr("FLOPs"), c.flops(),
                            parts({{c.fp16Flops, "FP16"},
                                   {c.fp32Flops, "FP32"},
                                   {c.fp64Flops, "FP64"},
                                   {c.sfuFlops, "SFU"},
                                   {c.tensorFlops, tr("tensor")}})));
  return facts;
}

Fact intensityFact(const Counters& c) {
  const std::optional<double> intensity = counterValue(c, "arithmetic_intensity");
  if (!intensity) return absent(tr("intensity"));
  return {tr("intensity"), tr("{} FLOP/byte", decimal(*intensity)),
          tr("threads read {} and write {} of global memory", byteSize(c.bytesRead), byteSize(c.bytesWritten))};
}

std::string limitOf(const Occupancy& occupancy) {
  if (occupancy.limitedBy == "warps") return tr("the warps that an SM holds");
  if (occupancy.limitedBy == "blocks") return tr("the blocks that an SM holds");
  if (occupancy.limitedBy != "shared memory") return translated(printable(occupancy.limitedBy));
  return tr("shared memory ({} a block)", byteSize(occupancy.sharedBytesPerBlock));
}

void addOccupancyFacts(std::vector<Fact>& facts, const Occupancy& o) {
  facts.push_back({tr("occupancy"), percent(ratio(o.warpsPerSm, o.maxWarpsPerSm)),
                   tr("{} of {} warps an SM, in {}; limited by {}", o.warpsPerSm, o.maxWarpsPerSm,
                      counted(o.blocksPerSm, "block"), limitOf(o))});
  facts.push_back({tr("registers"), tr("{} a thread", o.registersPerThread),
                   o.registersFrom == "ptxas" ? tr("counted by ptxas, NVIDIA's assembler")
                                              : tr("the simulator's estimate; a GPU's compiler may differ")});
}

std::string shapeText(const LaunchShape& shape) {
  return tr("{0} of {1}", trCount(extent(shape.grid), "block"), trCount(extent(shape.block), "thread"));
}

}  // namespace

bool Fact::isAbsent() const { return headline == tr("none"); }

bool isUncoalesced(const LineProfile& line) {
  const Counters& c = line.counters;
  return wastesSectors(c.globalLoadRequests, c.globalLoadSectors, c.globalLoadBytes) ||
         wastesSectors(c.globalStoreRequests, c.globalStoreSectors, c.globalStoreBytes);
}

bool hasManyConflicts(const LineProfile& line) { return conflictsOften(line.counters); }

// A bounds check or `if (t < half)` splits a warp into a few ranges of adjacent lanes. That is hard to avoid, so we
// report it only if nearly every branch diverges.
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
    return fact.isAbsent() || (fact.label == tr("branches") && counters.divergentBranches == 0) ||
           (fact.label == tr("active lanes") && !lanesIdle);
  });
  return facts;
}

std::string codeOf(const LineProfile& line, SourceFiles& sources) {
  if (line.line == 0) return tr("(code that the compiler tied to no line)");
  return sources.line(line.file, line.line).value_or(tr("(source not found)"));
}

std::string launchSummary(const KernelProfile& kernel) {
  std::string launches = counted(kernel.launches, "launch");
  if (kernel.shapes.empty()) return launches;
  const std::string shape = shapeText(kernel.shapes.front());
  if (kernel.shapes.size() == 1) return tr("{}, {}", launches, shape);
  return tr("{} in {} shapes; occupancy is for the busiest, {}", launches, kernel.shapes.size(), shape);
}

std::string deviceSummary(const KernelProfile& kernel) {
  return tr("a simulated {}, with warps of {} lanes", kernel.device.empty() ? "GPU" : printable(kernel.device),
            kernel.warpSize);
}

std::vector<Term> profileTerms() {
  return {
      {tr("request"), tr("one load or store by a whole warp; a lane is one thread of the warp")},
      {tr("sector"), tr("32 bytes, the least that global memory delivers; 32 neighbouring floats take 4")},
      {tr("efficient"), tr("the share of those bytes that the lanes asked for; 100% is fully coalesced")},
      {tr("wavefront"), tr("here, one turn of shared memory, in which each of its 32 banks serves one word")},
      {tr("bank conflict"), tr("an extra wavefront, because lanes want different words of one bank")},
      {tr("intensity"), tr("FLOPs for each byte of global memory; when it is low, memory sets the speed")},
      {tr("occupancy"), tr("how full of warps an SM (one of a GPU's processors) can be with this kernel")},
  };
}

}  // namespace gpulab::report
